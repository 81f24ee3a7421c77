"""Simultaneous perturbation stochastic approximation (SPSA), as pure functions.

Each step nudges every value up or down at random, plays the nudged engine against its opposite for
a pair of games, and moves the values towards the winner.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from gyges_engine.validation import Finite

Values = Mapping[str, float]

USUAL_PAIRS, USUAL_GAIN = 5000, 0.06
_MOST_GAIN = 0.5
_DECAY = 6
"""The first gain is this many times the last."""


@dataclass(frozen=True)
class Parameter:
    name: str
    start: Finite
    low: Finite
    high: Finite
    step: Finite
    """The size of a nudge."""
    whole: bool
    """Whether the engine takes only whole numbers. The tuner keeps the fractions in any case."""

    def clamped(self, value: float) -> float:
        return max(self.low, min(value, self.high))

    def rounded(self, value: float) -> float:
        """The value as the engine gets it: whole, or to a thousandth of a step."""
        if self.whole:
            return round(self.clamped(value))
        return self.clamped(round(value, 3 - math.floor(math.log10(self.step))))

    def text(self, value: float) -> str:
        """The rounded value, with no exponent, which not every engine reads."""
        return format(Decimal(repr(self.rounded(value))), "f")


def usual_gain(pairs: int) -> float:
    """A shorter run takes longer strides. Chance alone then moves a value as far in any run."""
    return round(min(USUAL_GAIN * math.sqrt(USUAL_PAIRS / pairs), _MOST_GAIN), 4)


def gain_at(first: float, progress: float) -> float:
    """The share of a nudge that is kept for each game of lead, as `progress` goes from 0 to 1."""
    return first * math.pow(_DECAY, -progress)


def nudges(parameters: Sequence[Parameter], seed: int, pair: int) -> Values:
    chance = Random(f"{seed} nudges {pair}")
    return {each.name: each.step if chance.random() < 0.5 else -each.step for each in parameters}


def moved(parameters: Sequence[Parameter], values: Values, nudge: Values, share: float) -> Values:
    return {p.name: p.clamped(values[p.name] + share * nudge[p.name]) for p in parameters}
