"""The set-up book: what each pair of set-ups is worth, and the file that holds it.

Version 1, all little-endian: the 8 bytes `GYGESBOK`, the version and the number of tables as
uint16, the nodes searched for each pair as uint64, and the CRC-32 of everything else in the file
as uint32. Then a zlib stream of tables. Each is its rule set's name, padded with zeros to 16
bytes, and South's score as int16 for each of South's set-ups and each reply, both in rising order.
"""

from __future__ import annotations

import functools
import os
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from gyges_engine.engine.analysis import Line, Score
from gyges_engine.engine.binary_format import BinaryFormat
from gyges_engine.errors import FileError
from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import SETUPS, WIDTH

DEFAULT_FILE = Path(__file__).parent.parent / "data" / "setups.book"
VERSION = 1
MARGIN = 20
"""A set-up is played less often the further it is behind the best, and never at this many cp."""

_TABLE = struct.Struct(f"<16s{len(SETUPS) ** 2}h")
_FORMAT = BinaryFormat(
    "book", b"GYGESBOK", VERSION, struct.Struct("<8sHHQ"), 2 * len(Rules.ALL) * _TABLE.size
)
_NUMBERS = {setup: number for number, setup in enumerate(SETUPS)}

Setup = tuple[int, ...]


class Pair(NamedTuple):
    south: Setup
    north: Setup
    cp: int
    """For South, who then moves first."""


@dataclass(frozen=True)
class Table:
    """One rule set's scores, in the file's order."""

    scores: Sequence[int]

    def cp(self, south: Setup, north: Setup) -> int:
        return self.scores[_NUMBERS[south] * len(SETUPS) + _NUMBERS[north]]

    def replies(self, south: Setup) -> list[Pair]:
        """Each reply to a set-up, North's best first."""
        pairs = (Pair(south, north, self.cp(south, north)) for north in SETUPS)
        return sorted(pairs, key=lambda pair: pair.cp)

    def setups(self) -> list[Pair]:
        """Each of South's set-ups with the best reply to it, South's best first."""
        pairs = []
        for number, south in enumerate(SETUPS):
            row = self.scores[number * len(SETUPS) : (number + 1) * len(SETUPS)]
            pairs.append(Pair(south, SETUPS[row.index(min(row))], min(row)))
        return sorted(pairs, key=lambda pair: -pair.cp)


@dataclass(frozen=True)
class Book:
    nodes: int
    """How many were searched for each pair."""
    tables: Mapping[Rules, Table]

    def choose(self, position: Position, random: Random) -> Line | None:
        """One of the best set-ups for the side to move, or None off the book."""
        table = self.tables.get(position.rules)
        if table is None or not position.in_setup:
            return None
        as_south = position.turn is Side.SOUTH
        pairs = table.setups() if as_south else table.replies(tuple(position.cells[:WIDTH]))
        weights = [max(MARGIN - abs(pair.cp - pairs[0].cp), 0) for pair in pairs]
        south, north, cp = random.choices(pairs, weights)[0]
        if as_south:
            return Line(Score(cp=cp), (Move(setup=south), Move(setup=north)))
        return Line(Score(cp=-cp), (Move(setup=north),))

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
