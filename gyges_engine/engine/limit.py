"""When a search ends."""

import sys
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from gyges_engine.errors import LimitError
from gyges_engine.limits import MAX_DEPTH


@dataclass(frozen=True, kw_only=True)
class Limit:
    """A search ends at the first limit that it reaches; with none, only when it is stopped.

    Times are in seconds, and one below zero counts as zero. There is always a move, however low
    the limit.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    """End on proving that a side wins within this many plies, or that neither does."""
    south_clock: float | None = None
    north_clock: float | None = None
    south_inc: float | None = None
    north_inc: float | None = None
    moves_to_go: int | None = None
    """Moves until the clocks are filled again."""

    def __post_init__(self) -> None:
        for name in ("time", "south_clock", "north_clock", "south_inc", "north_inc"):
            seconds = getattr(self, name)
            if seconds is not None and not (isinstance(seconds, Real) and _is_finite(seconds)):
                raise LimitError(f"{name} must be a number of seconds, not {seconds!r}")
        for name, most in (
            ("depth", MAX_DEPTH),
            ("mate", MAX_DEPTH),
            ("nodes", None),
            ("moves_to_go", None),
        ):
            if (value := getattr(self, name)) is not None:
                check_range(name, value, 1, most)


def _is_finite(number: Any) -> bool:
    """Unlike `math.isfinite`, this takes an integer of any size."""
    return bool(abs(number) <= sys.float_info.max)


def check_range(name: str, value: int, least: int, most: int | None = None) -> int:
    """Return `value`, or raise LimitError unless it is a whole number in the range."""
    if not isinstance(value, Integral) or value < least or (most is not None and value > most):
        wanted = f"at least {least}" if most is None else f"from {least:,} to {most:,}"
        raise LimitError(f"{name} must be a whole number, {wanted}, not {value!r}")
    return int(value)
