"""The positions that are timed."""

import random
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.game import Position, Rules, read_positions
from gyges_engine.game.position import advance

DATA = Path(__file__).parents[1] / "data"

_PARENTS = 25
_CHILDREN_EACH = 8


def shipped(name: str, rules: Rules | str) -> list[Position]:
    """A set of the package's data: `positions`, `early` or `perft-suite`."""
    return read_positions(DATA / f"{name}.txt", rules)


def built_in(rules: Rules | str, every: int = 1) -> list[Position]:
    """A thousand positions from engine games, or each `every`th of them."""
    return shipped("positions", rules)[::every]


def from_file(path: textfile.StrPath, rules: Rules | str) -> list[Position]:
    positions = read_positions(path, rules)
    for number, position in enumerate(positions, start=1):
        if position.in_setup or position.winner:
            state = "already won" if position.winner else "still being set up"
            raise FileError(
                f"{path}: position {number}, {position}, is {state}: it cannot be timed"
            )
    return positions


def with_wins(rules: Rules | str) -> list[Position]:
    """Positions after random moves. About half have a win in one, and no built-in position has."""
    chance = random.Random(0)
    return [
        advance(parent, move)
        for parent in built_in(rules, every=1000 // _PARENTS)
        for move in chance.choices(parent.legal_moves(), k=_CHILDREN_EACH)
    ]
