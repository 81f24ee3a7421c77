"""One leaf of a long proof, as a worker process searches it."""

from __future__ import annotations

from dataclasses import dataclass

from gyges_engine.engine.limit import Limit
from gyges_engine.engine.prover.thread_pool import OutOfTime
from gyges_engine.game import Move, Position
from gyges_engine.jobs import JsonObject
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.solver.solver import Solver

_SETTLED = 1 << 61


@dataclass(frozen=True)
class Task:
    result: str
    """What is to be proven of the root: `win` or `loss`."""
    path: tuple[str, ...]
    position: Position
    attacks: bool
    nodes: int
    seconds: float | None
    hash_mb: int


class TaskWorker:
    """It keeps its table from task to task, so a leaf's children go on where the leaf stopped."""

    def __init__(self) -> None:
        self._solver: Solver | None = None

    def run(self, task: Task) -> JsonObject:
        """The line for the log: a sub-proof, a refutation, or the leaf's children."""
        position, plies = task.position, MAX_DEPTH - task.attacks
        solver = self._solver = self._solver or Solver(position, hash_mb=task.hash_mb)
        pool = solver.pool
        pool.begin(Limit(time=task.seconds), position.turn)
        try:
            answer = pool.ask(position, plies, task.nodes)
        except OutOfTime:
            answer = pool.glance(position, plies)
        record: JsonObject = {"result": task.result, "path": task.path, "nodes": pool.nodes}
        if answer.proven:
            steps = solver.proof(position, answer.proven).steps
            return record | {"plies": answer.proven, "steps": list(map(str, steps))}
        if answer.refuted:
            return record | {"refuted": True}
        children = []
        for child in pool.children(position, plies):
            numbers = child.proof_number, child.disproof_number
            if child.proven:  # Its sub-proof is written out by a task of its own, if it is needed.
                numbers = 1, _SETTLED
            elif 0 in numbers:
                numbers = _SETTLED, 0
            children.append([str(Move.from_code(child.move)), *numbers])
        return record | {"children": children}

    def close(self) -> None:
        """It holds nothing but memory."""
