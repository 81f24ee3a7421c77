"""Preparing an opening: what the book thinks of each set-up, and how moves fared in one's games."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from gyges_engine.book.proven_openings import ProvenOpening
from gyges_engine.book.setup_book import Book, shipped_book
from gyges_engine.errors import IllegalMoveError
from gyges_engine.game import Move, Position, Side
from gyges_engine.records import Record
from gyges_engine.records.record import DRAWN, WIN_FOR


class BookMove(NamedTuple):
    """A set-up, valued by the best play after it."""

    move: Move
    rank: int
    """From 1 for the mover's best. Set-ups that are worth the same share a rank."""
    of: int
    cp: int
    """The estimate for South, even where there is a proof."""
    proven: ProvenOpening | None
    south_chance: float


def book_moves(position: Position, book: Book | None = None) -> list[BookMove]:
    """Each set-up of the side to move, its best first. There is none off the book."""
    ranking = (book or shipped_book()).ranking(position.rules) if position.in_setup else None
    pairs = ranking.choices(position) if ranking else []
    worths = [pair.worth for pair in pairs]
    return [
        BookMove(
            Move(setup=pair.south if position.turn is Side.SOUTH else pair.north),
            worths.index(pair.worth) + 1,
            len(pairs),
            pair.cp,
            pair.proven,
            pair.south_chance,
        )
        for pair in pairs
    ]


class MoveTally(NamedTuple):
    """How the games with one move ended. `games` counts the unfinished ones too."""

    move: Move
    games: int
    south_wins: int
    draws: int
    north_wins: int


class Explorer:
    """The main lines of some games, by position, so that transpositions count."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._played: dict[tuple[bytes, Side], list[tuple[Move, str]]] = defaultdict(list)
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        """A game that plays one move twice in one position counts once."""
        for position, move in dict.fromkeys(zip(record.positions, record.moves, strict=False)):
            self._played[position.cells, position.turn].append((move, record.result))

    def moves(self, position: Position) -> list[MoveTally]:
        """The most played first. Games under other rules count where their move is legal here."""
        results: dict[Move, Counter[str]] = defaultdict(Counter)
        for move, result in self._played.get((position.cells, position.turn), ()):
            results[move][result] += 1
        outcomes = WIN_FOR[Side.SOUTH], DRAWN, WIN_FOR[Side.NORTH]
        tallies = (
            MoveTally(move, counts.total(), *(counts[outcome] for outcome in outcomes))
            for move, counts in results.items()
            if _is_legal(position, move)
        )
        return sorted(tallies, key=lambda tally: (-tally.games, str(tally.move)))


def _is_legal(position: Position, move: Move) -> bool:
    try:
        position.parse_move(move)
    except IllegalMoveError:
        return False
    return True
