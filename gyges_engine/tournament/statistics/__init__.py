"""What a match says about two engines: Elo, likelihood of superiority, and a sequential test.

Games are played in pairs from one opening with sides swapped, so the two games of a pair are not
independent, and the pair is the unit. Every function takes the five *pentanomial* counts of pairs
in which the first engine scored 0, ½, 1, 1½ and 2 points. Every result is finite.
"""

from gyges_engine.tournament.statistics.estimates import (
    ELO_PER_LOGIT,
    Z_95,
    Estimate,
    elo,
    los,
    normalized_elo,
)
from gyges_engine.tournament.statistics.intervals import (
    Interval,
    elo_interval,
    normalized_elo_interval,
)
from gyges_engine.tournament.statistics.pairs import PAIR_SCORES, Counts, pentanomial, summarize
from gyges_engine.tournament.statistics.sprt import Sprt

__all__ = [
    "ELO_PER_LOGIT",
    "PAIR_SCORES",
    "Z_95",
    "Counts",
    "Estimate",
    "Interval",
    "Sprt",
    "elo",
    "elo_interval",
    "los",
    "normalized_elo",
    "normalized_elo_interval",
    "pentanomial",
    "summarize",
]
