"""One player's time in one game."""

from dataclasses import replace

from gyges_engine.engine import Limit
from gyges_engine.game import Side
from gyges_engine.tournament.config.settings import Budget


class Clock:
    """Time overstepped within the margin is taken off the clock, so the margin adds no time."""

    def __init__(self, limits: Budget, margin: float) -> None:
        self._for_a_move = Limit(time=limits.movetime, nodes=limits.nodes, depth=limits.depth)
        self._margin = margin
        self._tc = tc = limits.tc
        # A clock with only an increment starts at that increment.
        self._remaining = (tc.seconds or tc.increment) if tc else 0.0
        self._moves_to_go = tc.moves if tc else None

    @property
    def allowance(self) -> float | None:
        """The longest that the next move may take, or None if time is not limited."""
        bounds = (self._remaining if self._tc else None, self._for_a_move.time)
        return min((bound + self._margin for bound in bounds if bound is not None), default=None)

    def limit(self, side: Side, opponent: "Clock") -> Limit:
        """What this clock's engine is told when it is to move as `side`."""
        if self._tc is None:
            return self._for_a_move
        # Engines expect two clocks, so an opponent without one is shown with the mover's.
        mine = (self._remaining, self._tc.increment)
        theirs = (opponent._remaining, opponent._tc.increment) if opponent._tc else mine
        south, north = (mine, theirs) if side is Side.SOUTH else (theirs, mine)
        return replace(
            self._for_a_move,
            south_clock=south[0],
            south_inc=south[1],
            north_clock=north[0],
            north_inc=north[1],
            moves_to_go=self._moves_to_go,
        )

    def spend(self, seconds: float) -> None:
        """Account for a move that was made in time."""
        if self._tc is None:
            return
        self._remaining += self._tc.increment - seconds
        if self._moves_to_go == 1:
            self._remaining += self._tc.seconds
            self._moves_to_go = self._tc.moves
        elif self._moves_to_go is not None:
            self._moves_to_go -= 1
