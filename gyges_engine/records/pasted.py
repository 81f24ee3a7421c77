"""Guessing at text that is not strict PGN: moves as people type them and sites show them."""

import re
from functools import lru_cache

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game.move import read_move
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.records import marks, prose
from gyges_engine.records.endings import ENDING, SCORE
from gyges_engine.records.errors import Excerpt
from gyges_engine.records.pgn_reader import PgnScanner
from gyges_engine.records.record import Format
from gyges_engine.records.sites import abstractplay, gyges_online, leroy
from gyges_engine.records.tags import TAG_NAME

_SQUARE = rf"(?:{gyges_online.GOAL}|[a-oq-z][0-9]|goal)"
_SETUP = rf"{gyges_online.SETUP}|{abstractplay.SETUP}|[0-9]{{6}}(?:(?:\s?/\s?)?[0-9]{{6}})?"
_ROUTE = rf"{_SQUARE}(?:(?:\s*{prose.SIGN}\s*)?{_SQUARE})+(?:\s*\(\s*{_SQUARE}\s*\))?"
_NUMBERED = r"[0-9]{1,2}(?:\|[0-9]{1,2}){1,2}"
_SIGNS = "|".join(map(re.escape, sorted(marks.SIGNS, key=len, reverse=True)))
_MARK = rf"(?-i:{_SIGNS})(?![^\W\d]|[-=+/])"
_MOVE = rf"(?:{_SETUP}|{_ROUTE}|{leroy.MOVE}|{_NUMBERED})(?:(?![\w→×-])|(?={_MARK}))"
_CHECKS = rf"(?:(?!{_MARK})[+\#])*"
# A value is read as strict PGN, or else with curly quotes, or else up to a quote before a `]`.
_STRICT_VALUE = r"""(?<=")[^\\"]*(?:\\.[^\\"]*)*(?=")"""
_VALUE = rf"""["“”](?P<value>{_STRICT_VALUE}|[^\\"“”]*(?:\\.[^\\"]*)*|.*?)["“”]"""
_TAG = rf"\[\s*(?P<name>{TAG_NAME.pattern})\s*{_VALUE}\s*\]"

_LABEL = re.compile(rf"^(?:[-*•]\s+(?=\w)|result\s*:?\s*(?={ENDING}))", re.IGNORECASE)
_STATED_RESULT = re.compile(rf"result\s*:?\s*({ENDING})", re.IGNORECASE)
_RAW_BACKSLASH = re.compile(r'(?<!\\)(?:\\\\)*\\(?![\\"])')
_IS_SETUP = re.compile(f"{_SETUP}|{prose.LIKE_SETUP}", re.IGNORECASE)
_IS_POSITION = re.compile(rf"[0-9.]{{6}}/[0-9./]{{20}}.*|{'|'.join(NAMED_POSITIONS)}", re.I)
# In a bare list a semicolon may only part moves. It begins a comment, as in PGN, if words follow.
_WORDS = re.compile(
    rf"[^;{{]*?(?<![\w-])(?!set\b|goal\b|{ENDING})[^\W\d_]{{2,}}(?![\w-])", re.IGNORECASE
)


class PastedScanner(PgnScanner):
    """Skips prose and reads every notation. In a list without tags, a set-up begins a game."""

    STRICT = False
    TAG = re.compile(_TAG)
    MOVE = re.compile(
        rf"\b(?:[123]{{6}}|{_SQUARE} ?{prose.SIGN}? ?{_SQUARE}|[1-6]{{2}}[-x][1-6ns])",
        re.IGNORECASE,
    )
    TOKEN = re.compile(
        rf"""[\s,"|]*(?:
            (?P<move>{_MOVE}){_CHECKS}
          | (?P<mark>[!?]+|\$[0-9]{{1,3}}(?![0-9])|{_MARK}){_CHECKS}
          | (?P<comment>\{{)
          | (?P<ending>{ENDING})
          | (?P<player>{gyges_online.PLAYER})
          | (?P<time>{gyges_online.TIME})
          | (?P<number>(?P<digits>[0-9]{{1,5}})(?:\s*[.…]+|[:)]|(?![^\s,;"|])))
          | (?P<filler>[.…]+|[-–—](?![^\s,;"|])|$)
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
        self._prose: list[Excerpt] = []
        """Lines of words below some moves. They are the next game's title, if one follows."""

    def _end_game(self) -> None:
        draft = self._draft
        if (result := draft.tags.get("Result")) and not (draft.plies or draft.has_header):
            draft.fail(result.line, f"the result {quoted(result.text)} follows no moves")
        super()._end_game()

    def _read_line(self, line: str) -> None:
        draft, unlabelled = self._draft, _LABEL.sub("", line)
        if _IS_POSITION.fullmatch(line):
            if draft.has_tag("FEN"):
                self._end_game()
            self._add_tag("FEN", line)
        elif self._open_variations:
            self._scan(unlabelled, 0)
        elif (result := _STATED_RESULT.match(line)) and self._is_above_a_list():
            self._add_tag("Result", result[1])
            self._scan(line, result.end())
        elif prose.is_decoration(line):
            return
        elif not prose.is_prose(unlabelled):
            self._scan(unlabelled, 0)
        elif draft.plies:
            if prose.goes_on(line, 0 if draft.endings or self._is_apart else self._move_number):
                self._scan(line, 0)
            elif not draft.endings:
                self._prose.append(Excerpt(line, self._line))

    def _is_above_a_list(self) -> bool:
        """Whether a result on this line heads a list of moves, and does not end one."""
        is_next = self._is_apart and (self._has_result or bool(self._prose))
        return not self._draft.has_header and (is_next or not self._draft.plies)

    @property
    def _has_result(self) -> bool:
        return bool(self._draft.endings) or self._draft.has_tag("Result")

    def _claim_lines_below(self) -> None:
        super()._claim_lines_below()
        if not self._has_result:
            for text, line in self._prose:
                if prose.names_a_result(text):
                    advice = "write 1-0, 0-1, draw or North resigns"
                    self._draft.fail(line, f"{quoted(text)} is not a result: {advice}")

    def _take(self, kind: str, token: re.Match[str]) -> None:
        draft = self._draft
        if kind == "number" and token[kind].endswith(")"):
            if not self._open_variations:
                self._numbers_have_brackets = True
            elif not self._numbers_have_brackets:
                kind = "close"  # As in `(see move 3)`.
        elif kind == "player" and not (draft.plies or self._open_variations):
            draft.format = "gyges-online"
        elif kind == "time" and draft.format == "leroy":
            kind = "unknown"  # As in `14S`, for `14-S`.
        super()._take(kind, token)

    def _begins_a_comment(self, sign: re.Match[str]) -> bool:
        if sign["remark"] != ";" or self._draft.has_header:
            return True
        return _WORDS.match(sign.string, sign.end()) is not None

    def _tag_value(self, tag: re.Match[str]) -> str:
        """If one backslash escapes nothing, as in a Windows path, all are taken literally."""
        value = tag["value"]
        return value if _RAW_BACKSLASH.search(value) else super()._tag_value(tag)

    def _add_move(self, move: str) -> None:
        if self._prose and not self._begins_a_game(move):
            self._refuse_move(*self._prose[0])
        super()._add_move(move)
        if self._draft.format == "moves":
            self._draft.format = _format_of(move, self._draft.plies == 1)

    def _begins_a_game(self, move: str) -> bool:
        draft = self._draft
        setups_are_over = draft.plies >= 2 or (draft.plies and draft.has_tag("FEN"))
        may_begin = draft.endings or (setups_are_over and not draft.has_header)
        return bool(may_begin and _IS_SETUP.fullmatch(move))

    def _add_ending(self, ending: str) -> None:
        # Words above it may be the last move, and then `resigns` would name the wrong loser.
        for text, line in self._prose if ending != "*" else ():
            if not (prose.is_sentence(text) and re.fullmatch(SCORE, ending)):
                self._refuse_move(text, line)
        super()._add_ending(ending)

    def _refuse(self, word: str) -> None:
        """The word takes a move's place, so that the next game still begins where it should."""
        if not _IS_SETUP.fullmatch(word):
            self._refuse_move(word, self._line)
        self._add_move(word)

    def _refuse_move(self, text: str, line: int) -> None:
        """Fail with the reason why a text is not a move, if there is one."""
        try:
            read_move(text)
        except GygesError as error:
            self._draft.fail(line, error)


@lru_cache(maxsize=8192)
def _format_of(move: str, is_first: bool) -> Format:
    if is_first and abstractplay.recognises(move):
        return "abstractplay"
    if gyges_online.recognises(move):
        return "gyges-online"
    return "leroy" if leroy.recognises(move) else "moves"
