"""What an analysis wants to know from the prover, given its lines so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.engine.proofs import Proofs, key
from gyges_engine.engine.root import ALWAYS_SHORTEST, Variation
from gyges_engine.game import Move, Position
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_DEPTH

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Drawn

LOPSIDED_CP = 150
"""An expected result of about 86%."""
_UNLIKELY = 4
"""The side that is behind gets this many times fewer nodes to find a mate."""


class Question(NamedTuple):
    """Does the attacker score within so many plies? He is the mover if that number is odd."""

    position: Position
    plies: int


Handicaps = dict[Question, int]
"""Open questions, each with what a node that is spent on it counts for."""


class Questions:
    def __init__(
        self, root: Position, allowed: Sequence[Move] | None, drawn: Drawn, proofs: Proofs
    ) -> None:
        self._root, self._drawn, self._proofs = root, drawn, proofs
        self._allowed = (
            None if allowed is None else sorted({*allowed} & {*root.safe_moves()}, key=str)
        )
        self._refuted: Counter[tuple[Position, int]] = Counter()

    def refute(self, question: Question) -> None:
        self._refuted[question.position, question.plies % 2] = question.plies

    def about_lines(self, best: Sequence[Variation]) -> Handicaps:
        """One for each line that is lopsided, or proven but perhaps longer than need be."""
        asked = ((self._about(line, rank), rank + 1) for rank, line in enumerate(best))
        return {question: handicap for question, handicap in asked if question}

    def about_mate(self, best: Variation, plies: int) -> Handicaps:
        """Those that settle whether either side wins within so many plies."""
        win, loss = _at_most(plies, wins=True), _at_most(plies, wins=False)
        if self._allowed is None:
            wins, losses = [Question(self._root, win)], [Question(self._root, loss)]
        else:  # The moves all lose only if the best does.
            wins = [self._after(move, win) for move in self._allowed]
            losses = [self._after(best.moves[0], loss)]
        likely, unlikely = (wins, losses) if best.value >= 0 else (losses, wins)
        handicaps = dict.fromkeys(likely, 1)
        if not best.plies:
            handicaps |= dict.fromkeys(unlikely, _UNLIKELY)
        return {each: handicap for each, handicap in handicaps.items() if self._is_open(each)}

    def is_shortest(self, line: Variation, rank: int) -> bool:
        if line.plies > ALWAYS_SHORTEST and self._is_outdone(line, rank):
            return False
        return 0 < line.plies <= MAX_DEPTH and self._about(line, rank) is None

    def _is_outdone(self, line: Variation, rank: int) -> bool:
        """A line stays on show until the search replaces it, though a shorter proof is known."""
        after = self._proofs.plies(advance(self._root, line.moves[0])) or MAX_DEPTH
        at_root = self._proofs.plies(self._root) if rank == 0 and self._allowed is None else 0
        return min(after + 1, at_root or MAX_DEPTH) < line.plies

    def _about(self, line: Variation, rank: int) -> Question | None:
        """A result that only the search has proven is proven again, so that it is kept whole."""
        if abs(line.value) < LOPSIDED_CP or 0 < line.plies <= ALWAYS_SHORTEST:
            return None
        plies = _at_most(line.plies or MAX_DEPTH, wins=line.value > 0)
        lengths = (plies, plies - 2) if line.plies else (plies,)
        questions = [self._after(line.moves[0], length) for length in lengths]
        if rank == 0 and self._allowed is None:
            # At the root the prover chooses among all moves. The line's own distance comes last.
            questions = [Question(self._root, length) for length in lengths] + questions[1:]
        return next(filter(self._is_open, questions), None)

    def _after(self, move: Move, plies: int) -> Question:
        return Question(advance(self._root, move), plies - 1)

    def _is_open(self, question: Question) -> bool:
        position, plies = question
        known = self._proofs.plies(position)
        if known and (known <= plies or known % 2 != plies % 2):
            return False
        if position != self._root and key(position) in self._drawn:
            return False
        # With one ply left nobody scores, since only safe moves are asked about.
        return plies > max(self._refuted[position, plies % 2], 1)


def _at_most(plies: int, *, wins: bool) -> int:
    """A win of the root's mover has an odd number, and a loss an even one."""
    plies = min(plies, MAX_DEPTH)
    return plies - (plies % 2 != wins)
