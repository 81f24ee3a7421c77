"""Who plays game N, and from where. A resumed match works this out again from its settings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from gyges_engine.tournament.config.openings import Openings
from gyges_engine.tournament.config.settings import Settings


@dataclass(frozen=True)
class Fixture:
    """A game that is yet to be played. It holds all that a worker needs to know."""

    settings: Settings
    number: int
    south: int
    north: int
    opening: str


def schedule(settings: Settings, openings: Openings) -> Iterator[Fixture]:
    """Round after round, in each of which every pairing plays one opening from both sides."""
    pairings = settings.pairings
    games = (
        (south, north, openings.for_round(round_number))
        for round_number in count()
        for first, second in pairings
        for south, north in ((first, second), (second, first))
    )
    for number, game in enumerate(islice(games, settings.total_games), 1):
        yield Fixture(settings, number, *game)
