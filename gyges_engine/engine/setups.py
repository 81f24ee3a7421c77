"""Choosing a set-up. The kernel knows no set-up phase, so these two plies are searched here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from gyges_engine.book.proven_openings import ProvenOpening, is_lost, proven_pairs, refutation
from gyges_engine.engine.root import Iteration, Selection, Variation
from gyges_engine.engine.screening import STAGES, Screening, is_risky
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.engine.steps import Pace, Pausing, PausingSearcher
from gyges_engine.game import Move, Side
from gyges_engine.game.board import SETUPS, SQUARES
from gyges_engine.game.setups import setup_on
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import INFINITY, MAX_EVALUATION, PROVEN, WIN

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network

_HALF = SQUARES // 2
_OFF_BOOK = 20
"""In place of a book move, the engine searches so many random set-ups of the 90."""
_LINES_VETTED = 3
"""So many of South's best set-ups are vetted, since a lower skill chooses among as many."""


class _Stopped(Exception):
    pass


def varied_setups(spec: SearchSpec, random: Random, *, from_book: bool) -> SearchSpec:
    """Make the choice of a set-up vary under options, where the book has no answer."""
    position = spec.game.position
    if position.rules.two_rows:
        return replace(spec, seed=random.getrandbits(32))
    if not (from_book and position.rules.options):
        return spec
    moves = position.legal_moves()
    playable = [move for move in moves if not is_lost(position, move.setup or ())] or moves
    return replace(spec, root_moves=random.sample(playable, min(len(playable), _OFF_BOOK)))


def setup_root(spec: SearchSpec, network: Network, pace: Pace) -> SetupRoot:
    position, allowed = spec.game.position, spec.root_moves
    if position.rules.two_rows:
        return TwoRowRoot(spec, network, pace)
    root, every = SetupRoot(spec, network), [*map(bytes, SETUPS)]
    if position.turn is Side.SOUTH:
        root.add(souths=every if allowed is None else (), norths=every)
    elif allowed is None:
        root.add(norths=every)
    return root


class SetupRoot:
    """Alpha-beta over pairs of set-ups. Depth 1 evaluates them; depth N searches N - 1 plies.

    It begins with the allowed set-ups, and with South's if that is on the board. A pair that is
    proven is never searched, so even depth 1 avoids a set-up that is known to lose.
    """

    is_settled = False

    def __init__(self, spec: SearchSpec, network: Network) -> None:
        position = spec.game.position
        self._network, self._rules, self._multipv = network, position.rules.flags, spec.multipv
        self._as_south, self._selection = position.turn is Side.SOUTH, Selection(spec)
        self._game_rules, self._proven = position.rules, proven_pairs(position.rules)
        self._souths: list[bytes] = []
        self._norths: list[bytes] = []
        self._values: list[list[int]] = []
        """South's latest score for each pair, exact or a bound. It orders the next iteration."""
        mine = [bytes(move.setup or ()) for move in spec.root_moves or ()]
        if self._as_south:
            self.add(souths=mine)
        else:
            self.add([bytes(setup_on(position.cells, Side.SOUTH).setup or ())], mine)
        self.forced = len(set(mine)) == 1

    def add(self, souths: Iterable[bytes] = (), norths: Iterable[bytes] = ()) -> None:
        """Evaluate the new pairs that these set-ups make."""
        self._souths = [*dict.fromkeys([*self._souths, *souths])]
        if self._as_south:
            proofs = (refutation(tuple(south), self._game_rules) for south in self._souths)
            norths = [*norths, *(bytes(proof.north) for proof in proofs if proof)]
        self._norths = [*dict.fromkeys([*self._norths, *norths])]
        self._values += [[] for _ in self._souths[len(self._values) :]]
        ends = [north.rjust(_HALF, b"\0") for north in self._norths]
        for south, values in zip(self._souths, self._values, strict=True):
            start = south.ljust(_HALF, b"\0")
            if boards := b"".join(start + end for end in ends[len(values) :]):
                values += api.search.evaluate(self._network, boards, False, self._rules)

    def iterate(
        self, searcher: PausingSearcher, depth: int, previous: Sequence[Variation]
    ) -> Iteration:
        if self._as_south:
            order = sorted(range(len(self._souths)), key=lambda south: -min(self._values[south]))
        else:
            order = sorted(range(len(self._norths)), key=self._values[0].__getitem__)
        found: list[Variation] = []
        try:
            for choice in order:
                alpha = found[-1].value if len(found) == self._multipv else -INFINITY
                variation = yield from self._try(searcher, depth, choice, alpha)
                if variation.value > alpha:
                    found = self._selection.of([*found, variation])
        except _Stopped:
            return list(previous), False
        return found, True

    def _try(
        self, searcher: PausingSearcher, depth: int, choice: int, alpha: int
    ) -> Pausing[Variation]:
        """The worth of one of the mover's set-ups, if it is above alpha."""
        if not self._as_south:
            value, moves = yield from self._pair(searcher, depth, 0, choice, -INFINITY, -alpha)
            return Variation(_further(-value, 1), (_move(self._norths[choice]), *moves))
        worst = Variation(INFINITY, ())
        for north in sorted(range(len(self._norths)), key=self._values[choice].__getitem__):
            value, moves = yield from self._pair(searcher, depth, choice, north, alpha, worst.value)
            if value < worst.value:
                worst = Variation(value, (_move(self._norths[north]), *moves))
            if value <= alpha:
                break
        return Variation(_further(worst.value, 2), (_move(self._souths[choice]), *worst.moves))

    def _pair(
        self, searcher: PausingSearcher, depth: int, south: int, north: int, alpha: int, beta: int
    ) -> Pausing[Variation]:
        if proof := self._proven.get((tuple(self._souths[south]), tuple(self._norths[north]))):
            variation = _variation(proof)
            self._values[south][north] = variation.value
            return variation
        if depth == 1:
            return Variation(self._values[south][north], ())
        cells = self._cells(south, north)
        value, pv, finished = yield from searcher.search(cells, False, depth - 1, alpha, beta)
        if not finished:
            raise _Stopped
        self._values[south][north] = value
        return Variation(value, tuple(map(Move.from_code, pv)))

    def _cells(self, south: int, north: int) -> bytes:
        return _board(self._souths[south], self._norths[north])


class TwoRowRoot(SetupRoot):
    """The pairs of both sides' candidates, which grow in number with each of the first depths."""

    def __init__(self, spec: SearchSpec, network: Network, pace: Pace) -> None:
        super().__init__(spec, network)
        self._screening = Screening(spec.game.position, network, spec.seed, pace)
        self._is_free, self._pace, self._stages = spec.root_moves is None, pace, 0
        self._vetted: set[bytes] = set()

    def iterate(
        self, searcher: PausingSearcher, depth: int, previous: Sequence[Variation]
    ) -> Iteration:
        while self._stages < min(depth, len(STAGES)):
            yield from self._widen()
        found, finished = yield from super().iterate(searcher, depth, previous)
        try:
            while finished and depth > 1 and (south := self._unvetted(found)):
                self._vetted.add(south)
                if refutation := (yield from self._refutation(searcher, south)):
                    self.add(norths=[refutation])
                    found, finished = yield from super().iterate(searcher, depth, previous)
        except _Stopped:
            return list(previous), False
        # A result that needs every set-up of the loser's is not proven by a few candidates.
        if found and self._is_free and found[0].value <= -PROVEN:
            found = [Variation(-MAX_EVALUATION, moves) for _, moves in found]
        if self._as_south:
            found = [Variation(min(value, MAX_EVALUATION), moves) for value, moves in found]
        return found, finished

    def _unvetted(self, found: Sequence[Variation]) -> bytes | None:
        """A leading set-up of South's that is risky, and is not yet tried against every threat."""
        leading = found[:_LINES_VETTED] if self._as_south else ()
        souths = (bytes(moves[0].setup or ()) for _, moves in leading)
        return next(
            (south for south in souths if is_risky(south) and south not in self._vetted), None
        )

    def _refutation(self, searcher: PausingSearcher, south: bytes) -> Pausing[bytes | None]:
        """A reply that leaves South no defence. The evaluation does not see all of those."""
        for norths in self._screening.threats(south):
            for north in norths:
                value, _, finished = yield from searcher.search(
                    _board(south, north), False, 1, -PROVEN, 1 - PROVEN
                )
                if not finished:
                    raise _Stopped
                if value <= -PROVEN:
                    return north
            yield from self._pace.pause_if_due()
        if self._pace.is_stopped():
            raise _Stopped
        return None

    def _widen(self) -> Pausing[None]:
        stage, least = STAGES[self._stages], 0 if self._stages else self._multipv
        self._stages += 1
        mine = (yield from self._screening.newcomers(stage, least)) if self._is_free else []
        while mine and (lines := len({*map(self._selection.image, map(_move, mine))})) < least:
            mine += yield from self._screening.newcomers(stage, least - lines)
        if self._as_south:
            answered = (mine or self._souths)[: stage.newcomers + 1]
            self.add(mine, (yield from self._screening.replies(stage, answered)))
        else:
            self.add(norths=mine)

    def _pair(
        self, searcher: PausingSearcher, depth: int, south: int, north: int, alpha: int, beta: int
    ) -> Pausing[Variation]:
        """South may have a goal move at once, which the evaluation and the search rule out."""
        if api.rules.can_win(self._cells(south, north), False, self._rules):
            self._values[south][north] = WIN - 1
            return Variation(WIN - 1, ())
        return (yield from super()._pair(searcher, depth, south, north, alpha, beta))


def _board(south: bytes, north: bytes) -> bytes:
    return south.ljust(_HALF, b"\0") + north.rjust(_HALF, b"\0")


def _move(setup: bytes) -> Move:
    return Move(setup=tuple(setup))


def _variation(proof: ProvenOpening) -> Variation:
    return Variation.proven(proof.plies, (proof.move,) if proof.move else ())


def _further(value: int, plies: int) -> int:
    return value if abs(value) < PROVEN else value - plies if value > 0 else value + plies
