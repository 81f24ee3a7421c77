"""One player's games, summed up: results, errors by kind, and results by set-up."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from gyges_engine.analysis.review import MoveReview
from gyges_engine.game import Move, Side
from gyges_engine.records import Record
from gyges_engine.records.record import DRAWN, UNFINISHED, WIN_FOR
from gyges_engine.records.tags import NAME_TAGS
from gyges_engine.records.verdict import Difficulty, Judgement


@dataclass
class Results:
    """Counts of games, from the player's side."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    unfinished: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses + self.unfinished

    @property
    def score(self) -> float | None:
        """The share of the points in finished games."""
        finished = self.games - self.unfinished
        return (self.wins + self.draws / 2) / finished if finished else None

    def add(self, result: str, side: Side) -> None:
        self.wins += result == WIN_FOR[side]
        self.draws += result == DRAWN
        self.losses += result == WIN_FOR[side.opponent]
        self.unfinished += result == UNFINISHED


@dataclass
class PlayerSummary:
    """A game that the player had both sides of counts once for each."""

    name: str
    total: Results = field(default_factory=Results)
    by_side: dict[Side, Results] = field(default_factory=lambda: {s: Results() for s in Side})
    by_setup: dict[tuple[Side, Move], Results] = field(default_factory=lambda: defaultdict(Results))
    moves: int = 0
    """How many moves were judged. A set-up is judged only if it is careless."""
    errors: Counter[Judgement] = field(default_factory=Counter)
    difficulties: Counter[Difficulty | None] = field(default_factory=Counter)
    """The same errors, by how hard they were to see."""

    def add(self, record: Record, reviews: Sequence[MoveReview]) -> None:
        for side in sides_of(self.name, record):
            self.total.add(record.result, side)
            self.by_side[side].add(record.result, side)
            for review in (review for review in reviews if review.position.turn is side):
                if review.position.in_setup:
                    self.by_setup[side, review.move].add(record.result, side)
                self.moves += review.judgement is not Judgement.SETUP
                if review.judgement.is_error:
                    self.errors[review.judgement] += 1
                    self.difficulties[review.difficulty] += 1

    def setups(self) -> list[tuple[Side, Move, Results]]:
        """South's and then North's, the most played first."""
        rows = [(side, setup, results) for (side, setup), results in self.by_setup.items()]
        return sorted(rows, key=lambda row: (row[0] is Side.NORTH, -row[2].games, str(row[1])))


def sides_of(name: str, record: Record) -> list[Side]:
    """The sides that a player had, whatever the letter case, spacing and Unicode form."""
    wanted = _plain(name)
    return [side for side, tag in NAME_TAGS.items() if _plain(record.tags.get(tag, "?")) == wanted]


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
