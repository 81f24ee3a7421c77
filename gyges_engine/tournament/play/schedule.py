"""Which games a match still lacks.

In each round, every pairing plays one opening from both sides. So within a match a game is known by
its round and its two seats, whatever is added later. Its number is only a label.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

from gyges_engine.tournament.config.openings import Openings
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.play.finished_game import FinishedGame


@dataclass(frozen=True)
class Fixture:
    """A game that is yet to be played. It holds all that a worker needs to know."""

    settings: Settings
    number: int
    south: int
    north: int
    opening: str
    round: int = 1
    options: tuple[Mapping[str, str], ...] = ()
    """For each engine, options that are set before this game, without a restart."""


class Played:
    """Which games a log holds."""

    def __init__(self) -> None:
        self.rounds = 0
        """The last round that has a game."""
        self._rounds_of: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        self._pairs: set[int] = set()
        self._awaited: dict[tuple[int, int, int], int] = {}
        """By round, South and North: the numbers of the unplayed games of half-played pairs."""

    def add(self, game: FinishedGame) -> None:
        """Raises ValueError for a game that is doubled or misnumbered."""
        rounds = self._rounds_of[game.south, game.north]
        awaited = self._awaited.pop((game.round, game.south, game.north), None)
        if game.round in rounds or (awaited is None and game.pair in self._pairs):
            raise ValueError(f"game {game.number} is there twice")
        if awaited is None:
            partner = game.number + (1 if game.number % 2 else -1)
            self._awaited[game.round, game.north, game.south] = partner
        elif awaited != game.number:
            twice = (awaited + 1) // 2 == game.pair
            raise ValueError(f"game {game.number} is {'there twice' if twice else 'misnumbered'}")
        rounds.add(game.round)
        self._pairs.add(game.pair)
        self.rounds = max(self.rounds, game.round)

    def missing(self, settings: Settings, openings: Openings) -> Iterator[Fixture]:
        """Round after round. A new pair takes the lowest two numbers that are free."""
        pairings = settings.active_pairings
        free = (n for pair in count(1) if pair not in self._pairs for n in (2 * pair - 1, 2 * pair))
        for round_ in count(1) if settings.games is None else range(1, settings.games // 2 + 1):
            opening = ""
            for south, north in (seats for a, b in pairings for seats in ((a, b), (b, a))):
                if round_ not in self._rounds_of[south, north]:
                    opening = opening or openings.for_round(round_ - 1)
                    number = self._awaited.get((round_, south, north)) or next(free)
                    yield Fixture(settings, number, south, north, opening, round_)
