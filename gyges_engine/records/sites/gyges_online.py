"""gyges-online's moves: `set 321123`, `a1 → b3`, `a1 × b1 → c4` and `b3 → P2*`.

A copied row also holds the ply, the player and the time taken: `3. P1 c1 → c2 2.0h`.
"""

import re

from gyges_engine.game import Side
from gyges_engine.game.move import WrittenMove, read_move

SETUP = r"set\s*[0-9]{6}"
GOAL = r"p[12]\*"
PLAYER = r"p[12](?![\w*])"
TIME = r"[0-9]{1,4}(?:[.,][0-9]{1,2})?\s?[smhd](?!\w)"

_TELLTALE = re.compile(f"^{SETUP}|{GOAL}$", re.IGNORECASE)
_GOALS = {"p1*": Side.SOUTH, "p2*": Side.NORTH}


def recognises(move: str) -> bool:
    return _TELLTALE.search(move) is not None


def read(move: str) -> WrittenMove:
    move = move.lower()
    if goal_of := _GOALS.get(move[-3:]):
        return read_move(f"{move[:-3]}goal")._replace(goal_of=goal_of)
    return read_move(move.removeprefix("set"))
