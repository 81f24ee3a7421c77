"""The set-up book: what each pair of set-ups is worth, and the file that holds it.

Version 1, all little-endian: the 8 bytes `GYGESBOK`, the version and the number of tables as
uint16, the nodes searched for each pair as uint64, and the CRC-32 of everything else in the file
as uint32. Then a zlib stream of tables. Each is its rule set's name, padded with zeros to 16
bytes, and South's score as int16 for each of South's set-ups and each reply, both in rising order.

The file holds only estimates. What is proven comes from `proven_openings`, whatever the file says.
"""

from __future__ import annotations

import functools
import os
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import NamedTuple

from gyges_engine.binary_format import BinaryFormat
from gyges_engine.book.proven_openings import ProvenOpening, Setup, proven_pairs
from gyges_engine.errors import FileError
from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import SETUPS, WIDTH
from gyges_engine.game.score import Line, Score

__all__ = ["DEFAULT_FILE", "Book", "Pair", "Ranking", "Setup", "Table", "shipped_book"]

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "setups.book"
VERSION = 1
MARGIN = 20
"""A set-up is played less often the further it is behind the best, and never at this many cp."""

_TABLE = struct.Struct(f"<16s{len(SETUPS) ** 2}h")
_FORMAT = BinaryFormat(
    "book", b"GYGESBOK", VERSION, struct.Struct("<8sHHQ"), 2 * len(Rules.ALL) * _TABLE.size
)
_NUMBERS = {setup: number for number, setup in enumerate(SETUPS)}
_WORTH = attrgetter("worth")


class Pair(NamedTuple):
    south: Setup
    north: Setup
    cp: int
    """The estimate for South, who then moves first."""
    proven: ProvenOpening | None = None

    @property
    def south_chance(self) -> float:
        return float(self.worth[0] > 0) if self.proven else Score(cp=self.cp).win_chance

    @property
    def worth(self) -> tuple[int, int]:
        """For South, to compare by. No estimate is as good as a win or as bad as a loss."""
        if self.proven is None:
            return 0, self.cp
        plies = self.proven.plies
        return (1, -plies) if self.proven.winner is Side.SOUTH else (-1, plies)


@dataclass(frozen=True)
class Table:
    """One rule set's estimates, in the file's order."""

    scores: Sequence[int]

    def cp(self, south: Setup, north: Setup) -> int:
        return self.scores[_NUMBERS[south] * len(SETUPS) + _NUMBERS[north]]

    def row(self, south: Setup) -> Sequence[int]:
        first = _NUMBERS[south] * len(SETUPS)
        return self.scores[first : first + len(SETUPS)]


class Ranking:
    """A table's pairs, with what is proven of them under its rules."""

    def __init__(self, table: Table, rules: Rules) -> None:
        self._table, self._proven = table, proven_pairs(rules)

    def pair(self, south: Setup, north: Setup) -> Pair:
        return Pair(south, north, self._table.cp(south, north), self._proven.get((south, north)))

    def pairs(self) -> list[Pair]:
        return [self.pair(south, north) for south in SETUPS for north in SETUPS]

    def replies(self, south: Setup) -> list[Pair]:
        """Each reply to a set-up, North's best first."""
        return sorted((self.pair(south, north) for north in SETUPS), key=_WORTH)

    def setups(self) -> list[Pair]:
        """Each of South's set-ups with the best reply to it, South's best first."""
        return sorted(map(self._best_reply, SETUPS), key=_WORTH, reverse=True)

    def choices(self, position: Position) -> list[Pair]:
        """A pair for each set-up of the side to move, its best first."""
        if position.turn is Side.SOUTH:
            return self.setups()
        return self.replies(tuple(position.cells[:WIDTH]))

    def _best_reply(self, south: Setup) -> Pair:
        """As `replies(south)[0]`, but most rows have no proof, and need no pairs made."""
        if any(south == proven for proven, _ in self._proven):
            return self.replies(south)[0]
        row = self._table.row(south)
        return Pair(south, SETUPS[row.index(min(row))], min(row))


@dataclass(frozen=True)
class Book:
    nodes: int
    """How many were searched for each pair."""
    tables: Mapping[Rules, Table]

    def ranking(self, rules: Rules) -> Ranking | None:
        return Ranking(self.tables[rules], rules) if rules in self.tables else None

    def choose(self, position: Position, random: Random) -> Line | None:
        """One of the best set-ups for the side to move, or None off the book."""
        ranking = self.ranking(position.rules)
        if ranking is None or not position.in_setup:
            return None
        pairs = ranking.choices(position)
        (result, best), worths = pairs[0].worth, map(_WORTH, pairs)
        margin = 1 if result else MARGIN  # Of proven results, only the best distance is played.
        weights = [max(margin - abs(each - best), 0) * (kind == result) for kind, each in worths]
        south, north, cp, proven = random.choices(pairs, weights)[0]
        as_south = position.turn is Side.SOUTH
        moves = (Move(setup=south), Move(setup=north))[not as_south :]
        if proven is None:
            return Line(Score(cp=cp if as_south else -cp), moves)
        plies = proven.plies + len(moves)
        score = Score(win=plies if proven.winner is position.turn else -plies)
        return Line(score, (*moves, proven.move) if proven.move else moves)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Book:
        return _FORMAT.load(path, cls.from_bytes)

    @classmethod
    def from_bytes(cls, content: bytes) -> Book:
        _, (count, nodes), raw = _FORMAT.unpack(content)
        if len(raw) != count * _TABLE.size:
            raise FileError("its tables do not fit their number")
        tables = {
            Rules.parse(fields[0].rstrip(b"\0").decode("ascii", "replace")): Table(fields[1:])
            for fields in _TABLE.iter_unpack(raw)
        }
        return cls(nodes, tables)

    def to_bytes(self) -> bytes:
        tables = (_TABLE.pack(r.name.encode("ascii"), *t.scores) for r, t in self.tables.items())
        return _FORMAT.pack(len(self.tables), self.nodes, data=b"".join(tables))


@functools.cache
def shipped_book() -> Book:
    return Book.load(DEFAULT_FILE)
