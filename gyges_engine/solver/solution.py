"""What the solver reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from gyges_engine.game import Move


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A position's result for the side to move, as far as it is proven."""

    plies: int | None = None
    """The winner scores within this many plies against any defence; None if that is unknown."""
    pv: tuple[Move, ...] = ()
    """A main line of `plies` moves. It ends short of the goal if the table has lost the rest."""
    shortest: bool = False
    """It is proven too that the winner cannot score sooner."""
    exhausted: bool = False
    """The result is unknown because neither side can force a goal in so many plies."""
    nodes: int = 0
    time: float = 0.0

    @property
    def result(self) -> Literal["win", "loss", "unknown"]:
        return "unknown" if self.plies is None else "win" if self.plies % 2 else "loss"

    @property
    def move(self) -> Move | None:
        """The winning move, or the defence that seems to last longest."""
        return self.pv[0] if self.pv else None

    def __str__(self) -> str:
        if self.plies is None:
            return self.result
        return f"{self.result} {'in' if self.shortest else 'within'} {self.plies}"
