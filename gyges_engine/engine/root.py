"""The moves at the root of a search, and one iteration over them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from gyges_engine.engine.proofs import Proofs, key
from gyges_engine.game import Game, Move
from gyges_engine.game.legality import query
from gyges_engine.game.position import Position, advance
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import DRAW, INFINITY, PROVEN, WIN

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Drawn, Result, Searcher

SHORT_WIN, SHORT_WIN_DEPTH = 7, 11
"""Wins of up to so many plies take a few million nodes to find, and hardly need more depth."""
ALWAYS_SHORTEST = 4
"""A shorter result than one of so many plies would take a goal move or a careless one."""


class Variation(NamedTuple):
    value: int
    """On the kernel's scale."""
    moves: tuple[Move, ...]

    @property
    def plies(self) -> int:
        """To the goal, if the value is proven; otherwise 0."""
        return WIN - abs(self.value) if abs(self.value) >= PROVEN else 0


class Root(Protocol):
    forced: bool
    """There is nothing to choose."""

    def iterate(
        self, searcher: Searcher, depth: int, previous: Sequence[Variation]
    ) -> tuple[list[Variation], bool]:
        """The best variations at this depth, best first, and whether the search got to its end."""


def seen_twice(game: Game) -> Drawn:
    counts = Counter(game.positions)
    return frozenset(key(position) for position, count in counts.items() if count > 1)


def _with_new_wins(previous: Sequence[Variation], found: Sequence[Variation]) -> list[Variation]:
    """Estimates from two depths cannot be ranked together, but a proven win holds at any depth."""
    best = {variation.moves[0]: variation for variation in previous}
    for win in found:
        if win.value >= PROVEN and win.value > best.setdefault(win.moves[0], win).value:
            best[win.moves[0]] = win
    return sorted(best.values(), key=lambda variation: -variation.value)[: len(previous)]


class PlayRoot:
    """A root after the set-up. The kernel searches the safe moves that have no proof yet."""

    def __init__(
        self,
        position: Position,
        drawn: Drawn,
        multipv: int,
        allowed: Sequence[Move] | None,
        proofs: Proofs,
    ) -> None:
        self._position, self._multipv, self._proofs = position, multipv, proofs
        self._cells, self._north, _ = asked = query(position)
        rules = api.rules
        safe = rules.safe_moves(*asked)
        self._settled: list[Variation] = []
        self._searched: list[int] | None = None
        """None stands for all the safe moves, which the kernel lists faster itself."""
        is_plain = allowed is None and multipv == 1 and not (drawn or proofs)
        if not (is_plain and safe) or rules.can_win(*asked):
            moves = position.legal_moves() if allowed is None else allowed
            safe = self._searched = self._sort_out(moves, set(safe), drawn)
        settled = self._settled[0].value if self._settled else -INFINITY
        self.forced = settled > DRAW or len(safe) + (settled == DRAW) <= 1
        self._wins = sum(variation.value >= PROVEN for variation in self._settled)
        self.is_settled = self._searched == [] or self._wins == multipv
        """Nothing is left for the kernel to search."""

    def _sort_out(self, moves: Sequence[Move], safe: set[int], drawn: Drawn) -> list[int]:
        """Settle what can be settled, and return the rest, one move for each resulting board."""
        searched, boards = [], set()
        for move in moves:
            after = advance(self._position, move)
            if after in boards:
                continue
            boards.add(after)
            if move.is_goal:
                self._settled.append(Variation(WIN - 1, (move,)))
            elif key(after) in drawn:
                self._settled.append(Variation(DRAW, (move,)))
            elif plies := self._proofs.plies(after):
                value = plies + 1 - WIN if plies % 2 else WIN - plies - 1
                self._settled.append(Variation(value, (move,)))
            elif move.code in safe:
                searched.append(move.code)
            else:
                self._settled.append(Variation(2 - WIN, (move,)))
        self._settled.sort(key=lambda variation: -variation.value)
        self._settled = list(map(self._along_its_proof, self._settled[: self._multipv]))
        return searched

    def _along_its_proof(self, variation: Variation) -> Variation:
        value, (move,) = variation
        rest = self._proofs.line(advance(self._position, move)) if variation.plies > 2 else ()
        return Variation(value, (move, *rest))

    def revised(self, earlier: Sequence[Variation]) -> list[Variation] | None:
        """An earlier root's best variations, with this one's proofs. None if one has fallen, so
        that a move which was not among them may now be."""
        searched = {advance(self._position, Move.from_code(code)) for code in self._searched or ()}
        kept = [each for each in earlier if advance(self._position, each.moves[0]) in searched]
        best = sorted(self._settled + kept, key=lambda variation: -variation.value)[: self._multipv]
        has_fallen = len(best) < len(earlier) or best[-1].value < earlier[-1].value
        return None if has_fallen and len(kept) < len(searched) else [*map(self._to_the_goal, best)]

    def iterate(
        self, searcher: Searcher, depth: int, previous: Sequence[Variation]
    ) -> tuple[list[Variation], bool]:
        found: list[Variation] = []
        finished = True
        left = None if self._searched is None else list(self._searched)
        while finished and len(found) + self._wins < self._multipv and left != []:
            expected = next((v for v in previous if left is None or v.moves[0].code in left), None)
            if left is not None and expected is not None:
                left.insert(0, left.pop(left.index(expected.moves[0].code)))
            value, pv, finished = self._aspire(searcher, depth, left or (), expected)
            if pv:
                found.append(Variation(value, tuple(map(Move.from_code, pv))))
                if left is not None:
                    left.remove(pv[0])
        if not finished and self._multipv > 1:
            return _with_new_wins(previous, list(map(self._to_the_goal, found))), False
        if not finished and not found:
            return list(previous), False
        best = sorted(found + self._settled, key=lambda variation: -variation.value)
        return [self._to_the_goal(variation) for variation in best[: self._multipv]], finished

    def _aspire(
        self, searcher: Searcher, depth: int, moves: Sequence[int], expected: Variation | None
    ) -> Result:
        """Search a narrow window round the last score, and widen it until the score is inside."""
        alpha, beta, width = -INFINITY, INFINITY, searcher.parameters.aspiration_window
        is_deep = depth >= searcher.parameters.aspiration_depth
        if expected is not None and is_deep and abs(expected.value) < PROVEN:
            alpha, beta = expected.value - width, expected.value + width
        promising = None
        while True:
            result = searcher.search(
                self._cells, self._north, depth, alpha, beta, moves=moves, may_stop=depth > 1
            )
            if not result.finished:
                return result if result.pv or not promising else promising._replace(finished=False)
            if alpha < result.score < beta:
                return result
            if abs(result.score) >= PROVEN:
                return self._shorten(searcher, depth, moves, result)
            width *= 2
            if result.score >= beta:
                beta, promising = min(result.score + width, INFINITY), result
            else:
                alpha = max(result.score - width, -INFINITY)

    def _shorten(
        self, searcher: Searcher, depth: int, moves: Sequence[int], proof: Result
    ) -> Result:
        """Climb to this depth once more, now that there is a proof.

        A first proof can be twenty plies too long, and nothing prunes a deep search for a better
        one. Shallow searches find the short wins, whose length then bounds the deeper trees.
        """
        passes = [(step, -INFINITY) for step in range(1, depth + 1)]
        if PROVEN <= proof.score < WIN - SHORT_WIN - 2:
            passes[:0] = [(step, WIN - SHORT_WIN - 1) for step, _ in passes[:SHORT_WIN_DEPTH]]
        for step, alpha in passes:
            first = proof.pv[:1] if moves else ()
            ordered = [*first, *(move for move in moves if move not in first)]
            result = searcher.search(self._cells, self._north, step, alpha, INFINITY, moves=ordered)
            if result.pv and abs(result.score) >= abs(proof.score):
                proof = result
            if not result.finished:
                return proof._replace(finished=False)
        return proof if proof.pv else result

    def _to_the_goal(self, variation: Variation) -> Variation:
        """The kernel's line stops where no move is safe. Add a last move, and the goal move."""
        value, moves = variation
        missing = variation.plies - len(moves)
        if missing <= 0:
            return variation
        position = self._position
        for move in moves:
            position = advance(position, move)
        # A line may end sooner than its score, which is a bound.
        if missing % 2 == 0 and not position.safe_moves() and (last := position.legal_moves()[:1]):
            moves, position = (*moves, last[0]), advance(position, last[0])
        goal = [move for move in position.legal_moves() if move.is_goal][:1]
        return Variation(value, (*moves, *goal)) if goal else variation
