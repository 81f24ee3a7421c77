"""One question to the prover in a game with a history, and the extraction of its proof.

A repetition only ever draws, so the history cannot spoil a refutation. Where it spoils a proof, the
attacker's other moves are tried.
"""

import math
from collections.abc import Iterator

from gyges_engine.game import Move, Position
from gyges_engine.prover.extraction import Extraction
from gyges_engine.prover.lines import OnEntry, safe_children
from gyges_engine.prover.proofs import Proofs, key
from gyges_engine.prover.prover import PROBE_NODES, OutOfBudget, Prover

_DETOUR_SHARE = 4
"""The moves of one position share a quarter of a turn, so that hard ones starve no other."""


class Query:
    """It searches `turn` nodes for a proof, and as many for detours round repetitions.

    Only the prover's own budget limits the extraction, which a later query would go on with.
    """

    def __init__(
        self,
        prover: Prover,
        proofs: Proofs,
        turn: float = math.inf,
        on_entry: OnEntry | None = None,
    ) -> None:
        self._prover, self._proofs, self._turn, self._on_entry = prover, proofs, turn, on_entry
        self._detours_end = math.inf
        self._tried_everything = True

    def answer(self, position: Position, plies: int) -> bool | None:
        """Whether the attacker scores within so many plies in this game; None if that is open."""
        extraction = Extraction(self._proofs, self._winning_moves, self._on_entry)
        try:
            if not self._prover.settle(position, [plies], self._turn).proven:
                return False
            if extraction.extract(position, plies):
                return True
        except OutOfBudget:
            return None
        return False if self._tried_everything else None

    def _winning_moves(self, position: Position, plies: int) -> Iterator[tuple[Move, int]]:
        """The table's move, and then the detours."""
        self._check_budget()
        if not (answer := self._prover.probe(position, plies)).proven:
            answer = self._prover.settle(position, [plies])  # The table has lost it.
        yield Move.from_code(answer.move), answer.proven

        self._detours_end = min(self._detours_end, self._prover.nodes + self._turn)
        children = safe_children(position)
        nodes = max(self._turn / _DETOUR_SHARE / len(children), PROBE_NODES)
        for after, move in children.items():
            if key(after) not in self._proofs.drawn and self._is_lost(after, plies - 1, nodes):
                yield move, plies

    def _is_lost(self, position: Position, plies: int, nodes: float) -> bool:
        self._check_budget()
        try:
            return self._prover.settle(position, [plies], nodes).proven > 0
        except OutOfBudget:
            self._tried_everything = False
            return False

    def _check_budget(self) -> None:
        self._prover.check_budget()
        if self._prover.nodes >= self._detours_end:
            raise OutOfBudget
