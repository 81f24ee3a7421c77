"""Cutting strict PGN into games. `pasted` adds the guessing that other texts need."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import ClassVar

from gyges_engine.errors import quoted
from gyges_engine.limits import MAX_LINE
from gyges_engine.records.draft import Draft
from gyges_engine.records.endings import Word
from gyges_engine.records.movetext import Kind, Token

_SQUARE = "[a-f][1-6]"
_MOVE = rf"[0-3]{{6}}(?:/?[0-3]{{6}})?|{_SQUARE}(?:-goal|(?:x{_SQUARE})?-{_SQUARE})"
_TAG = r'\[\s*(?P<name>\w+)\s*"(?P<value>[^\\"]*(?:\\[\\"][^\\"]*)*)"\s*\]'
_ESCAPE = re.compile(r'\\([\\"])')
_LINE = re.compile(r"^.*$", re.MULTILINE)


class PgnScanner:
    """A game ends at its result, or else at the next tag.

    What cannot be read becomes its game's fault, and harms no other.
    """

    STRICT: ClassVar[bool] = True
    TAG: ClassVar[re.Pattern[str]] = re.compile(_TAG)
    TOKEN: ClassVar[re.Pattern[str]] = re.compile(
        rf"""\s*(?:
            (?P<move>{_MOVE})(?![\w-])
          | (?P<mark>[!?]{{1,2}}(?![!?])|\$[0-9]{{1,3}}(?![0-9]))
          | (?P<comment>\{{)
          | (?P<ending>(?:1-0|0-1|1/2-1/2)(?!\w)|\*)
          | (?P<filler>[0-9]{{1,5}}(?:\.+|(?!\S))|$)
          | (?P<tag>{_TAG})
          | (?P<open>\() | (?P<close>\))
          | (?P<remark>;)
          | (?P<unknown>[^\s;{{()]+)
        )""",
        re.VERBOSE,
    )

    def __init__(self) -> None:
        self._finished: list[Draft] = []
        self._number = self._last_blank = self._last_of_game = 0
        self._begin_game()

    def split(self, text: str) -> Iterator[Draft]:
        for self._number, line in enumerate(_LINE.finditer(text), start=1):
            self._feed(line[0].strip())
            yield from self._finished
            self._finished.clear()
        self._keep_asides()
        self._end_game()
        yield from self._finished

    def _begin_game(self) -> None:
        self._draft = Draft(strict=self.STRICT)
        self._open_comment: int | None = None
        self._open_variations: list[int] = []
        self._asides: list[Token] = []
        """Comments on lines of their own below some moves, which may head the next game."""

    def _end_game(self) -> None:
        draft = self._draft
        if self._open_comment:
            draft.fail(self._open_comment, "the comment that opens here has no closing }")
        if self._open_variations:
            draft.fail(self._open_variations[0], "the variation that opens here has no closing )")
        if draft:
            self._finished.append(draft)
        heading = self._asides
        self._begin_game()
        self._draft.tokens += heading

    def _keep_asides(self) -> None:
        for aside in self._asides:
            self._draft.add(aside)
        self._asides.clear()

    def _feed(self, line: str) -> None:
        if len(line) > MAX_LINE:
            self._draft.fail(self._number, f"it is longer than {MAX_LINE:,} characters")
        elif self._open_comment and not self.TAG.match(line):
            self._scan(line, self._read_comment(line, 0, is_aside=bool(self._asides)))
        elif not line:
            # Comments between a game's last line and a blank one belong to that game.
            if self._last_blank < self._last_of_game:
                self._keep_asides()
            self._last_blank = self._number
        elif not line.startswith("%"):
            self._read_line(line)

    def _read_line(self, line: str) -> None:
        self._scan(line, 0)

    def _scan(self, line: str, at: int) -> None:
        while at < len(line) and (token := self.TOKEN.match(line, at)):
            kind, begins_line, at = token.lastgroup or "", not at, token.end()
            if kind == "move" and not self._open_variations:
                self._add_move(token["move"])
                self._last_of_game = self._number
            elif kind == "comment":
                self._open_comment = self._number
                at = self._read_comment(line, at, begins_line and bool(self._draft.endings))
            elif kind == "remark":
                if self._begins_a_comment(token):
                    self._add_comment(line[at:], begins_line)
                    return
            elif kind == "tag":
                self._add_tag(token["name"], self._tag_value(token))
                self._draft.has_header = True
            else:
                self._take(kind, token)
                self._last_of_game = self._number
                if kind == "unknown" and token[kind].startswith("["):
                    return

    def _take(self, kind: str, token: re.Match[str]) -> None:
        text = token[kind]
        if kind == "open":
            self._open_variations.append(self._number)
            self._add("open", token)
        elif self._open_variations:
            self._add_to_variation(kind, token)
        elif kind == "mark":
            self._add("mark", token)
        elif kind == "ending":
            self._add_ending(text)
        elif kind in ("unknown", "close"):
            self._refuse(text)

    def _add(self, kind: Kind, token: re.Match[str]) -> None:
        source = token[0] if token.start() else f" {token[0]}"
        self._keep_asides()
        self._draft.add(Token(kind, token[token.lastgroup or 0], self._number, source))

    def _add_to_variation(self, kind: str, token: re.Match[str]) -> None:
        if kind == "close":
            self._open_variations.pop()
            self._add("close", token)
        elif kind == "unknown" and self.STRICT:
            self._refuse(token[kind])
        elif kind in ("move", "unknown"):
            self._add("move", token)
        else:
            self._add("mark" if kind == "mark" else "filler", token)

    def _begins_a_comment(self, _sign: re.Match[str]) -> bool:
        return True

    def _read_comment(self, line: str, start: int, is_aside: bool) -> int:
        """Read an open comment as far as this line has it, and return where the line goes on."""
        end = line.find("}", start)
        if end < 0:
            end = len(line)
        else:
            self._open_comment = None
        self._add_comment(line[start:end], is_aside)
        return end + 1

    def _add_comment(self, text: str, is_aside: bool) -> None:
        draft, in_variation = self._draft, bool(self._open_variations)
        comment = Token("comment", text, self._number, f" {text} " if in_variation else "")
        if is_aside and not in_variation and (draft.plies or draft.endings):
            self._asides.append(comment)
        else:
            self._keep_asides()
            draft.add(comment)

    def _tag_value(self, tag: re.Match[str]) -> str:
        value = tag["value"]
        return _ESCAPE.sub(r"\1", value) if "\\" in value else value

    def _add_tag(self, name: str, value: str) -> None:
        draft = self._draft
        unclosed = self._open_comment or self._open_variations
        if draft.plies or draft.endings or draft.has_tag(name) or unclosed:
            self._end_game()
        self._draft.add_tag(name, Word(value, self._number))

    def _add_move(self, move: str) -> None:
        if self._begins_a_game(move):
            self._end_game()
        elif self._draft.endings:
            self._draft.fail(self._number, f"{quoted(move)} comes after the result")
        if self._asides:
            self._keep_asides()
        self._draft.add(Token("move", move, self._number))
        self._draft.plies += 1

    def _begins_a_game(self, move: str) -> bool:
        return bool(self._draft.endings) and move[0].isdigit()

    def _add_ending(self, ending: str) -> None:
        if self._draft and not self._draft.endings:
            self._keep_asides()
            self._draft.endings.append(Word(ending, self._number))

    def _refuse(self, word: str) -> None:
        if not word.startswith("["):
            self._draft.fail(self._number, f"{quoted(word)} is not PGN")
            return
        if self._draft.plies or self._draft.endings:
            self._end_game()
        self._draft.fail(self._number, 'a tag is written [Name "value"], on one line')
