"""AbstractPlay's moves: `1a2,2b2,3c2,3d2,2e2,1f2`, `a2-b2-b4` and `a2-b2(c5)`.

Its playing rows are 2 to 7, and its goals are squares of rows 1 and 8.
"""

import re

from gyges_engine.errors import InvalidMoveError, quoted
from gyges_engine.game import Side
from gyges_engine.game.board import FILES
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.records.tolerance import without_loops

SETUP = r"[0-9][a-z][0-9](?:\s*,\s*[0-9][a-z][0-9])+"

_SETUP = re.compile(SETUP, re.IGNORECASE)
_MOVE = re.compile(r"((?:[a-f][2-7]-)+)(?:(c1|d8)|([a-f][2-7])(?:\(([a-f][2-7])\))?)")
_GOALS = {"c1": Side.SOUTH, "d8": Side.NORTH}
_HOME_ROWS = {Side.SOUTH: 2, Side.NORTH: 7}
_OUR_ROWS = str.maketrans("234567", "123456")


def recognises(move: str) -> bool:
    return _SETUP.fullmatch(move) is not None


def read(move: str, mover: Side) -> WrittenMove:
    move = "".join(move.lower().split())
    if recognises(move):
        return _read_setup(move, mover)
    if not (parts := _MOVE.fullmatch(move)):
        raise InvalidMoveError(
            f"{quoted(move)} is not a move of AbstractPlay: write a2-b2-b4 or a2-b2(c5),"
            " on rows 2 to 7, with d8 and c1 for the goals"
        )
    route, goal, landing, drop = parts.groups()
    ours = f"{route[:-1]}x{landing}-{drop}" if drop else f"{route}{landing or 'goal'}"
    written = without_loops(read_move(ours.translate(_OUR_ROWS)))
    return written._replace(goal_of=_GOALS.get(goal))


def _read_setup(move: str, mover: Side) -> WrittenMove:
    placements = move.split(",")
    sizes = {placement[1:]: placement[0] for placement in placements}
    squares = [f"{file}{_HOME_ROWS[mover]}" for file in FILES]
    if len(placements) != len(squares) or set(sizes) != set(squares):
        raise InvalidMoveError(
            f"{quoted(move)} is not {mover}'s set-up, which fills {squares[0]} to {squares[-1]}"
        )
    return read_move("".join(sizes[square] for square in squares))
