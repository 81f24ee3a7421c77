"""The moves at the root of a search, and one iteration over them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

from gyges_engine.engine.openings import proven_opening
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.engine.steps import Pausing, PausingSearcher
from gyges_engine.engine.table_proofs import TableProofs
from gyges_engine.game import Move
from gyges_engine.game.board import canonical, mirrored
from gyges_engine.game.legality import query
from gyges_engine.game.position import Position, advance
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import INFINITY, PROVEN, WIN
from gyges_engine.prover.lines import LineFinder, MainLine, goal_moves, last_moves, safe_children
from gyges_engine.prover.proofs import Entry, Proofs, key, seen_twice

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Result

SHORT_WIN, SHORT_WIN_DEPTH = 7, 11
"""Wins of up to so many plies take a few million nodes to find, and hardly need more depth."""
_MOST_LOOKUPS = 2000
"""Mending a line must not delay `stop`, so it ends where so many lookups have led."""


class Variation(NamedTuple):
    value: int
    """On the kernel's scale."""
    moves: tuple[Move, ...]

    @classmethod
    def proven(cls, plies: int, moves: tuple[Move, ...]) -> Variation:
        """A win for the mover if the plies are odd, and else a loss."""
        return cls(WIN - plies if plies % 2 else plies - WIN, moves)

    @property
    def plies(self) -> int:
        """To the goal, if the value is proven; otherwise 0."""
        return WIN - abs(self.value) if abs(self.value) >= PROVEN else 0


Iteration = Pausing[tuple[list[Variation], bool]]
"""The best variations at one depth, best first, and whether the search got to its end."""


class Root(Protocol):
    forced: bool
    """There is nothing to choose."""
    is_settled: bool
    """Nothing is left for the kernel to search."""

    def iterate(
        self, searcher: PausingSearcher, depth: int, previous: Sequence[Variation]
    ) -> Iteration: ...


def best_first(variations: Iterable[Variation]) -> list[Variation]:
    return sorted(variations, key=lambda variation: -variation.value)


class Selection:
    """The variations that a search reports: the best few, with mirror images as one.

    Moves that were asked for by name stay apart, and so do images of which only one would repeat.
    """

    def __init__(self, spec: SearchSpec) -> None:
        self._spec = spec
        self._images: dict[Move, bytes] = {}

    def of(self, variations: Iterable[Variation]) -> list[Variation]:
        chosen: dict[bytes, Variation] = {}
        for variation in best_first(variations):
            chosen.setdefault(self.image(variation.moves[0]), variation)
        return list(chosen.values())[: self._spec.multipv]

    def with_new_wins(
        self, previous: Iterable[Variation], found: Iterable[Variation]
    ) -> list[Variation]:
        """Estimates from two depths cannot be ranked together, but a win holds at any depth."""
        return self.of([*previous, *(each for each in found if each.value >= PROVEN)])

    def image(self, move: Move) -> bytes:
        """The same for moves that lead to one board, or to two that only a mirror tells apart."""
        if move not in self._images:
            cells = advance(self._spec.game.position, move).cells
            self._images[move] = canonical(cells) if self._joins_images else cells
        return self._images[move]

    @cached_property
    def _joins_images(self) -> bool:
        if self._spec.root_moves is not None:
            return False
        drawn = seen_twice(self._spec.game)
        return all((mirrored(cells), north) in drawn for cells, north in drawn)


class PlayRoot:
    """A root after the set-up. The kernel searches the safe moves that have no proof yet."""

    def __init__(self, spec: SearchSpec, proofs: Proofs, table: TableProofs) -> None:
        self._position = position = spec.game.position
        self._multipv, self._proofs, self._table = spec.multipv, proofs, table
        self._selection, self._draw = Selection(spec), spec.draw
        self._cells, self._north, _ = asked = query(position)
        safe, allowed = api.rules.safe_moves(*asked), spec.root_moves
        self._settled: list[Variation] = []
        self._searched: list[int] | None = None
        """None stands for all the safe moves, which the kernel lists faster itself."""
        self._openings: dict[Position, int] = {}
        """The plies of a published win, by the position after its move, which is all its line."""
        if (opening := proven_opening(spec.game)) and (move := opening.move):
            self._openings[advance(position, move)] = opening.plies
        knows_more = proofs.drawn or proofs or self._openings
        is_plain = allowed is None and spec.multipv == 1 and not knows_more
        if not (is_plain and safe) or api.rules.can_win(*asked):
            moves = position.legal_moves() if allowed is None else allowed
            safe = self._searched = self._sort_out(moves, set(safe))
        settled = self._settled[0].value if self._settled else -INFINITY
        self.forced = settled >= PROVEN or len(safe) + (settled == spec.draw) <= 1
        self._wins = sum(variation.value >= PROVEN for variation in self._settled)
        self.is_settled = self._searched == [] or self._wins == spec.multipv

    def _sort_out(self, moves: Sequence[Move], safe: set[int]) -> list[int]:
        """Settle what needs no search, and return the rest, one move for each resulting board."""
        searched, settled, boards = [], [], set()
        for move in moves:
            after = advance(self._position, move)
            if after in boards:
                continue
            boards.add(after)
            if move.is_goal:
                settled.append(Variation.proven(1, (move,)))
            elif key(after) in self._proofs.drawn:
                settled.append(Variation(self._draw, (move,)))
            elif plies := self._proofs.plies(after):
                settled.append(Variation.proven(plies + 1, (move,)))
            elif after in self._openings:
                settled.append(Variation.proven(self._openings[after], (move,)))
            elif move.code in safe:
                searched.append(move.code)
            else:
                settled.append(Variation.proven(2, (move,)))
        self._settled = self._best_with_their_lines(settled)
        return self._without(searched, settled) if self._multipv > 1 else searched

    def _without(self, codes: Iterable[int], variations: Iterable[Variation]) -> list[int]:
        """The moves that neither begin one of these variations, nor are mirror images of one."""
        image = self._selection.image
        taken = {image(variation.moves[0]) for variation in variations}
        return [code for code in codes if image(Move.from_code(code)) not in taken]

    def _best_with_their_lines(self, settled: list[Variation]) -> list[Variation]:
        """Following a proof may shorten it, and a shorter loss gives way to the next."""
        finder = LineFinder(self._proofs.lookup, self._proofs.add)
        best: list[Variation] = []
        for variation in best_first(settled):
            if len(best) == self._multipv and variation.value <= best[-1].value:
                break
            after = advance(self._position, variation.moves[0])
            if variation.plies == 2 or (variation.plies > 2 and self._proofs.plies(after)):
                line = finder.after(self._position, variation.moves[0], variation.plies)
                variation = Variation.proven(*line)
            best = self._selection.of([*best, variation])
        return best

    def revised(self, earlier: Sequence[Variation]) -> list[Variation] | None:
        """An earlier root's best variations, with this one's proofs.

        None if one of them has fallen, since a move that was not among them may now be.
        """
        searched = self._boards(self._searched or ())
        kept = [each for each in earlier if advance(self._position, each.moves[0]) in searched]
        best = self._selection.of(self._settled + kept)
        has_fallen = len(best) < len(earlier) or best[-1].value < earlier[-1].value
        return None if has_fallen and len(kept) < len(searched) else best

    def iterate(
        self, searcher: PausingSearcher, depth: int, previous: Sequence[Variation]
    ) -> Iteration:
        found: list[Variation] = []
        finished = True
        left = None if self._searched is None else list(self._searched)
        while finished and len(found) + self._wins < self._multipv and left != []:
            expected = next((v for v in previous if left is None or v.moves[0].code in left), None)
            if left is not None and expected is not None:
                left.insert(0, left.pop(left.index(expected.moves[0].code)))
            value, pv, finished = yield from self._aspire(searcher, depth, left or (), expected)
            if pv:
                found.append(self._to_the_goal(value, tuple(map(Move.from_code, pv)), left))
                if left is not None and self._multipv > 1:
                    left = self._without(left, found[-1:])
        if finished or (found and self._multipv == 1):
            return self._selection.of(found + self._settled), finished
        return self._selection.with_new_wins(previous, found), False

    def _aspire(
        self,
        searcher: PausingSearcher,
        depth: int,
        moves: Sequence[int],
        expected: Variation | None,
    ) -> Pausing[Result]:
        """Search an aspiration window round the last score, and widen it until that holds."""
        alpha, beta, width = -INFINITY, INFINITY, searcher.parameters.aspiration_window
        is_deep = depth >= searcher.parameters.aspiration_depth
        if expected is not None and is_deep and abs(expected.value) < PROVEN:
            alpha, beta = expected.value - width, expected.value + width
        promising = None
        while True:
            result = yield from searcher.search(
                self._cells, self._north, depth, alpha, beta, moves=moves, may_stop=depth > 1
            )
            if not result.finished:
                return result if result.pv or not promising else promising._replace(finished=False)
            if alpha < result.score < beta:
                return result
            if abs(result.score) >= PROVEN:
                return (yield from self._shorten(searcher, depth, moves, result))
            width *= 2
            if result.score >= beta:
                beta, promising = min(result.score + width, INFINITY), result
            else:
                alpha = max(result.score - width, -INFINITY)

    def _shorten(
        self, searcher: PausingSearcher, depth: int, moves: Sequence[int], proof: Result
    ) -> Pausing[Result]:
        """Deepen from depth 1 to this one again, now that there is a proof.

        A first proof can be twenty plies too long, and nothing prunes a deep search for a better
        one. Shallow searches find the short wins, whose length then bounds the deeper trees.
        """
        passes = [(shallow, -INFINITY) for shallow in range(1, depth + 1)]
        if PROVEN <= proof.score < WIN - SHORT_WIN - 2:
            passes[:0] = [(shallow, WIN - SHORT_WIN - 1) for shallow, _ in passes[:SHORT_WIN_DEPTH]]
        for shallow, alpha in passes:
            first = proof.pv[:1] if moves else ()
            ordered = [*first, *(move for move in moves if move not in first)]
            result = yield from searcher.search(
                self._cells, self._north, shallow, alpha, INFINITY, moves=ordered
            )
            if result.pv and abs(result.score) >= abs(proof.score):
                proof = result
            if not result.finished:
                return proof._replace(finished=False)
        return proof if proof.pv else result

    def _to_the_goal(
        self, value: int, moves: tuple[Move, ...], among: Sequence[int] | None
    ) -> Variation:
        """Add the last two moves of a proven line, which the kernel does not search.

        A line that then scores sooner than its value says is mended.
        """
        plies, end = Variation(value, moves).plies, self._position
        if plies <= len(moves):
            return Variation(value, moves)
        for move in moves:
            end = advance(end, move)
        if (plies - len(moves)) % 2:
            ending = goal_moves(end)
        else:
            ending = () if end.safe_moves() else last_moves(end)
        if ending and len(moves) + len(ending) < plies:
            return Variation.proven(*self._mended(moves[0], plies, among))
        return Variation(value, moves + ending)

    def _mended(self, first: Move, plies: int, among: Sequence[int] | None) -> MainLine:
        """The table's line with the longest defences. For a loss, it begins with any of `among`."""
        lookups = count()

        def lookup(position: Position, plies: int) -> Entry | None:
            return self._table.lookup(position, plies) if next(lookups) < _MOST_LOOKUPS else None

        finder = LineFinder(lookup, self._table.store)
        if plies % 2:
            return finder.after(self._position, first, plies)
        defences = safe_children(self._position) if among is None else self._boards(among)
        return finder.longest(self._position, defences, plies)

    def _boards(self, codes: Sequence[int]) -> dict[Position, Move]:
        return {advance(self._position, move): move for move in map(Move.from_code, codes)}
