"""One question to the prover, and the gathering of its proof.

The prover knows no history. That cannot spoil a refutation, since a repetition only ever draws.
But a proof counts only once every defence has been followed without meeting a position that the
game has seen twice. Where one is met, the attacker's other moves are tried.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gyges_engine.engine.limit import Limit
from gyges_engine.engine.proofs import Proofs, Step, key
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.position import advance
from gyges_engine.kernel import api
from gyges_engine.prover.prover import GLANCE, OutOfTime, Prover

if TYPE_CHECKING:
    from gyges_engine.kernel.api.proof import Answer
    from gyges_engine.kernel.api.search import Drawn

_DETOURS_PER_TURN = 32
"""So that one hard move does not keep the others from being tried."""


class Inquiry:
    """It searches `turn` nodes for a proof, and as many for ways round repetitions. Gathering a
    proof goes on past that, up to `most` in all. `on_step` hears of each step that is added."""

    def __init__(
        self,
        pool: Prover,
        proofs: Proofs,
        drawn: Drawn,
        on_step: Callable[[Position, Step], object],
        *,
        turn: int,
        most: int,
    ) -> None:
        self._pool, self._proofs, self._drawn, self._on_step = pool, proofs, drawn, on_step
        self._turn, self._most = turn, most
        self._careless_draws = {b for b in drawn if api.rules.can_win(*b, pool.rules.flags)}
        self._blocked: dict[Position, int] = {}
        """Where no way round a repetition was found, within so many plies."""
        self._tried_everything = True
        self._earlier_nodes = 0
        pool.begin(Limit(), Side.SOUTH)

    @property
    def nodes(self) -> int:
        return self._earlier_nodes + self._pool.nodes

    def answer(self, position: Position, plies: int) -> bool | None:
        """Whether the attacker scores within so many plies in this game; None if that is open."""
        try:
            if not self._settle(position, plies, self._turn).proven:
                return False
            if self._gather(position, plies):
                return True
        except OutOfTime:
            return None
        return False if self._tried_everything else None

    def _check_limit(self) -> None:
        if self._pool.is_stopped or self.nodes >= self._most:
            raise OutOfTime

    def _settle(self, position: Position, plies: int, nodes: int) -> Answer:
        self._check_limit()
        self._earlier_nodes = self.nodes
        self._pool.begin(Limit(nodes=min(nodes, self._most - self._earlier_nodes)), position.turn)
        return self._pool.settle(position, [plies])

    def _gather(self, position: Position, plies: int) -> bool:
        """Add a proof that the prover has found. False if repetitions are in its way."""
        if 0 < self._proofs.plies(position) <= plies:
            return True
        if self._blocked.get(position, 0) >= plies:
            return False
        self._check_limit()
        step = self._attack(position, plies) if plies % 2 else self._defences(position, plies)
        if step is None:
            self._blocked[position] = plies
            return False
        self._proofs.add(position, step)
        self._on_step(position, step)
        return True

    def _defences(self, position: Position, plies: int) -> Step | None:
        if self._careless_draws and any(
            key(advance(position, move)) in self._careless_draws for move in position.legal_moves()
        ):
            return None
        defences = _safe_children(position) if plies > 2 else {}
        if any(key(after) in self._drawn for after in defences):
            return None
        if not all(self._gather(after, plies - 1) for after in defences):
            return None
        if not defences:
            return Step(2, None)
        longest = max(defences, key=self._proofs.plies)
        return Step(self._proofs.plies(longest) + 1, defences[longest])

    def _attack(self, position: Position, plies: int) -> Step | None:
        if not (answer := self._pool.glance(position, plies)).proven:
            answer = self._settle(position, plies, self._most)  # The table has lost it.
        assert answer.proven
        move = Move.from_code(answer.move)
        after = advance(position, move)
        if key(after) not in self._drawn and self._gather(after, answer.proven - 1):
            return Step(self._proofs.plies(after) + 1, move)
        self._most = min(self._most, self.nodes + self._turn)
        for after, move in _safe_children(position).items():
            if self._is_detour(after, plies - 1) and self._gather(after, plies - 1):
                return Step(self._proofs.plies(after) + 1, move)
        return None

    def _is_detour(self, after: Position, plies: int) -> bool:
        if key(after) in self._drawn:
            return False
        try:
            nodes = max(self._turn // _DETOURS_PER_TURN, GLANCE)
            return self._settle(after, plies, nodes).proven > 0
        except OutOfTime:
            self._check_limit()
            self._tried_everything = False
            return False


def _safe_children(position: Position) -> dict[Position, Move]:
    return {advance(position, move): move for move in position.safe_moves()}
