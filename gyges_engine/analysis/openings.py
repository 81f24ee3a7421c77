"""Preparing an opening: what the book thinks of each move, and how moves fared in one's games."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from gyges_engine.book.book import Book, BookMove, default_book
from gyges_engine.errors import IllegalMoveError
from gyges_engine.game import Move, Position, Side
from gyges_engine.records import Record
from gyges_engine.records.record import DRAWN, WIN_FOR

__all__ = ["BookMove", "Explorer", "MoveTally", "book_moves"]


def book_moves(position: Position, book: Book | None = None) -> list[BookMove]:
    """The moves that the book lists, the mover's best first. There is none off the book."""
    return (book or default_book()).moves(position)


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
