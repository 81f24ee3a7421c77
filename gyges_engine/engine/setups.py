"""Choosing a set-up. The kernel knows no set-up phase, so these two plies are searched here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gyges_engine.engine.root import Variation
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.board import SETUPS, SQUARES, WIDTH
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import INFINITY, PROVEN

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network
    from gyges_engine.kernel.api.search import Searcher

_MIDDLE = bytes(SQUARES - 2 * WIDTH)


class _Stopped(Exception):
    pass


class SetupRoot:
    """Alpha-beta over pairs of set-ups. Depth 1 evaluates them; depth N searches N - 1 plies."""

    def __init__(
        self, position: Position, network: Network, multipv: int, allowed: Sequence[Move] | None
    ) -> None:
        self._multipv = multipv
        self._as_south = position.turn is Side.SOUTH
        mine = list(SETUPS if allowed is None else dict.fromkeys(m.setup or () for m in allowed))
        souths, norths = (
            (mine, SETUPS) if self._as_south else ([tuple(position.cells[:WIDTH])], mine)
        )
        self._souths, self._norths = souths, norths
        ends = [_MIDDLE + bytes(north) for north in norths]
        rows = (b"".join(south + end for end in ends) for south in map(bytes, souths))
        rules = position.rules.flags
        self._values = [api.search.evaluate(network, row, False, rules).tolist() for row in rows]
        """South's latest score for each pair, exact or a bound. It orders the next iteration."""
        self.forced = len(mine) == 1

    def iterate(
        self, searcher: Searcher, depth: int, previous: Sequence[Variation]
    ) -> tuple[list[Variation], bool]:
        if self._as_south:
            order = sorted(range(len(self._souths)), key=lambda south: -min(self._values[south]))
        else:
            order = sorted(range(len(self._norths)), key=self._values[0].__getitem__)
        found: list[Variation] = []
        try:
            for choice in order:
                alpha = found[-1].value if len(found) == self._multipv else -INFINITY
                variation = self._try(searcher, depth, choice, alpha)
                if variation.value > alpha:
                    found = sorted([*found, variation], key=lambda v: -v.value)[: self._multipv]
        except _Stopped:
            return list(previous), False
        return found, True

    def _try(self, searcher: Searcher, depth: int, choice: int, alpha: int) -> Variation:
        """The worth of one of the mover's set-ups, if it is above alpha."""
        if not self._as_south:
            value, moves = self._pair(searcher, depth, 0, choice, -INFINITY, -alpha)
            return Variation(_further(-value, 1), (Move(setup=self._norths[choice]), *moves))
        worst = Variation(INFINITY, ())
        for north in sorted(range(len(self._norths)), key=self._values[choice].__getitem__):
            value, moves = self._pair(searcher, depth, choice, north, alpha, worst.value)
            if value < worst.value:
                worst = Variation(value, (Move(setup=self._norths[north]), *moves))
            if value <= alpha:
                break
        return Variation(_further(worst.value, 2), (Move(setup=self._souths[choice]), *worst.moves))

    def _pair(
        self, searcher: Searcher, depth: int, south: int, north: int, alpha: int, beta: int
    ) -> Variation:
        if depth == 1:
            return Variation(self._values[south][north], ())
        cells = bytes(self._souths[south]) + _MIDDLE + bytes(self._norths[north])
        value, pv, finished = searcher.search(cells, False, depth - 1, alpha, beta)
        if not finished:
            raise _Stopped
        self._values[south][north] = value
        return Variation(value, tuple(map(Move.from_code, pv)))


def _further(value: int, plies: int) -> int:
    return value if abs(value) < PROVEN else value - plies if value > 0 else value + plies
