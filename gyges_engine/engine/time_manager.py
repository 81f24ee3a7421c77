"""How long to think."""

import math
from time import perf_counter

from gyges_engine.engine.limit import Limit
from gyges_engine.game import Side
from gyges_engine.kernel.api.parameters import Parameters, new_parameters


class TimeManager:
    """The time allowed for one move. It is charged from `start`, which pondering puts off."""

    def __init__(
        self, limit: Limit, side: Side, overhead: float, parameters: Parameters | None = None
    ) -> None:
        self._parameters = given = parameters or new_parameters()
        self._began = perf_counter()
        self._charged_from = math.inf
        self.longest = math.inf if limit.time is None else max(limit.time, 0)
        """The seconds after which the search is stopped."""
        self._share = math.inf
        left, increment = (
            (limit.south_clock, limit.south_inc)
            if side is Side.SOUTH
            else (limit.north_clock, limit.north_inc)
        )
        if left is not None:
            left = max(left - overhead, 0)
            moves = min(limit.moves_to_go or given.horizon, given.horizon)
            gained = max((increment or 0) - overhead, 0)
            self._share = left / moves + given.increment_share / 100 * gained
            self.longest = min(
                self.longest,
                given.longest_move / 100 * self._share,
                given.most_of_the_clock / 100 * left,
            )

    def start(self) -> None:
        self._charged_from = min(self._charged_from, perf_counter())

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._began

    @property
    def has_deadline(self) -> bool:
        return self.longest < math.inf

    @property
    def remaining(self) -> float:
        """Seconds until the search must be stopped."""
        return self._charged_from + self.longest - perf_counter()

    @property
    def can_save_time(self) -> bool:
        """Whether time that is not used now is kept for later moves."""
        return self._share < math.inf and self._charged_from < math.inf

    def allows_next_depth(self, stable_depths: int) -> bool:
        """Time spent pondering counts here, since it was spent on this very position."""
        given = self._parameters
        shares = given.last_start_0, given.last_start_1, given.last_start_2, given.last_start_3
        last_start = self._share * shares[min(stable_depths, len(shares) - 1)] / 100
        return self.remaining > 0 and not (self.can_save_time and self.elapsed > last_start)
