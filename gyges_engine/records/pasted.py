"""Guessing at text that is not strict PGN: moves as people type them and sites show them."""

from __future__ import annotations

import re
from functools import lru_cache

from gyges_engine.errors import GygesError
from gyges_engine.game.move import read_move
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.records import marks
from gyges_engine.records.endings import ENDING, Word, termination
from gyges_engine.records.pgn_reader import PgnScanner
from gyges_engine.records.record import Format
from gyges_engine.records.sites import abstractplay, gyges_online, leroy

_SQUARE = rf"(?:{gyges_online.GOAL}|[a-oq-z][0-9]|goal)"
_SIGN = r"(?:->|[-→–—−×x])"
_SETUP = rf"{gyges_online.SETUP}|{abstractplay.SETUP}|[0-9]{{6}}(?:(?:\s?/\s?)?[0-9]{{6}})?"
_ROUTE = rf"{_SQUARE}(?:(?:\s*{_SIGN}\s*)?{_SQUARE})+(?:\s*\(\s*{_SQUARE}\s*\))?"
_NUMBERED = r"[0-9]{1,2}(?:\|[0-9]{1,2}){1,2}"
_SIGNS = "|".join(map(re.escape, sorted(marks.SIGNS, key=len, reverse=True)))
_MARK = rf"(?-i:{_SIGNS})(?![^\W\d]|[-=+/])"
_MOVE = rf"(?:{_SETUP}|{_ROUTE}|{leroy.MOVE}|{_NUMBERED})(?:(?![\w→×-])|(?={_MARK}))"
_CHECKS = rf"(?:(?!{_MARK})[+\#])*"
# A value is first read with its escapes. If that fails, it ends at the first quote before a `]`.
_TAG = r"""\[\s*(?P<name>\w+)\s*["“”](?P<value>[^\\"“”]*(?:\\.[^\\"]*)*|.*?)["“”]\s*\]"""

_BULLET = re.compile(r"^[-*•]\s+(?=\w)")
_RAW_BACKSLASH = re.compile(r'(?<!\\)(?:\\\\)*\\(?![\\"])')
_IS_SETUP = re.compile(_SETUP, re.IGNORECASE)
_IS_POSITION = re.compile(rf"[0-9.]{{6}}/[0-9./]{{20}}.*|{'|'.join(NAMED_POSITIONS)}", re.I)
# In a bare list a semicolon may only part moves. It begins a comment, as in PGN, if words follow.
_WORDS = re.compile(
    rf"[^;{{]*?(?<![\w-])(?!set\b|goal\b|{ENDING})[^\W\d_]{{2,}}(?![\w-])", re.IGNORECASE
)
_LIKE_PLAY = re.compile(
    rf"^(?:\[|[{{;#]|//|(?!\*)(?:[0-9]+\W+)?(?:p[12]\W+)?(?:{ENDING}))"
    rf"|\b(?:[a-f][0-9]\s*(?:{_SIGN}|[a-f][0-9]\b)|[123]{{6}}\b|[0-9][a-f][0-9],)"
    rf"|\b[0-3]{{6}} ?/? ?[0-3]{{6}}\b|{gyges_online.SETUP}",
    re.IGNORECASE,
)
# `14-16 March` is a title, so a move of Leroy's needs its number, or no word after it.
_LIKE_LEROY = re.compile(
    rf"\W*(?:[0-9]{{1,3}}[^\w-]+{leroy.MOVE}|{leroy.MOVE}(?![\s,]*(?!{ENDING})[^\W\d_]{{2}}))"
    r"(?![\w-])",
    re.IGNORECASE,
)
_LIKE_PROSE = re.compile(r"[^\W\d_]{2}|^[-=_*~`|: ]{3,}$|^[0-9]{4}[-./][0-9]{2}[-./][0-9]{2}$")


class PastedScanner(PgnScanner):
    """It skips titles, knows every notation, and in a bare list begins a game at a set-up."""

    STRICT = False
    TAG = re.compile(_TAG)
    TOKEN = re.compile(
        rf"""[\s,"|]*(?:
            (?P<move>{_MOVE}){_CHECKS}
          | (?P<mark>[!?]+|\$[0-9]{{1,3}}(?![0-9])|{_MARK}){_CHECKS}
          | (?P<comment>\{{)
          | (?P<ending>{ENDING})
          | (?P<player>{gyges_online.PLAYER})
          | (?P<filler>{gyges_online.TIME}|[0-9]{{1,5}}(?:\s*[.…]+|[:)]|(?![^\s,;"|]))|[.…]+|$)
          | (?P<tag>{_TAG})
          | (?P<open>\() | (?P<close>\))
          | (?P<remark>[;\#]|//)
          | (?P<unknown>[^\s,;{{()]+)
        )""",
        re.IGNORECASE | re.VERBOSE,
    )

    def _begin_game(self) -> None:
        super()._begin_game()
        self._numbers_have_brackets = False
        self._prose: Word | None = None
        """Words below some moves. They are the next game's title, if a next game follows."""

    def _read_line(self, line: str) -> None:
        if _IS_POSITION.fullmatch(line):
            self._add_tag("FEN", line)
        elif self._open_variations or _LIKE_PLAY.search(line) or not _LIKE_PROSE.search(line):
            self._scan(_BULLET.sub("", line), 0)
        elif self._draft.plies and ("{" in line or _LIKE_LEROY.match(line)):
            self._scan(line, 0)
        elif self._draft.plies:
            self._prose = self._prose or Word(line, self._number)

    def _take(self, kind: str, token: re.Match[str]) -> None:
        draft = self._draft
        if kind == "filler" and token[kind].endswith(")"):
            if not self._open_variations:
                self._numbers_have_brackets = True
            elif not self._numbers_have_brackets:
                kind = "close"  # As in `(see move 3)`.
        elif kind == "player" and not (draft.plies or self._open_variations):
            draft.format = "gyges-online"
        super()._take(kind, token)

    def _begins_a_comment(self, sign: re.Match[str]) -> bool:
        if sign["remark"] != ";" or self._draft.has_header:
            return True
        return _WORDS.match(sign.string, sign.end()) is not None

    def _tag_value(self, tag: re.Match[str]) -> str:
        """A backslash that escapes nothing shows that none was meant to, as in a Windows path."""
        value = tag["value"]
        return value if _RAW_BACKSLASH.search(value) else super()._tag_value(tag)

    def _add_move(self, move: str) -> None:
        if self._prose and not (self._draft.endings or self._begins_a_game(move)):
            self._refuse_move(*self._prose)
        super()._add_move(move)
        if self._draft.format == "moves":
            self._draft.format = _format_of(move, self._draft.plies == 1)

    def _begins_a_game(self, move: str) -> bool:
        draft = self._draft
        setups_are_over = draft.plies >= 2 or (draft.plies and draft.has_tag("FEN"))
        may_begin = draft.endings or (setups_are_over and not draft.has_header)
        return bool(may_begin and _IS_SETUP.fullmatch(move))

    def _add_ending(self, ending: str) -> None:
        """A word and a result may stand together, as in `resigns 1-0`."""
        endings, word = self._draft.endings, Word(ending, self._number)
        if len(endings) == 1 and bool(termination(endings)) != bool(termination([word])):
            if self._last_blank < endings[0].line:
                endings.append(word)
        else:
            super()._add_ending(ending)

    def _refuse(self, word: str) -> None:
        if word.startswith("["):
            super()._refuse(word)
        elif not self._refuse_move(word, self._number):
            self._add_move(word)

    def _refuse_move(self, text: str, line: int) -> bool:
        """Fail with the reason why a text is not a move, and say whether there is one."""
        try:
            read_move(text)
        except GygesError as error:
            self._draft.fail(line, error)
            return True
        return False


@lru_cache(maxsize=8192)
def _format_of(move: str, is_first: bool) -> Format:
    if is_first and abstractplay.recognises(move):
        return "abstractplay"
    if gyges_online.recognises(move):
        return "gyges-online"
    return "leroy" if leroy.recognises(move) else "moves"
