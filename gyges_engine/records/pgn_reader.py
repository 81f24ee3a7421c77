"""Cutting strict PGN into games. `pasted` adds the guessing that other texts need."""

import re
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from gyges_engine.errors import quoted
from gyges_engine.limits import MAX_LINE
from gyges_engine.records.draft import Draft
from gyges_engine.records.errors import Excerpt
from gyges_engine.records.movetext import Kind, Token
from gyges_engine.records.prose import is_decoration, is_prose
from gyges_engine.records.tags import TAG_NAME

_SQUARE = "[a-f][1-6]"
_MOVE = rf"[0-3]{{6}}(?:/?[0-3]{{6}})?|{_SQUARE}(?:-goal|(?:x{_SQUARE})?-{_SQUARE})"
_TAG = rf'\[\s*(?P<name>{TAG_NAME.pattern})\s*"(?P<value>[^\\"]*(?:\\[\\"][^\\"]*)*)"\s*\]'
_ESCAPE = re.compile(r'\\([\\"])')
_LINE = re.compile(r"^.*$", re.MULTILINE)
_BRACE = re.compile("[{}]")
_LIKE_A_TAG = re.compile(r'["“”\]]')
_LONG_NUMBER = 1000
_INDEX_WIDTH = 20


class _OpenComment(NamedTuple):
    line: int
    parts: list[str]
    is_loose: bool


class PgnScanner:
    """A game ends at its result, or else at the next tag.

    What cannot be read becomes its game's fault, and harms no other game.
    """

    STRICT: ClassVar[bool] = True
    TAG: ClassVar[re.Pattern[str]] = re.compile(_TAG)
    MOVE: ClassVar[re.Pattern[str]] = re.compile(_MOVE)
    """Finds a move in a comment, which shows that a `}` is missing if a `{` follows."""
    TOKEN: ClassVar[re.Pattern[str]] = re.compile(
        rf"""\s*(?:
            (?P<move>{_MOVE})(?![\w-])
          | (?P<mark>[!?]{{1,2}}(?![!?])|\$[0-9]{{1,3}}(?![0-9]))
          | (?P<comment>\{{)
          | (?P<ending>(?:1-0|0-1|1/2-1/2)(?!\w)|\*)
          | (?P<number>(?P<digits>[0-9]{{1,5}})(?:\.+|(?!\S)))
          | (?P<filler>$)
          | (?P<tag>{_TAG})
          | (?P<open>\() | (?P<close>\))
          | (?P<remark>;)
          | (?P<unknown>[^\s;{{()]+)
        )""",
        re.VERBOSE,
    )

    def __init__(self, text: str, first_line: int = 1) -> None:
        self._text, self._line = text, first_line - 1
        self._line_end = self._move_number = 0
        self._last_blank = self._last_tag = self._last_of_game = 0  # Numbers of lines.
        self._next_brace: re.Match[str] | None = _BRACE.search(text)
        self._finished: list[Draft] = []
        self._begin_game()

    def games(self) -> Iterator[Draft]:
        for line in _LINE.finditer(self._text):
            self._line, self._line_end = self._line + 1, line.end()
            self._feed(line[0].strip())
            yield from self._finished
            self._finished.clear()
        self._claim_lines_below()
        self._end_game()
        yield from self._finished

    def _begin_game(self) -> None:
        self._draft = Draft(strict=self.STRICT)
        self._comment: _OpenComment | None = None
        self._open_variations: list[int] = []
        self._loose_comments: list[Token] = []
        """Comments on lines of their own below the moves. They may head the next game instead."""

    def _end_game(self) -> None:
        draft = self._draft
        if self._comment:
            draft.fail(self._comment.line, "the comment that opens here has no closing }")
        if self._open_variations:
            draft.fail(self._open_variations[0], "the variation that opens here has no closing )")
        if draft:
            self._finished.append(draft)
        heading = self._loose_comments
        self._begin_game()
        self._draft.tokens += heading

    @property
    def _is_apart(self) -> bool:
        """Whether a blank line lies between the game's last line and this one."""
        return self._last_blank >= self._last_of_game

    def _claim_lines_below(self) -> None:
        """Give this game the lines below its moves, for they do not head another."""
        self._attach_loose_comments()

    def _attach_loose_comments(self) -> None:
        for comment in self._loose_comments:
            self._draft.add(comment)
        self._loose_comments.clear()

    def _feed(self, line: str) -> None:
        if len(line) > MAX_LINE:
            self._fail(f"it is longer than {MAX_LINE:,} characters")
        elif self._comment and (not self.TAG.match(line) or self._closes(line)):
            self._scan(line, self._read_comment(self._comment, line, 0))
        elif not line:
            if not self._is_apart:  # What touches a game and has a blank line below is its own.
                self._claim_lines_below()
            self._last_blank = self._line
        elif not line.startswith("%"):
            self._read_line(line)
        elif not (is_decoration(text := line.strip("% ")) or is_prose(text)):
            self._add_comment(line[1:], is_loose=True)  # The `%` may be a typo before a move.

    def _closes(self, line: str) -> bool:
        """Whether the next brace, from the start of this line on, closes the open comment."""
        if self._next_brace and self._next_brace.start() < self._line_end:
            self._next_brace = _BRACE.search(self._text, self._line_end)
        brace = _BRACE.search(line) or self._next_brace
        return brace is not None and brace[0] == "}"

    def _read_line(self, line: str) -> None:
        self._scan(line, 0)

    def _scan(self, line: str, at: int) -> None:
        while at < len(line) and (token := self.TOKEN.match(line, at)):
            kind, begins_line, at = token.lastgroup or "", not at, token.end()
            if kind == "move" and not self._open_variations:
                self._add_move(token["move"])
                self._last_of_game = self._line
            elif kind == "comment":
                is_loose = begins_line and bool(self._draft.endings)
                self._comment = _OpenComment(self._line, [], is_loose)
                at = self._read_comment(self._comment, line, at)
            elif kind == "remark":
                if self._begins_a_comment(token):
                    self._add_comment(line[at:], begins_line)
                    return
            elif kind == "tag":
                self._add_tag(token["name"], self._tag_value(token))
                self._draft.has_header = True
            elif kind == "unknown" and token[kind].startswith("[") and not self._open_variations:
                self._refuse_tag(line[token.start(kind) :])
                return
            else:
                self._take(kind, token)
                self._last_of_game = self._line

    def _take(self, kind: str, token: re.Match[str]) -> None:
        text = token[token.lastgroup or 0]
        if kind == "open":
            self._open_variations.append(self._line)
            self._add("open", token)
        elif self._open_variations:
            self._add_to_variation(kind, token)
        elif kind == "number":
            self._check_number(token)
        elif kind == "mark":
            self._add("mark", token)
        elif kind == "ending":
            self._add_ending(text)
        elif kind in ("unknown", "close"):
            self._refuse(text)

    def _check_number(self, token: re.Match[str]) -> None:
        """Refuse a number that is rather a mistyped move, as `32112` and Leroy's `16 35` are."""
        number, following = int(token["digits"]), self.TOKEN.match(token.string, token.end())
        next_kind = following and following.lastgroup
        is_plausible = 1 <= number <= 3 or 0 < self._move_number <= number <= self._move_number + 2
        if not is_plausible and number < _LONG_NUMBER:
            is_plausible = not token["number"].isdigit() or next_kind in ("move", "player")
        if following and next_kind == "number" and following["number"].isdigit():
            is_plausible, token = False, following
        if is_plausible or self._is_index_column(token):
            self._move_number = number
        else:
            self._fail(f"{quoted(token['number'])} is neither a move nor the number of one")

    def _is_index_column(self, number: re.Match[str]) -> bool:
        """Whether a short number stands just before a move, as a table's game and ply do."""
        move = self.MOVE.search(number.string, number.end(), number.end() + _INDEX_WIDTH)
        return len(number["digits"]) <= 2 and move is not None

    def _add(self, kind: Kind, token: re.Match[str]) -> None:
        source = token[0] if token.start() else f" {token[0]}"
        self._attach_loose_comments()
        self._draft.add(Token(kind, token[token.lastgroup or 0], self._line, source))

    def _add_to_variation(self, kind: str, token: re.Match[str]) -> None:
        if kind == "close":
            self._open_variations.pop()
            self._add("close", token)
        elif kind == "unknown" and self.STRICT:
            self._refuse(token[kind])
        elif kind in ("move", "unknown"):
            self._add("move", token)
        elif kind == "ending" and token[kind] != "*":
            self._add("comment", token)
        else:
            self._add("mark" if kind == "mark" else "filler", token)

    def _begins_a_comment(self, _sign: re.Match[str]) -> bool:
        return True

    def _read_comment(self, comment: _OpenComment, line: str, start: int) -> int:
        """Read an open comment as far as this line has it, and return where the line goes on."""
        end = line.find("}", start)
        if end < 0:
            comment.parts.append(line[start:])
            return len(line)
        text = " ".join([*comment.parts, line[start:end]])
        if self.MOVE.search(text.rpartition("{")[0]):
            self._draft.fail(comment.line, "the comment that opens here has no } before the next {")
        self._add_comment(text, comment.is_loose)
        self._comment = None
        return end + 1

    def _add_comment(self, text: str, is_loose: bool) -> None:
        draft, in_variation = self._draft, bool(self._open_variations)
        comment = Token("comment", text, self._line, f" {text} " if in_variation else "")
        if is_loose and not in_variation and (draft.plies or draft.endings):
            self._loose_comments.append(comment)
        else:
            self._attach_loose_comments()
            draft.add(comment)

    def _tag_value(self, tag: re.Match[str]) -> str:
        value = tag["value"]
        return _ESCAPE.sub(r"\1", value) if "\\" in value else value

    def _add_tag(self, name: str, value: str) -> None:
        draft = self._draft
        # A game of tags alone ends where its first tag comes again, below a blank line.
        starts_over = self._last_blank > self._last_tag and name == next(iter(draft.tags), None)
        if draft.plies or draft.endings or starts_over or self._comment or self._open_variations:
            self._end_game()
        self._draft.add_tag(name, Excerpt(value, self._line))
        self._last_tag = self._line

    def _add_move(self, move: str) -> None:
        if self._begins_a_game(move):
            self._end_game()
        elif self._draft.endings:
            self._fail(f"{quoted(move)} comes after the result")
        self._attach_loose_comments()
        self._draft.add(Token("move", move, self._line))
        self._draft.plies += 1

    def _begins_a_game(self, move: str) -> bool:
        return bool(self._draft.endings) and move[0].isdigit()

    def _add_ending(self, ending: str) -> None:
        """Several may stand together, as in `resigns 1-0`. A spare `*` says nothing."""
        draft = self._draft
        is_apart = draft.endings and draft.endings[-1].line < self._last_blank
        if draft and not is_apart:
            self._attach_loose_comments()
            draft.endings.append(Excerpt(ending, self._line))
        elif ending != "*":
            self._fail(f"the result {quoted(ending)} follows no moves")

    def _refuse(self, word: str) -> None:
        self._fail(f"{quoted(word)} is not PGN")

    def _refuse_tag(self, rest_of_line: str) -> None:
        """A damaged tag begins the next game. A move that is damaged into one does not."""
        if self._draft.endings or (self._draft.plies and _LIKE_A_TAG.search(rest_of_line)):
            self._end_game()
        self._fail('a tag is written [Name "value"], on one line')

    def _fail(self, cause: object) -> None:
        self._draft.fail(self._line, cause)
