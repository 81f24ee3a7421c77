"""The ways to write a result, and the words that end a list of moves."""

import re
from collections.abc import Sequence

from gyges_engine.errors import quoted
from gyges_engine.game import Side
from gyges_engine.records.errors import Excerpt, LineError
from gyges_engine.records.record import DRAWN, RESULTS, UNFINISHED, WIN_FOR

_TO = r"\s?[-–—−:]\s?"
_HALF = r"(?:1/2|½|0?[.,]50?)"
SCORE = rf"(?:1{_TO}0|0{_TO}1|{_HALF}{_TO}{_HALF}|1[.,]0{_TO}0[.,]0|0[.,]0{_TO}1[.,]0)(?![\w|])"
_RESIGNS = r"(?:(?:south|north|white|black)\s+)?resign(?:s|ed)?\b"
# A title may begin with one of these words, so no other word may follow.
_WORD = r"(?:drawn?|time[\s-]?out|abandoned)\b(?![\s:,-]*[^\W\d])"
ENDING = rf"{SCORE}|\*|{_RESIGNS}|{_WORD}"

_SIDES = {"south": Side.SOUTH, "white": Side.SOUTH, "north": Side.NORTH, "black": Side.NORTH}
_CAUSES = {"resign": "resignation", "time": "time forfeit", "abandoned": "abandoned"}
_IS_DRAW = re.compile(rf"{_HALF}(?:{_TO}{_HALF})?|drawn?")
_IS_WIN = re.compile(rf"(?:1(?:[.,]0)?{_TO}0|(?P<north>0)(?:[.,]0)?{_TO}1)(?:[.,]0)?")


def termination(endings: Sequence[Excerpt]) -> str | None:
    """Why the game ended, if a word says so."""
    return next(filter(None, (_cause(ending.text) for ending in endings)), None)


def agreed_result(claims: Sequence[Excerpt], mover: Side) -> Excerpt:
    """What a tag and the words after the moves agree on. Raises LineError if they do not.

    A player may resign out of turn, so a bare `resign` or `timeout` counts against the mover only
    if nothing else says who won.
    """
    agreed = presumed = Excerpt(UNFINISHED, 0)
    for claim in claims:
        result = _stated_result(claim)
        if result is None:
            presumed = Excerpt(WIN_FOR[mover.opponent], claim.line)
        elif UNFINISHED not in (result, agreed.text) and result != agreed.text:
            earlier = f"line {agreed.line} says {agreed.text}"
            raise LineError(claim.line, f"the result is {result}, but {earlier}")
        elif result != UNFINISHED:
            agreed = Excerpt(result, claim.line)
    return presumed if agreed.text == UNFINISHED else agreed


def _cause(text: str) -> str | None:
    return next((cause for word, cause in _CAUSES.items() if word in text.lower()), None)


def _stated_result(claim: Excerpt) -> str | None:
    """The result that a word states, or None for a loss that names no loser."""
    text = " ".join(claim.text.lower().split())
    if text in ("", "?", UNFINISHED, "abandoned"):
        return UNFINISHED
    if _cause(text):
        loser = _SIDES.get(text.split()[0])
        return WIN_FOR[loser.opponent] if loser else None
    if _IS_DRAW.fullmatch(text := text.replace(" ", "")):
        return DRAWN
    if win := _IS_WIN.fullmatch(text):
        return WIN_FOR[Side.NORTH if win["north"] else Side.SOUTH]
    raise LineError(claim.line, f"{quoted(claim.text)} is not a result: write {', '.join(RESULTS)}")
