"""The board's geometry and its two players.

Squares are numbered row by row from South's side: 0 is a1, 5 is f1 and 35 is f6. The contents of
a board are 36 bytes in that order, each the size of a piece or 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from itertools import permutations
from operator import index, itemgetter
from typing import Final

from gyges_engine.errors import GygesError, quoted
from gyges_engine.kernel.api import codes

WIDTH: Final = 6
SQUARES: Final = WIDTH * WIDTH
FILES: Final = "abcdef"
GOAL: Final[int] = codes.GOAL
"""Where a winning move lands: the opponent's goal, whoever moves."""

SIZES: Final = (1, 2, 3)
PIECES_OF_A_SIZE: Final = 4
SETUPS: Final = tuple(sorted(set(permutations(SIZES * 2))))
"""The 90 ways to fill a first row."""

_SORTED_SETUPS = (list(SETUPS[0]), [0] * WIDTH + list(SETUPS[0]))
_NAMES = (*(f"{file}{row + 1}" for row in range(WIDTH) for file in FILES), "goal")
_NUMBERS = {name: square for square, name in enumerate(_NAMES)}


class Side(Enum):
    """A player. South starts on row 1 and moves first."""

    SOUTH = "south"
    NORTH = "north"

    @classmethod
    def parse(cls, name: str | Side) -> Side:
        """The side of that name or initial, in any letter case."""
        if isinstance(name, Side):
            return name
        for side in cls:
            if str(name).strip().lower() in (side.value, side.value[0]):
                return side
        raise GygesError(f"{quoted(str(name))} is not a side: they are south and north")

    @property
    def opponent(self) -> Side:
        return Side.NORTH if self is Side.SOUTH else Side.SOUTH

    def __str__(self) -> str:
        return self.name.title()


def square_name(square: int) -> str:
    """`a1` for 0, up to `f6` for 35, and `goal` for GOAL."""
    if not (hasattr(square, "__index__") and 0 <= index(square) <= GOAL):
        raise GygesError(f"there is no square {square!r}")
    return _NAMES[square]


def parse_square(name: str) -> int:
    """The inverse of `square_name`."""
    try:
        return _NUMBERS[name.lower()]
    except KeyError:
        raise GygesError(f"{quoted(name)} is not a square: they are a1 to f6") from None


def is_setup(squares: Sequence[int]) -> bool:
    """Whether one row or two hold two pieces of each size, and nothing else."""
    return sorted(squares) in _SORTED_SETUPS


def rows(cells: bytes) -> list[bytes]:
    """The six rows of a board, row 1 first."""
    return [cells[first : first + WIDTH] for first in range(0, SQUARES, WIDTH)]


def base_line(cells: bytes, side: Side) -> int:
    """The non-empty row nearest to `side`, from 0. The board must hold a piece."""
    occupied = [number for number, row in enumerate(rows(cells)) if any(row)]
    return occupied[0 if side is Side.SOUTH else -1]


def mirror_square(square: int) -> int:
    """The square in its place on the board's mirror image."""
    return square if square == GOAL else square + WIDTH - 1 - 2 * (square % WIDTH)


_MIRROR = itemgetter(*map(mirror_square, range(SQUARES)))


def mirrored(cells: bytes) -> bytes:
    return bytes(_MIRROR(cells))


def canonical(cells: bytes) -> bytes:
    """A board or its mirror image, whichever sorts first. The two are equal positions."""
    return min(cells, mirrored(cells))
