"""Claude Leroy's notation: `16-35`, `13x14=44` and `54-N`. A square is its row, then its column."""

import re

from gyges_engine.errors import InvalidMoveError, quoted
from gyges_engine.game import Side
from gyges_engine.game.board import FILES
from gyges_engine.game.move import WrittenMove, read_move

MOVE = r"[1-6]{2}(?:\s?[-–—−x×]\s?(?:[1-6]{2}|[ns]\b))+(?:\s?=\s?[1-6]{2})?"

_MOVE = re.compile(MOVE, re.IGNORECASE)
_WELL_FORMED = re.compile(r"[1-6]{2}(?:-[1-6]{2})*(?:-[1-6]{2}|-[ns]|x[1-6]{2}=[1-6]{2})")
_SQUARE = re.compile("([1-6])([1-6])")
_SIGNS = str.maketrans("–—−×", "---x")
_GOALS = {"s": Side.SOUTH, "n": Side.NORTH}


def recognises(move: str) -> bool:
    return _MOVE.fullmatch(move) is not None


def read(move: str) -> WrittenMove:
    """Set-ups are written as ours are."""
    if not recognises(move):
        return read_move(move)
    text = "".join(move.lower().split()).translate(_SIGNS)
    if not _WELL_FORMED.fullmatch(text):
        raise InvalidMoveError(
            f"{quoted(move)} is not a move in Leroy's notation: write 16-35, 13x14=44 or 54-N"
        )
    goal_of = _GOALS.get(text[-1])
    ours = _SQUARE.sub(lambda square: FILES[int(square[2]) - 1] + square[1], text)
    if goal_of:
        ours = f"{ours[:-1]}goal"
    return read_move(ours.replace("=", "-"))._replace(goal_of=goal_of)
