"""What a move is worth, as engines report it and records keep it."""

import math
from dataclasses import dataclass, field
from typing import Literal

from gyges_engine.game.move import Move

Bound = Literal["lower", "upper"]

TEN_TO_ONE_CP = 160
"""The lead that gives odds of ten to one, fitted to self-play. The network's own scale is flatter,
because it learns from shallow games, in which a lead is often thrown away."""

ALWAYS_SHORTEST = 4
"""A proven result of up to so many plies is an exact distance. A shorter one would need a goal
move at once or in reply, and no search overlooks those."""

_BOUND_SIGNS = {None: "", "lower": ">=", "upper": "<="}


@dataclass(frozen=True, kw_only=True)
class Score:
    """An estimate or a proven result, for the side to move. Exactly one field is set."""

    cp: int | None = None
    win: int | None = None
    """The game ends within this many plies, counting the goal move. It is negative for a loss, and
    0 in a lost position."""

    def __post_init__(self) -> None:
        if (self.cp is None) == (self.win is None):
            raise TypeError("a Score has either cp or win")

    @property
    def win_chance(self) -> float:
        """The expected result from 0 to 1, counting a draw as half."""
        if self.cp is None:
            return float((self.win or 0) > 0)
        return 0.5 + 0.5 * math.tanh(self.cp * math.log(10) / TEN_TO_ONE_CP / 2)

    def percent(self, *, for_opponent: bool = False) -> str:
        """The winning chance, as in `62%`. Only a proven result shows as certain."""
        chance = 1 - self.win_chance if for_opponent else self.win_chance
        return f"{chance if self.cp is None else min(max(chance, 0.01), 0.99):.0%}"

    def text(self, *, shortest: bool = False) -> str:
        """As in `+0.41` or `win within 11`. It is `win in 11` only if no shorter win exists."""
        if self.cp is not None:
            return f"{self.cp / 100:+.2f}"
        plies = self.win or 0
        word = "in" if shortest or abs(plies) <= ALWAYS_SHORTEST else "within"
        return f"{'win' if plies > 0 else 'loss'} {word} {abs(plies)}"

    def __str__(self) -> str:
        return self.text()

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
    """True if the score is a proven result, and it is also proven that no shorter win exists."""
    repeats: bool = field(default=False, compare=False, kw_only=True)
    """True if the score is that of the repetition in which the line ends."""

    @property
    def text(self) -> str:
        """The score as what it is: `+0.41`, `>=+0.12`, `win within 11` or `win in 11`."""
        return _BOUND_SIGNS[self.bound] + self.score.text(shortest=self.shortest)

    @property
    def win_chance(self) -> float | None:
        """None if the score is only a bound."""
        return None if self.bound else self.score.win_chance
