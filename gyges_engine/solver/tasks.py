"""One leaf of a long proof, as a worker process searches it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gyges_engine.game import Move, Position
from gyges_engine.jobs import JsonObject
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.prover.prover import OutOfBudget, Prover
from gyges_engine.solver.solver import Solver

if TYPE_CHECKING:
    from gyges_engine.kernel.api.proof import Answer

_SETTLED = 1 << 61


@dataclass(frozen=True)
class Task:
    result: str
    """What is to be proven of the root: `win` or `loss`."""
    path: tuple[str, ...]
    position: Position
    attacks: bool
    thresholds: tuple[float, float]
    """It ends early once its proof or its disproof number has reached these."""
    may_pause: bool
    """If it ends so, the leaf is not split, and a later task goes on with it."""
    least_nodes: int
    nodes: int
    seconds: float
    hash_mb: int
    threads: int

    def has_a_rival(self, answer: Answer) -> bool:
        for_proof, for_disproof = self.thresholds
        return answer.proof_number >= for_proof or answer.disproof_number >= for_disproof


class TaskWorker:
    """It keeps its table from task to task, so a leaf's children go on where the leaf stopped."""

    def __init__(self) -> None:
        self._solver: Solver | None = None

    def run(self, task: Task) -> JsonObject:
        """A sub-proof, a refutation or the leaf's children, for the log; or else its numbers."""
        position, plies = task.position, MAX_DEPTH - task.attacks
        solver = self._solver or Solver(position, hash_mb=task.hash_mb, threads=task.threads)
        self._solver, prover = solver, solver.prover
        prover.begin(seconds=task.seconds)
        answer = _search(prover, task, plies)
        record: JsonObject = {"result": task.result, "path": task.path, "nodes": prover.nodes}
        if answer.proven:
            steps = solver.proof(position, answer.proven).steps
            return record | {"plies": answer.proven, "steps": list(map(str, steps))}
        if answer.refuted:
            return record | {"refuted": True}
        if task.may_pause and task.has_a_rival(answer):
            return record | {"paused": [answer.proof_number, answer.disproof_number]}
        children = []
        for child in prover.children(position, plies):
            numbers = child.proof_number, child.disproof_number
            if child.proven:  # Its sub-proof is written out by a task of its own, if it is needed.
                numbers = 1, _SETTLED
            elif 0 in numbers:
                numbers = _SETTLED, 0
            children.append([str(Move.from_code(child.move)), *numbers])
        return record | {"children": children}


def _search(prover: Prover, task: Task, plies: int) -> Answer:
    try:
        while True:
            nodes = max(task.least_nodes, min(prover.nodes // 3, task.nodes - prover.nodes))
            answer = prover.ask(task.position, plies, nodes)
            if answer.proven or answer.refuted or prover.nodes >= task.nodes:
                return answer
            if task.has_a_rival(answer):
                return answer
    except OutOfBudget:
        return prover.probe(task.position, plies)
