"""The proofs that an engine keeps, so that it can play them out against any defence.

They are kept whole, apart from both hash tables, which may lose any entry. Plies fall with every
move of a proof, so it repeats no position itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.position import advance
from gyges_engine.kernel import api

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Drawn

MOST_STEPS = 100_000
"""About 25 MB. Past that, they are dropped at the first search that follows none of them."""


class Step(NamedTuple):
    plies: int
    """The winner scores within so many. He is the mover if that is odd."""
    move: Move | None
    """The winning move or the longest defence; None if there is no defence."""


def key(position: Position) -> tuple[bytes, bool]:
    """As in `Drawn`."""
    return position.cells, position.turn is Side.NORTH


class Proofs:
    """Whatever a step's winning move or any defence leads to has a step with fewer plies, and is
    not a position that the game has seen twice."""

    def __init__(self) -> None:
        self._steps: dict[tuple[bytes, bool], Step] = {}
        self._rules: Rules | None = None
        self._drawn: Drawn = frozenset()

    def __len__(self) -> int:
        return len(self._steps)

    def begin(self, root: Position, drawn: Drawn) -> None:
        """Keep only what holds in this game."""
        if root.rules != self._rules or (len(self) > MOST_STEPS and not self.plies(root)):
            self._steps = {}
        for board in drawn - self._drawn if self._steps else ():
            if api.rules.can_win(*board, root.rules.flags):
                self._steps = {}  # Any careless defence might lead there, and now draw.
            elif repeated := self._steps.get(board):
                # Only a longer proof can pass through it. So the one being played out stays.
                self._steps = {at: s for at, s in self._steps.items() if s.plies <= repeated.plies}
        self._rules, self._drawn = root.rules, drawn

    def plies(self, position: Position) -> int:
        """Those of its step, or 0 if it has none."""
        step = self._steps.get(key(position))
        return step.plies if step else 0

    def add(self, position: Position, step: Step) -> None:
        if not 0 < self.plies(position) <= step.plies:
            self._steps[key(position)] = step

    def line(self, position: Position) -> list[Move]:
        """The main line, as far as there are safe moves."""
        moves = []
        while (step := self._steps.get(key(position))) and step.move:
            moves.append(step.move)
            position = advance(position, step.move)
        return moves
