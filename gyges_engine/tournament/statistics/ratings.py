"""One rating for each engine, fitted to all the pairings of a tournament."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from gyges_engine.errors import quoted
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.statistics.estimates import Counts, Interval

_LARGEST_ANCHOR = 100_000


class Anchor(NamedTuple):
    """The engine whose rating is given, and from which the others are measured."""

    name: str
    elo: float

    @classmethod
    def parse(cls, text: str) -> "Anchor":
        name, _, elo = text.rpartition("=")
        with suppress(ValueError):
            if name.strip() and abs(float(elo)) <= _LARGEST_ANCHOR:
                return cls(name.strip(), float(elo))
        raise MatchError(f"--anchor takes NAME=ELO, such as old=2000, not {quoted(text)}")


class Rating(NamedTuple):
    group: int | None = None
    """From 1. Ratings can be compared only within a group, which pairs of games connect."""
    elo: Interval | None = None
    """None if there is an anchor, and it is in another group."""
    in_origin: bool = False
    """Whether the engine is the anchor, or one of those whose ratings average 0."""


def fit_ratings(
    pairings: Mapping[tuple[str, str], Counts], anchor: Anchor | None = None
) -> dict[str, Rating]:
    """The Elo ratings under which each engine's expected score is its actual one.

    Each pairing has the counts of its first engine. An engine with no pair of games is left out.
    """
    played = {names: counts for names, counts in pairings.items() if any(counts)}
    if not played:
        return {}
    # Imported here, so that a match does not wait for NumPy before its first game.
    from gyges_engine.tournament.statistics.rating_model import RatingModel

    model, ratings = RatingModel(played), {}
    for number, group in enumerate(model.groups(), 1):
        origin, offset = ([anchor.name], anchor.elo) if anchor else (model.core(group), 0.0)
        for name in group:
            elo = model.distance(name, origin, offset) if origin[0] in group else None
            ratings[name] = Rating(number, elo, name in origin)
    return ratings
