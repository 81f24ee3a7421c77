"""Cutting text into games: PGN, and lists of moves as people type them and sites show them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game.move import read_move
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.limits import MAX_LINE
from gyges_engine.records import abstractplay, gyges_online
from gyges_engine.records.draft import Draft, Word

_SQUARE = rf"(?:{gyges_online.GOAL}|[a-z][0-9]|goal)"
_SIGN = r"(?:->|[-→–—−×x])"
_SETUP = rf"{gyges_online.SETUP}|{abstractplay.SETUP}|[0-9]{{6}}"
_ROUTE = rf"{_SQUARE}(?:(?:\s*{_SIGN}\s*)?{_SQUARE})+(?:\s*\(\s*{_SQUARE}\s*\))?"
_MOVE = rf"(?:{_SETUP}|{_ROUTE}|[0-9]{{1,2}}(?:\|[0-9]{{1,2}}){{1,2}})(?![\w→×-])"
_RESIGNS = r"(?:(?:south|north|white|black)\s+)?resign(?:s|ed)?\b"
_ENDING = rf"(?:1\s?[-–—−]\s?0|0\s?[-–—−]\s?1|(?:1/2|½)\s?[-–—−]\s?(?:1/2|½))(?!\w)|\*|{_RESIGNS}"
_TAG = r"""\[\s*(?P<name>\w+)\s*["“”](?P<value>(?:\\.|[^\\])*?)["“”]\s*\]"""

_TOKEN = re.compile(
    rf"""[\s,"|]*(?:
        (?P<move>{_MOVE})[+\#]*
      | (?P<mark>[!?]+|\$[0-9]{{1,3}}(?![0-9]))[+\#]*
      | (?P<comment>\{{)
      | (?P<ending>{_ENDING})
      | (?P<ignored>[0-9]{{1,5}}(?:\s*[.…]+|[:)]|(?![^\s,;"|]))|[.…]+|$)
      | (?P<tag>{_TAG})
      | (?P<open>\() | (?P<close>\))
      | (?P<remark>[;\#]|//)
      | (?P<unknown>[^\s,;{{()]+)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_TAG_LINE = re.compile(_TAG)
_BULLET = re.compile(r"^[-*•]\s+(?=\w)")
_ESCAPE = re.compile(r'\\([\\"])')
_IS_SETUP = re.compile(_SETUP, re.IGNORECASE)
_IS_POSITION = re.compile(rf"[0-9.]{{6}}/[0-9./]{{20}}.*|{'|'.join(NAMED_POSITIONS)}", re.I)
# In a bare list a semicolon may only part moves. It begins a comment, as in PGN, if words follow.
_WORDS = re.compile(r"[^;{]*?(?<![\w-])(?!set\b|goal\b|resign)[^\W\d_]{2,}(?![\w-])", re.IGNORECASE)
_LIKE_PLAY = re.compile(
    rf"^(?:\[|[{{;#]|//|(?!\*)(?:[0-9]+\W+)?(?:{_ENDING}))"
    rf"|\b(?:[a-f][0-9]\s*(?:{_SIGN}|[a-f][0-9]\b)|[123]{{6}}\b|[0-9][a-f][0-9],)"
    rf"|{gyges_online.SETUP}",
    re.IGNORECASE,
)
_LIKE_PROSE = re.compile(r"[^\W\d_]{2}|^[-=_*~|: ]{3,}$|^[0-9]{4}[-./][0-9]{2}[-./][0-9]{2}$")


def split(text: str) -> Iterator[Draft]:
    """The games of a text. What cannot be read becomes its game's fault, and harms no other."""
    splitter = _Splitter()
    for number, line in enumerate(_LINE.finditer(text), start=1):
        splitter.feed(line[0].strip(), number)
        yield from splitter.finished
        splitter.finished.clear()
    splitter.end_game()
    yield from splitter.finished


class _Splitter:
    """A game ends at its result, or else at the next tag or, in a bare list, the next set-up."""

    def __init__(self) -> None:
        self.finished: list[Draft] = []
        self._begin_game()

    def _begin_game(self) -> None:
        self._draft = Draft()
        self._open_comment: int | None = None
        self._open_variations: list[int] = []
        self._prose: Word | None = None
        """Words below some moves. They are the next game's title, if a next game follows."""

    def end_game(self) -> None:
        draft = self._draft
        if self._open_comment:
            draft.fail(self._open_comment, "the comment that opens here has no closing }")
        if self._open_variations:
            draft.fail(self._open_variations[0], "the variation that opens here has no closing )")
        if draft:
            self.finished.append(draft)
        self._begin_game()

    def feed(self, line: str, number: int) -> None:
        if len(line) > MAX_LINE:
            self._draft.fail(number, f"it is longer than {MAX_LINE:,} characters")
        elif self._open_comment and not _TAG_LINE.match(line):
            self._scan(line, self._read_comment(line, 0), number)
        elif not line or line.startswith("%"):
            return
        elif _IS_POSITION.fullmatch(line):
            self._add_tag("FEN", Word(line, number))
        elif self._open_variations or _LIKE_PLAY.search(line) or not _LIKE_PROSE.search(line):
            self._scan(_BULLET.sub("", line), 0, number)
        elif "{" in line and self._draft.moves:
            self._scan(line, 0, number)
        elif self._draft.moves:
            self._prose = self._prose or Word(line, number)

    def _scan(self, line: str, at: int, number: int) -> None:
        while at < len(line) and (token := _TOKEN.match(line, at)):
            at, kind = token.end(), token.lastgroup
            if kind == "comment":
                self._open_comment = number
                at = self._read_comment(line, at)
            elif kind == "remark":
                if token[kind] != ";" or self._draft.has_header or _WORDS.match(line, at):
                    self._keep_comment(line[at:])
                    return
            elif kind == "tag":
                self._add_tag(token["name"], Word(_ESCAPE.sub(r"\1", token["value"]), number))
                self._draft.has_header = True
            elif kind == "open":
                self._open_variations.append(number)
            elif self._open_variations:
                if kind == "close":
                    self._open_variations.pop()
            elif kind == "move":
                self._add_move(Word(token[kind], number))
            elif kind == "mark":
                self._draft.add_mark(token[kind])
            elif kind == "ending":
                self._add_ending(Word(token[kind], number))
            elif kind in ("unknown", "close"):
                self._refuse(Word(token[kind], number))
            if kind == "unknown" and token[kind].startswith("["):
                return

    def _read_comment(self, line: str, start: int) -> int:
        """Read an open comment as far as this line has it, and return where the line goes on."""
        end = line.find("}", start)
        if end < 0:
            end = len(line)
        else:
            self._open_comment = None
        self._keep_comment(line[start:end])
        return end + 1

    def _keep_comment(self, text: str) -> None:
        if not self._open_variations:
            self._draft.add_comment(text)

    def _add_tag(self, name: str, value: Word) -> None:
        draft = self._draft
        unclosed = self._open_comment or self._open_variations
        if draft.moves or draft.ending or draft.has_tag(name) or unclosed:
            self.end_game()
        self._draft.add_tag(name, value)

    def _add_move(self, move: Word) -> None:
        if self._begins_a_game(move):
            self.end_game()
        elif self._draft.ending:
            self._draft.fail(move.line, f"{quoted(move.text)} comes after the result")
        elif self._prose:
            self._refuse(self._prose)
        self._draft.moves.append(move)

    def _begins_a_game(self, move: Word) -> bool:
        draft = self._draft
        if not _IS_SETUP.fullmatch(move.text):
            return False
        setups_are_over = len(draft.moves) >= 2 or (draft.moves and draft.has_tag("FEN"))
        return bool(draft.ending or (setups_are_over and not draft.has_header))

    def _add_ending(self, ending: Word) -> None:
        if self._draft and self._draft.ending is None:
            self._draft.ending = ending

    def _refuse(self, word: Word) -> None:
        if word.text.startswith("["):
            if self._draft.moves or self._draft.ending:
                self.end_game()
            self._draft.fail(word.line, 'a tag is written [Name "value"], on one line')
            return
        try:
            read_move(word.text)
        except GygesError as error:
            self._draft.fail(word.line, error)
        else:
            self._draft.moves.append(word)
