"""The set-ups on two rows that are worth a search: some dozens of the 83,160.

The evaluation screens them a layout at a time: a choice of six squares, in its 90 orders. It works
in stages, each longer than the last. The order of the layouts is random, which gives variety.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, takewhile
from math import ceil
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.book.proven_openings import is_lost
from gyges_engine.engine.steps import Pace, Pausing
from gyges_engine.game import Position, Side
from gyges_engine.game.board import SETUPS, SIZES, SQUARES, WIDTH
from gyges_engine.game.setups import HOME_ROW, placed
from gyges_engine.kernel import api

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network

Layout = tuple[int, ...]
"""Six of the twelve squares of two rows."""


class Stage(NamedTuple):
    layouts: int
    """How many of the mover's layouts are screened."""
    newcomers: int
    """How many of them become candidates, each in its best-looking order."""
    reply_layouts: int
    """How many of North's layouts are screened for replies to each of South's newcomers."""


STAGES = (
    Stage(8, 3, 3),
    Stage(24, 6, 12),
    Stage(72, 10, 32),
    Stage(220, 14, 64),
    Stage(600, 18, 96),
)
"""Together they screen all 924 layouts."""
REPLIES = 2
"""How many replies to each of South's newcomers join North's candidates."""
SPARRING_REPLIES = 3
"""South's layouts are screened against so many of the latest replies."""
TRIES = 8
"""A layout of North's is given up after so many careless orders."""
NOISE = 60
"""The deviation of a random term in a layout's value, in cp: about the evaluation's own error."""

_LAYOUTS = tuple(combinations(range(2 * WIDTH), WIDTH))
_FIRST_SQUARE = {Side.SOUTH: 0, Side.NORTH: SQUARES - 2 * WIDTH}
_ORDERS = len(SETUPS)
_COLUMNS = tuple(map(bytes, zip(*SETUPS, strict=True)))
"""For each of a layout's squares, its size in each of the 90 orders."""


class Screening:
    """It gives set-ups as their printed digits, the same ones for the same seed.

    None of North's leaves South a goal move.
    """

    def __init__(self, position: Position, network: Network, seed: int, pace: Pace) -> None:
        self._position, self._network, self._chance = position, network, Random(seed)
        self._pace = pace
        home_row = HOME_ROW[position.turn]
        layouts = [layout for layout in _LAYOUTS if layout != home_row]
        self._chance.shuffle(layouts)
        if position.turn is Side.SOUTH:
            layouts.sort(key=lambda layout: sum(square >= WIDTH for square in layout))  # By risk.
        self._unscreened = iter([home_row, *layouts])
        self._opponents = (
            [placed(position.cells, Side.NORTH, self._chance.choice(SETUPS))]
            if position.turn is Side.SOUTH
            else [position.cells]
        )
        """Boards that hold only a set-up of the mover's opponent."""

    def newcomers(self, stage: Stage, least: int) -> Pausing[list[bytes]]:
        """The mover's best-looking set-ups in the next layouts, and at least `least` of them."""
        first, wanted = stage is STAGES[0], max(stage.newcomers, least)
        each = ceil(wanted / stage.layouts)
        found: list[tuple[int, bytes]] = []
        layouts = self._until_stopped(stage, self._unscreened)
        screening = self._screen(self._position.turn, layouts, self._opponents, each)
        for count, best in enumerate(screening, start=1):
            found += best
            if count >= stage.layouts and len(found) >= wanted:
                break
            yield from self._pace.pause_if_due()
        home_row = [found[0][1]] if first else []  # It is never lost at once.
        found.sort(key=lambda values: -self._chance.gauss(values[0], NOISE))
        return home_row + [setup for _, setup in found[:wanted]]

    def replies(self, stage: Stage, souths: Sequence[bytes]) -> Pausing[list[bytes]]:
        """North's best-looking replies to each of these set-ups."""
        replies: list[bytes] = []
        for south in souths:
            sample = self._chance.sample(_LAYOUTS, stage.reply_layouts)
            layouts = self._until_stopped(stage, [HOME_ROW[Side.NORTH], *sample])
            half = south.ljust(SQUARES, b"\0")
            found = [best[0] for best in self._screen(Side.NORTH, layouts, [half], 1) if best]
            if stage is STAGES[0] and not replies:
                replies.append(found[0][1])  # So that each of South's set-ups has a safe reply.
            replies += [north for _, north in sorted(found, reverse=True)[:REPLIES]]
            yield from self._pace.pause_if_due()
        latest = replies[-SPARRING_REPLIES * REPLIES :: REPLIES]
        self._opponents = [north.rjust(SQUARES, b"\0") for north in latest] or self._opponents
        return replies

    def threats(self, south: bytes) -> Iterator[list[bytes]]:
        """North's safe set-ups that threaten to score, by layout, until the search is stopped.

        Each has a 3 on row 5 that faces a piece on row 2, for no other leg crosses the board.
        """
        first, rules = _FIRST_SQUARE[Side.NORTH], self._position.rules.flags
        can_win = api.rules.can_win
        facing = [first + file for file, size in enumerate(south[WIDTH:]) if size]
        blank = south.ljust(SQUARES, b"\0") * _ORDERS
        for layout in self._until_stopped(STAGES[-1], _LAYOUTS):
            boards = _filled(blank, Side.NORTH, layout)
            sizes = (enumerate(boards[square::SQUARES]) for square in facing)
            orders = sorted({order for order, size in chain(*sizes) if size == max(SIZES)})
            yield [
                cells[first:]
                for cells in (boards[order * SQUARES : (order + 1) * SQUARES] for order in orders)
                if can_win(cells, True, rules) and not can_win(cells, False, rules)
            ]

    def _until_stopped(self, stage: Stage, layouts: Iterable[Layout]) -> Iterable[Layout]:
        """The first stage is always finished, for there must be a move."""
        if stage is STAGES[0]:
            return layouts
        return takewhile(lambda _: not self._pace.is_stopped(), layouts)

    def _screen(
        self, side: Side, layouts: Iterable[Layout], opponents: Sequence[bytes], each: int
    ) -> Iterator[list[tuple[int, bytes]]]:
        """For each layout, its best `each` orders, with their least worth against the opponents."""
        first, rules = _FIRST_SQUARE[side], self._position.rules.flags
        blank = b"".join(cells * _ORDERS for cells in opponents)
        for layout in layouts:
            boards = _filled(blank, side, layout)
            scores = api.search.evaluate(self._network, boards, False, rules)
            values = scores.tolist() if side is Side.SOUTH else [-score for score in scores]
            if len(opponents) > 1:
                rows = (values[at : at + _ORDERS] for at in range(0, len(values), _ORDERS))
                values = [*map(min, *rows)]
            best_first = sorted(range(_ORDERS), key=values.__getitem__, reverse=True)
            if side is self._position.turn and layout == HOME_ROW[side]:
                playable = (at for at in best_first if not is_lost(self._position, SETUPS[at]))
                best_first = [*playable] or best_first
            ranked = (
                (values[order], boards[order * SQUARES : (order + 1) * SQUARES])
                for order in best_first[: each * TRIES]
            )
            safe = (
                (worth, _digits(cells[first : first + 2 * WIDTH], layout == HOME_ROW[side]))
                for worth, cells in ranked
                if side is Side.SOUTH or not api.rules.can_win(cells, False, rules)
            )
            yield list(islice(safe, each))


def _filled(blank: bytes, side: Side, layout: Layout) -> bytes:
    """Boards with a layout added, in each of its orders by turns."""
    boards, rounds = bytearray(blank), len(blank) // (_ORDERS * SQUARES)
    for square, column in zip(layout, _COLUMNS, strict=True):
        boards[_FIRST_SQUARE[side] + square :: SQUARES] = column * rounds
    return bytes(boards)


def is_risky(south: Sequence[int]) -> bool:
    """With several pieces on row 2, the right reply often leaves South no defence."""
    return sum(map(bool, south[WIDTH:])) > 1


def _digits(two_rows: bytes, fills_home_row: bool) -> bytes:
    return two_rows.strip(b"\0") if fills_home_row else two_rows
