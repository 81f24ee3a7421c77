"""Copying a proof out: one winning move for each attack, and every defence.

The prover knows no history. So a proof counts only once it has been followed through every defence
without meeting a position that the game has seen twice.
"""

from collections.abc import Callable, Iterable

from gyges_engine.game import Move, Position
from gyges_engine.game.position import advance
from gyges_engine.kernel import api
from gyges_engine.prover.lines import OnEntry, safe_children
from gyges_engine.prover.proofs import Entry, Proofs, key

WinningMoves = Callable[[Position, int], Iterable[tuple[Move, int]]]
"""Moves that win within so many plies if there is no history, each with its own plies. The next is
asked for only if a repetition spoils the one before."""


class Extraction:
    """It adds entries to `proofs`, and tells `on_entry` of each."""

    def __init__(
        self, proofs: Proofs, winning_moves: WinningMoves, on_entry: OnEntry | None = None
    ) -> None:
        self._proofs, self._winning_moves, self._on_entry = proofs, winning_moves, on_entry
        self._spoilt: dict[Position, int] = {}
        """Where no way round a repetition was found, within so many plies."""

    def extract(self, position: Position, plies: int) -> bool:
        """Copy the proof of a result that holds without history. False if repetitions spoil it."""
        if self._proofs.lookup(position, plies):
            return True
        if self._spoilt.get(position, 0) >= plies:
            return False
        entry = self._attack(position, plies) if plies % 2 else self._defences(position, plies)
        if entry is None:
            self._spoilt[position] = plies
            return False
        self._proofs.add(position, entry)
        if self._on_entry is not None:
            self._on_entry(position, entry)
        return True

    def _attack(self, position: Position, plies: int) -> Entry | None:
        for move, within in self._winning_moves(position, plies):
            after = advance(position, move)
            if key(after) not in self._proofs.drawn and self.extract(after, within - 1):
                return Entry(self._proofs.plies(after) + 1, move)
        return None

    def _defences(self, position: Position, plies: int) -> Entry | None:
        defences = safe_children(position) if plies > 2 else {}
        if self._can_repeat(position, defences):
            return None
        if not all(self.extract(after, plies - 1) for after in defences):
            return None
        if not defences:
            return Entry(2, None)
        longest = max(defences, key=self._proofs.plies)
        return Entry(self._proofs.plies(longest) + 1, defences[longest])

    def _can_repeat(self, position: Position, defences: Iterable[Position]) -> bool:
        """A careless move draws too, since a repetition ends the game before the goal move."""
        drawn = self._proofs.drawn
        if any(api.rules.can_win(*board, position.rules.flags) for board in drawn):
            defences = (advance(position, move) for move in position.legal_moves())
        return bool(drawn) and any(key(after) in drawn for after in defences)
