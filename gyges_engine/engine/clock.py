"""How long to think."""

from __future__ import annotations

import math
from time import perf_counter

from gyges_engine.engine.limit import Limit
from gyges_engine.game import Side

HORIZON = 12
"""The clock is shared out as if this many moves were left. Most games are decided by then."""
INCREMENT_SHARE = 0.8
LONGEST_MOVE = 3.0
"""In usual shares."""
MOST_OF_THE_CLOCK = 0.6

LAST_START = (1.0, 0.7, 0.55, 0.4)
"""How late in its share a new depth may begin, by the depths for which the move has stayed best."""


class Clock:
    """The time allowed for one move. It is charged from `start`, which pondering puts off."""

    def __init__(self, limit: Limit, side: Side, overhead: float) -> None:
        self._began = perf_counter()
        self._charged_from = math.inf
        self._longest = math.inf if limit.time is None else max(limit.time, 0)
        self._share = math.inf
        left, increment = (
            (limit.south_clock, limit.south_inc)
            if side is Side.SOUTH
            else (limit.north_clock, limit.north_inc)
        )
        if left is not None:
            left = max(left - overhead, 0)
            moves = min(limit.moves_to_go or HORIZON, HORIZON)
            self._share = left / moves + INCREMENT_SHARE * max((increment or 0) - overhead, 0)
            self._longest = min(self._longest, LONGEST_MOVE * self._share, MOST_OF_THE_CLOCK * left)

    def start(self) -> None:
        self._charged_from = min(self._charged_from, perf_counter())

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._began

    @property
    def has_deadline(self) -> bool:
        return self._longest < math.inf

    @property
    def remaining(self) -> float:
        """Seconds until the search must be stopped."""
        return self._charged_from + self._longest - perf_counter()

    @property
    def can_save_time(self) -> bool:
        """Whether time that is not used now is kept for later moves."""
        return self._share < math.inf and self._charged_from < math.inf

    def allows_next_depth(self, stable_depths: int) -> bool:
        """Time spent pondering counts here, since it was spent on this very position."""
        last_start = self._share * LAST_START[min(stable_depths, len(LAST_START) - 1)]
        return self.remaining > 0 and not (self.can_save_time and self.elapsed > last_start)
