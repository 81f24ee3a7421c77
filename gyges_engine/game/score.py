"""What a move is worth, as engines report it and records keep it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from gyges_engine.game.move import Move

Bound = Literal["lower", "upper"]

TEN_TO_ONE_CP = 190
"""The lead that gives odds of ten to one, fitted to self-play. The network's own scale is flatter,
because it learns from shallow games, in which a lead is often thrown away."""


@dataclass(frozen=True, kw_only=True)
class Score:
    """An estimate or a proven result, for the side to move. Exactly one field is set."""

    cp: int | None = None
    win: int | None = None
    """At most so many plies, with the goal move; negative when losing, and 0 when already lost."""

    def __post_init__(self) -> None:
        if (self.cp is None) == (self.win is None):
            raise TypeError("a Score has either cp or win")

    @property
    def win_chance(self) -> float:
        """The expected result from 0 to 1, counting a draw as half."""
        if self.cp is None:
            return float((self.win or 0) > 0)
        return 0.5 + 0.5 * math.tanh(self.cp * math.log(10) / TEN_TO_ONE_CP / 2)

    def __str__(self) -> str:
        if self.cp is not None:
            return f"{self.cp / 100:+.2f}"
        plies = self.win or 0
        return f"win in {plies}" if plies > 0 else f"loss in {-plies}"

    def __repr__(self) -> str:
        return f"Score(cp={self.cp})" if self.win is None else f"Score(win={self.win})"


@dataclass(frozen=True)
class Line:
    """A move, the best play that the engine sees after it, and what that is worth."""

    score: Score
    pv: tuple[Move, ...]
    bound: Bound | None = None
    """None if the score is exact. "lower" if it comes from a depth that was cut short: the moves
    that were not reached might have scored more."""
    shortest: bool = field(default=False, compare=False, kw_only=True)
    """The score is proven, and so is that its winner cannot score sooner."""
