"""One rating for each engine, fitted to all the pairings of a tournament."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from gyges_engine.tournament.statistics.estimates import Estimate
from gyges_engine.tournament.statistics.intervals import Interval
from gyges_engine.tournament.statistics.pairs import Counts

__all__ = ["Anchor", "fit_ratings", "rating_intervals"]

Pairings = Mapping[tuple[str, str], Counts]
"""The pentanomial counts of the first engine of each two against the second."""


class Anchor(NamedTuple):
    """The engine whose rating is given, and from which the others are measured."""

    name: str
    elo: float


def fit_ratings(pairings: Pairings) -> dict[str, Estimate]:
    """The logistic Elo ratings under which each engine's expected score is its actual one.

    The best engine comes first. Ratings average 0, and each margin is for the distance from that
    average. Groups that no games connect each average 0. An engine with no pair is left out.
    """
    return {name: Estimate(*rating[:2]) for name, rating in rating_intervals(pairings).items()}


def rating_intervals(pairings: Pairings, anchor: Anchor | None = None) -> dict[str, Interval]:
    """As `fit_ratings`, with both ends. With two engines, they are half of the pairing's.

    An `anchor` takes the place of the average. Engines that no games connect to it are left out.
    """
    played = {names: counts for names, counts in pairings.items() if any(counts)}
    if not played:
        return {}
    # Imported here, so that a match does not wait for NumPy before its first game.
    from gyges_engine.tournament.statistics.rating_model import RatingModel

    model = RatingModel(played)
    if anchor is None:
        rated = {name: model.distance(name, model.group(name)) for name in model.names}
    else:
        group = model.group(anchor.name) if anchor.name in model.names else []
        rated = {name: _shifted(model.distance(name, [anchor.name]), anchor.elo) for name in group}
    return dict(sorted(rated.items(), key=lambda item: -round(item[1].value, 6)))


def _shifted(rating: Interval, elo: float) -> Interval:
    low, high = (None if end is None else end + elo for end in (rating.low, rating.high))
    return Interval(rating.value + elo, rating.margin, low, high)
