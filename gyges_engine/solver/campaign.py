"""A long proof, in tasks: on many processes or machines, and with a log to resume from."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from gyges_engine.engine.prover.progress import Progress
from gyges_engine.engine.prover.thread_pool import handicap
from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position
from gyges_engine.game.board import canonical
from gyges_engine.game.position import advance
from gyges_engine.jobs import JobError, Journal, JsonObject, LogFormat, open_pool
from gyges_engine.solver import verifier
from gyges_engine.solver.lines import last_moves, needs_no_search, proof_of, safe_children
from gyges_engine.solver.proof_file import Proof, Step
from gyges_engine.solver.proof_tree import ProofTree
from gyges_engine.solver.solution import Solution
from gyges_engine.solver.tasks import Task, TaskWorker

LOG = LogFormat("solving.jsonl", "gyges-solving", 1)
TASK_NODES = 10_000_000


class Campaign:
    """Two trees, one for a win and one for a loss. It is the iterator of their tasks."""

    def __init__(self, position: Position, *, hash_mb: int, task_nodes: int = TASK_NODES) -> None:
        self._position, self._hash_mb, self._task_nodes = position, hash_mb, task_nodes
        self._trees = {"win": ProofTree(position, True), "loss": ProofTree(position, False)}
        self._spent = dict.fromkeys(self._trees, 0)
        self._tasks = self._proven = 0
        self._began = perf_counter()
        self._seconds: float | None = None

    def run(
        self,
        folder: Path | None,
        *,
        seconds: float | None,
        concurrency: int | None,
        scheduler: str | None,
        notify: Callable[[str], None],
        on_progress: Callable[[Progress], object],
    ) -> None:
        """Until there is a result, or the time is up."""
        self._seconds = seconds
        with ExitStack() as stack:
            journal = None
            if folder is not None:
                settings = {"position": str(self._position), "rules": self._position.rules.name}
                journal = stack.enter_context(closing(Journal(folder, LOG, settings)))
                self._resume(journal, folder / LOG.file_name)
            if self._is_over():
                return
            if self._tasks:
                notify(f"Resuming after {self._tasks:,} tasks.")
            pool = stack.enter_context(
                open_pool(TaskWorker, concurrency=concurrency, scheduler=scheduler, notify=notify)
            )
            for record in pool.map(TaskWorker.run, self):
                if journal is not None:
                    journal.append(record)
                self._apply(record)
                on_progress(progress := self._progress())
                if self._is_over() or (seconds is not None and progress.time >= seconds):
                    return

    def _resume(self, journal: Journal, path: Path) -> None:
        for number, record in enumerate(journal.records(), 1):
            try:
                self._apply(record)
            except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
                raise JobError(f"{path}, record {number}: {_damage(error)}") from None

    def _apply(self, record: JsonObject) -> None:
        if (tree := self._trees.get(record["result"])) is None:
            raise GygesError("its result is neither win nor loss")
        if (node := tree.find(map(Move.parse, record["path"]))) is None:
            moves = " ".join(record["path"])
            raise GygesError(f"no earlier record leads to {moves}, so a line is missing or damaged")
        self._spent[record["result"]] += record["nodes"]
        self._tasks += 1
        if "steps" in record:
            self._proven += 1
            tree.prove(node, int(record["plies"]), map(Step.parse, record["steps"]))
        elif "refuted" in record:
            tree.refute(node)
        else:
            parse = node.position.parse_move
            tree.split(node, [(parse(m), float(p), float(r)) for m, p, r in record["children"]])

    def __iter__(self) -> Campaign:
        return self

    def __next__(self) -> Task:
        """There may be no task now, and more once those that are running have ended."""

        roots = {result: tree.root for result, tree in self._trees.items() if tree.root.has_work}
        odds = {result: root.proof_number / root.disproof_number for result, root in roots.items()}

        def turn(result: str) -> float:
            return self._spent[result] * handicap(odds[result], min(odds.values()))

        for result in sorted(odds, key=turn):
            if not self._is_over() and (leaf := self._trees[result].take_leaf()):
                path = tuple(str(node.move) for node in leaf.lineage() if node.move)[::-1]
                left = self._seconds and self._seconds - (perf_counter() - self._began)
                limits = self._task_nodes, left, self._hash_mb
                return Task(result, path, leaf.position, leaf.attacks, *limits)
        raise StopIteration

    def _is_over(self) -> bool:
        roots = [tree.root for tree in self._trees.values()]
        return (
            any(root.plies for root in roots)
            or all(root.is_settled for root in roots)
            or needs_no_search(self._position) is not None
        )

    def _progress(self) -> Progress:
        doing = f"{self._tasks:,} tasks, {self._proven:,} sub-proofs"
        for result, tree in self._trees.items():
            doing += f", {result} proof number {tree.root.proof_number:.3g}"
        return Progress(sum(self._spent.values()), perf_counter() - self._began, doing)

    def outcome(self) -> tuple[Solution, Proof | None]:
        """The nodes are those of all runs. A proof is checked, since it comes from a file."""
        progress = self._progress()
        exhausted = all(tree.root.is_settled for tree in self._trees.values())
        solution, proof = needs_no_search(self._position) or Solution(exhausted=exhausted), None
        if solution.plies is not None:
            proof = Proof(self._position, solution.plies, [])
        for tree in self._trees.values():
            if tree.root.plies:
                proof = _gather(tree)
                solution = Solution(
                    plies=proof.plies, pv=_main_line(proof), shortest=proof.plies <= 3
                )
        return replace(solution, nodes=progress.nodes, time=progress.time), proof


def _damage(error: Exception) -> str:
    """What is wrong with a record that could not be applied."""
    if isinstance(error, GygesError):
        return str(error)
    if isinstance(error, KeyError):
        return f"it is damaged: the field {error} is missing"
    return "it is damaged: a field has the wrong kind of value"


def _gather(tree: ProofTree) -> Proof:
    def step_for(attack: Position, plies: int) -> Step:
        step = tree.step_for(attack)
        if step is None or step.plies > plies:
            raise GygesError(f"the log is damaged: its sub-proofs do not cover {attack}")
        return step

    proof = proof_of(tree.root.position, tree.root.plies, step_for)
    verifier.check(proof, "the log's proof")
    return proof


def _main_line(proof: Proof) -> tuple[Move, ...]:
    steps = {canonical(step.cells): step for step in proof.steps}
    line, position = [], proof.root
    while children := safe_children(position):
        if position.turn is proof.winner:
            step = steps[canonical(position.cells)]
            played = advance(replace(position, cells=step.cells), step.move)
            wanted = canonical(played.cells)
            position = next(each for each in children if canonical(each.cells) == wanted)
        else:
            position = max(children, key=lambda each: steps[canonical(each.cells)].plies)
        line.append(children[position])
    return (*line, *last_moves(position))
