"""What an analysis wants to know from the prover, given its lines so far."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gyges_engine.game import Move, Position
from gyges_engine.game.position import advance
from gyges_engine.game.score import ALWAYS_SHORTEST, Line
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.prover.lines import OnEntry
from gyges_engine.prover.proofs import Proofs, key
from gyges_engine.prover.prover import Prover
from gyges_engine.prover.query import Query

LOPSIDED_CP = 150
"""The prover is asked about a line with at least this lead, an expected result of about 86%."""
FIRST_TURN = 20_000
"""The nodes that a new question gets. Each later turn has half as many as it has had in all."""
_UNLIKELY = 4
"""The side that is behind gets this many times fewer nodes to find a mate."""


class Question(NamedTuple):
    """Does the attacker score within so many plies? He is the mover if that number is odd."""

    position: Position
    plies: int


class Questions:
    """The questions of one analysis. The open ones come with weights: what a node counts for."""

    def __init__(self, root: Position, allowed: Sequence[Move] | None, proofs: Proofs) -> None:
        self._root, self._proofs = root, proofs
        self._allowed = (
            None if allowed is None else sorted({*allowed} & {*root.safe_moves()}, key=str)
        )
        self._refuted: Counter[tuple[Position, int]] = Counter()
        self._spent: Counter[Question] = Counter()

    @property
    def nodes(self) -> int:
        return self._spent.total()

    def take_turn(self, prover: Prover, weights: Mapping[Question, int], on_entry: OnEntry) -> bool:
        """Work on the question that has had the least. Returns whether it was proven."""
        question = min(weights, key=lambda each: self._spent[each] * weights[each])
        turn = max(self._spent[question] // 2, FIRST_TURN)
        answer = Query(prover, self._proofs, turn, on_entry).answer(*question)
        self._spent[question] += max(prover.nodes, 1)
        if answer is False:
            self._refuted[question.position, question.plies % 2] = question.plies
        return bool(answer)

    def about_lines(self, lines: Sequence[Line]) -> dict[Question, int]:
        """One for each line that is lopsided, or proven but perhaps longer than need be."""
        asked = ((self._about(line, rank), rank + 1) for rank, line in enumerate(lines))
        return {question: weight for question, weight in asked if question}

    def about_mate(self, best: Line, plies: int) -> dict[Question, int]:
        """Those that settle whether either side wins within so many plies."""
        win, loss = _at_most(plies, wins=True), _at_most(plies, wins=False)
        if self._allowed is None:
            wins, losses = [Question(self._root, win)], [Question(self._root, loss)]
        else:  # The moves all lose only if the best does.
            wins = [self._after(move, win) for move in self._allowed]
            losses = [self._after(best.pv[0], loss)]
        likely, unlikely = (wins, losses) if best.score.win_chance >= 0.5 else (losses, wins)
        weights = dict.fromkeys(likely, 1)
        if not best.score.win:
            weights |= dict.fromkeys(unlikely, _UNLIKELY)
        return {each: weight for each, weight in weights.items() if self._is_open(each)}

    def is_shortest(self, line: Line, rank: int) -> bool:
        plies = abs(line.score.win or 0)
        if plies > ALWAYS_SHORTEST and self._shortest_known(line, rank) < plies:
            return False  # The line stays on show until the search replaces it.
        return 0 < plies <= MAX_DEPTH and self._about(line, rank) is None

    def _shortest_known(self, line: Line, rank: int) -> int:
        after = self._proofs.plies(advance(self._root, line.pv[0])) or MAX_DEPTH
        at_root = self._proofs.plies(self._root) if rank == 0 and self._allowed is None else 0
        return min(after + 1, at_root or MAX_DEPTH)

    def _about(self, line: Line, rank: int) -> Question | None:
        """A result that only the search has proven is proven again, so that it is kept whole."""
        cp, proven = line.score.cp, abs(line.score.win or 0)
        if proven <= ALWAYS_SHORTEST if cp is None else abs(cp) < LOPSIDED_CP:
            return None
        plies = _at_most(proven or MAX_DEPTH, wins=line.score.win_chance > 0.5)
        lengths = (plies, plies - 2) if proven else (plies,)
        questions = [self._after(line.pv[0], length) for length in lengths]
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
        if position != self._root and key(position) in self._proofs.drawn:
            return False
        # With one ply left nobody scores, since only safe moves are asked about.
        return plies > max(self._refuted[position, plies % 2], 1)


def _at_most(plies: int, *, wins: bool) -> int:
    """A win of the root's mover has an odd number of plies, and a loss an even one."""
    plies = min(plies, MAX_DEPTH)
    return plies - (plies % 2 != wins)
