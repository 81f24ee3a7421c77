"""The proven results in the search's table, by position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gyges_engine.game import Move, Position
from gyges_engine.prover.proofs import Entry, key

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory


class TableProofs:
    """They hold for the rules and the repetitions of the search that has this root."""

    def __init__(self, memory: Memory, root: Position) -> None:
        self._memory, self._root_turn = memory, root.turn

    def lookup(self, position: Position, plies: int) -> Entry | None:
        """Its entry, if that has the same winner as `plies`, and at most so many."""
        found, code = self._memory.probe_proof(*key(position), position.turn is self._root_turn)
        if not 0 < found <= plies or found % 2 != plies % 2:
            return None
        return Entry(found, Move.from_code(code) if code else None)

    def store(self, position: Position, entry: Entry) -> None:
        if entry.move:
            as_root = position.turn is self._root_turn
            self._memory.store_proof(*key(position), as_root, entry.plies, entry.move.code)
