"""The set-up phase: which set-ups there are, where they put the pieces, and which are careless.

A set-up is six sizes for the home row, or twelve sizes and zeros for a player's two nearest rows,
the lower row first. So twelve digits fill the home row for one side and not for the other.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

from gyges_engine.game.board import SETUPS, SQUARES, WIDTH, Side, is_setup
from gyges_engine.game.move import Move
from gyges_engine.game.rules import Rules
from gyges_engine.kernel import api

if TYPE_CHECKING:
    from random import Random

_EMPTY_BOARD = bytes(SQUARES)
HOME_ROW = {Side.SOUTH: tuple(range(WIDTH)), Side.NORTH: tuple(range(WIDTH, 2 * WIDTH))}
"""Which of twelve digits are each side's home row."""


def awaits_setup(cells: bytes, side: Side, rules: Rules) -> bool:
    """Whether this is a board on which `side` sets up."""
    if side is Side.SOUTH:
        return not any(cells)
    end = 2 * WIDTH if rules.two_rows else WIDTH
    return not any(cells[end:]) and is_setup(cells[:end])


def placed(cells: bytes, side: Side, setup: tuple[int, ...]) -> bytes:
    """The board after a set-up."""
    if side is Side.SOUTH:
        return bytes(setup) + cells[len(setup) :]
    return cells[: -len(setup)] + bytes(setup)


def normalised(move: Move, side: Side) -> Move:
    """A set-up in six digits if it fills `side`'s home row. Any other move is unchanged."""
    if move.setup is None or len(move.setup) == WIDTH:
        return move
    home = move.setup[:WIDTH] if side is Side.SOUTH else move.setup[WIDTH:]
    return Move(setup=home) if all(home) else move


def setup_on(cells: bytes, side: Side) -> Move:
    """The set-up that `side`'s two nearest rows show. Raises InvalidMoveError if they show none."""
    nearest = cells[: 2 * WIDTH] if side is Side.SOUTH else cells[-2 * WIDTH :]
    return normalised(Move(setup=tuple(nearest)), side)


def legal_setups(side: Side, rules: Rules) -> tuple[Move, ...]:
    """The 90 set-ups on the home row, and then under `two-rows` the other 83,070."""
    return _two_row_moves(side) if rules.two_rows else _home_row_moves()


@cache
def _home_row_moves() -> tuple[Move, ...]:
    return tuple(Move(setup=sizes) for sizes in SETUPS)


@cache
def _two_row_moves(side: Side) -> tuple[Move, ...]:
    return (*_home_row_moves(), *(Move(setup=digits) for digits in _spread(side)))


def _spread(side: Side) -> Iterator[tuple[int, ...]]:
    """Every set-up that leaves a square of the home row empty."""
    for squares in combinations(range(2 * WIDTH), WIDTH):
        if squares != HOME_ROW[side]:
            digits = [0] * (2 * WIDTH)
            for sizes in SETUPS:
                for square, size in zip(squares, sizes, strict=True):
                    digits[square] = size
                yield tuple(digits)


def is_careless(cells: bytes, side: Side, rules: Rules, setup: tuple[int, ...]) -> bool:
    """Whether a set-up lets the opponent score at once.

    Only North's can, and only with a piece on row 5: no leg from row 2 reaches row 6.
    """
    if side is Side.SOUTH or len(setup) == WIDTH:
        return False
    return bool(api.rules.can_win(placed(cells, side, setup), False, rules.flags))


def random_setup(cells: bytes, side: Side, rules: Rules, chance: Random) -> Move:
    """One of the set-ups on this board that are not careless, each as likely as any other."""
    if not rules.two_rows:
        return Move(setup=chance.choice(SETUPS))
    digits = [*SETUPS[0], *bytes(WIDTH)]
    while True:
        chance.shuffle(digits)
        if not is_careless(cells, side, rules, tuple(digits)):
            return normalised(Move(setup=tuple(digits)), side)


def random_setups(rules: Rules, chance: Random) -> tuple[Move, Move]:
    """South's set-up and North's, after which South has a move and cannot score at once."""
    while True:
        south = random_setup(_EMPTY_BOARD, Side.SOUTH, rules, chance)
        half = placed(_EMPTY_BOARD, Side.SOUTH, south.setup or ())
        north = random_setup(half, Side.NORTH, rules, chance)
        if api.rules.has_move(placed(half, Side.NORTH, north.setup or ()), False, rules.flags):
            return south, north
