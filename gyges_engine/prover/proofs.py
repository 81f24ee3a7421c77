"""Proofs that have been copied out of the prover's table, which may lose any entry.

The plies fall with every move of a proof, so it repeats no position. Only a position that the game
has already seen twice can spoil it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.kernel import api

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Drawn

MOST_ENTRIES = 100_000
"""About 25 MB. Past that, they are dropped at the first search whose root has no entry."""


class Entry(NamedTuple):
    """What is proven of one position."""

    plies: int
    """The winner scores within so many. He is the mover if that is odd."""
    move: Move | None
    """The winning move, or the defence that lasted longest; None if there is no defence."""


def key(position: Position) -> tuple[bytes, bool]:
    """A position as the kernel takes it: its cells, and whether North is to move."""
    return position.cells, position.turn is Side.NORTH


def seen_twice(game: Game) -> Drawn:
    """The positions that would draw the game if they came again."""
    counts = Counter(game.positions)
    return frozenset(key(position) for position, count in counts.items() if count > 1)


class Proofs:
    """Whole proofs, which can be played out against any defence.

    The position after an entry's winning move, or after any defence, has an entry with fewer plies
    and is not in `drawn`.
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[bytes, bool], Entry] = {}
        self._rules: Rules | None = None
        self.drawn: Drawn = frozenset()

    def __len__(self) -> int:
        return len(self._entries)

    def begin(self, root: Position, drawn: Drawn = frozenset()) -> None:
        """Drop the entries that may not hold in this game."""
        if root.rules != self._rules or (len(self) > MOST_ENTRIES and not self.plies(root)):
            self._entries = {}
        for board in drawn - self.drawn if self._entries else ():
            if api.rules.can_win(*board, root.rules.flags):
                self._entries = {}  # Any careless defence might lead there, and now draw.
            elif repeated := self._entries.get(board):
                # Only a longer proof can pass through it, so the one being played out stays.
                entries = self._entries.items()
                self._entries = {at: each for at, each in entries if each.plies <= repeated.plies}
        self._rules, self.drawn = root.rules, drawn

    def plies(self, position: Position) -> int:
        """The plies of its entry, or 0 if it has none."""
        entry = self._entries.get(key(position))
        return entry.plies if entry else 0

    def lookup(self, position: Position, plies: int) -> Entry | None:
        """Its entry, if that has at most so many plies."""
        return self._entries[key(position)] if 0 < self.plies(position) <= plies else None

    def add(self, position: Position, entry: Entry) -> None:
        if not self.lookup(position, entry.plies):
            self._entries[key(position)] = entry

    def attacks(self) -> Iterator[tuple[bytes, Move, int]]:
        """The cells, the move and the plies of each entry whose mover wins."""
        for (cells, _), (plies, move) in self._entries.items():
            if move and plies % 2:
                yield cells, move, plies
