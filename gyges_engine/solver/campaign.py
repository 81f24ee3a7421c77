"""A long proof, in tasks: on many processes or machines, and with a log to resume from."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from gyges_engine.engine.limit import Limit
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.score import ALWAYS_SHORTEST
from gyges_engine.jobs import JobError, Journal, JsonObject, LogFormat, open_pool
from gyges_engine.prover.extraction import Extraction
from gyges_engine.prover.lines import LineFinder
from gyges_engine.prover.proofs import Proofs, seen_twice
from gyges_engine.prover.prover import Progress, weight
from gyges_engine.solver import verifier
from gyges_engine.solver.proof_file import Proof, Step
from gyges_engine.solver.proof_tree import Node, ProofTree
from gyges_engine.solver.solver import Solution, Solver, needs_no_search
from gyges_engine.solver.tasks import Task, TaskWorker

LOG = LogFormat("solving.jsonl", "gyges-solving", 1)
TASK_NODES = 10_000_000
_SHARE_UNDER_WAY = 8
"""Tasks grow with the proof, since every split costs work. Together, those that are under way may
take one part in so many of the nodes so far."""
_LOCAL_SLICES, _CLUSTER_SLICES = 128, 32
"""A task takes at least this part of its size, whatever its thresholds."""
_LEAST_SECONDS = 0.001


class Campaign:
    """Two trees, one for a win and one for a loss. It is the iterator of their tasks.

    The tasks and the log are about the position alone. The game's history counts in `outcome`.
    """

    def __init__(self, game: Game, *, hash_mb: int, task_nodes: int = TASK_NODES) -> None:
        self._game, self._hash_mb, self._task_nodes = game, hash_mb, task_nodes
        self._position = position = game.position
        self._trees = {"win": ProofTree(position, True), "loss": ProofTree(position, False)}
        self._spent = dict.fromkeys(self._trees, 0)
        self._tasks = self._proven = self._under_way = 0
        self._is_local, self._threads = True, 1
        self._pauses: dict[tuple[str, tuple[str, ...]], JsonObject] = {}
        self._began = perf_counter()
        self._seconds = math.inf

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
        """Until there is a result, or the time is up.

        On this machine, `concurrency` threads share one table and one task at a time. As many
        processes, each with a table of its own, would repeat most of each other's work.
        """
        self._seconds = math.inf if seconds is None else seconds
        self._is_local = scheduler is None
        if self._is_local:
            self._threads, concurrency = concurrency or 1, 1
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
            for answer in pool.map(TaskWorker.run, self):
                if (record := self._receive(answer)) is not None and journal is not None:
                    journal.append(record)
                on_progress(progress := self._progress())
                if self._is_over() or (progress.time >= self._seconds and record is not None):
                    return

    def _receive(self, answer: JsonObject) -> JsonObject | None:
        """Apply a task's answer, and give the line for the log. Pauses wait for the next line."""
        self._under_way -= 1
        self._apply(answer)
        result, path = answer["result"], answer["path"]
        if "paused" in answer:
            nodes = answer["nodes"] + self._pauses.get((result, path), {}).get("nodes", 0)
            self._pauses[result, path] = answer | {"nodes": nodes}
            return None
        pauses, self._pauses = list(self._pauses.values()), {}
        return answer | {"before": pauses} if pauses else answer

    def _resume(self, journal: Journal, path: Path) -> None:
        for number, record in enumerate(journal.records(), 1):
            try:
                for each in *record.get("before", ()), record:
                    self._apply(each)
            except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
                raise JobError(f"{path}, record {number}: {_damage(error)}") from None

    def _apply(self, record: JsonObject) -> None:
        if (tree := self._trees.get(record["result"])) is None:
            raise GygesError("its result is neither win nor loss")
        if (node := tree.find(map(Move.parse, record["path"]))) is None:
            moves = " ".join(record["path"])
            raise GygesError(f"no earlier record leads to {moves}, so a line is missing or damaged")
        self._spent[record["result"]] += record["nodes"]
        self._tasks += "paused" not in record
        if "paused" in record:
            tree.pause(node, *map(float, record["paused"]))
        elif "steps" in record:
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
            return self._spent[result] * weight(odds[result], min(odds.values()))

        for result in sorted(odds, key=turn):
            if not self._is_over() and (leaf := self._trees[result].take_leaf()):
                self._under_way += 1
                return self._task_for(result, leaf)
        raise StopIteration

    def _task_for(self, result: str, leaf: Node) -> Task:
        """Only a local task may pause, since the next one for its leaf needs the same table."""
        nodes = max(self._task_nodes, self._spent[result] // (_SHARE_UNDER_WAY * self._under_way))
        left = self._seconds_left()
        unlogged = sum(pause["nodes"] for pause in self._pauses.values())
        least = self._task_nodes // _LOCAL_SLICES if self._is_local else nodes // _CLUSTER_SLICES
        return Task(
            result=result,
            path=tuple(str(node.move) for node in leaf.lineage() if node.move)[::-1],
            position=leaf.position,
            attacks=leaf.attacks,
            thresholds=leaf.thresholds(),
            may_pause=self._is_local and unlogged < nodes and left > 0,
            least_nodes=max(least, 1),
            nodes=nodes,
            seconds=max(left, _LEAST_SECONDS),
            hash_mb=self._hash_mb,
            threads=self._threads,
        )

    def _seconds_left(self) -> float:
        return self._seconds - (perf_counter() - self._began)

    def _is_over(self) -> bool:
        roots = [tree.root for tree in self._trees.values()]
        return (
            any(root.plies for root in roots)
            or all(root.is_settled for root in roots)
            or needs_no_search(self._game) is not None
        )

    def _progress(self) -> Progress:
        doing = f"{self._tasks:,} tasks, {self._proven:,} sub-proofs"
        for result, tree in self._trees.items():
            doing += f", {result} proof number {tree.root.proof_number:.3g}"
        return Progress(sum(self._spent.values()), perf_counter() - self._began, doing)

    def outcome(self) -> tuple[Solution, Proof | None]:
        """The solution, with the nodes of all runs, and its proof."""
        exhausted = all(tree.root.is_settled for tree in self._trees.values())
        solution = needs_no_search(self._game)
        proof = None
        if solution and solution.plies is not None:
            proof = Proof(self._position, solution.plies, [])
        for tree in self._trees.values():
            if tree.root.plies and not solution:
                solution, proof = self._extracted(tree) or self._solved_round_repetitions()
        solution, progress = solution or Solution(exhausted=exhausted), self._progress()
        return replace(solution, nodes=solution.nodes + progress.nodes, time=progress.time), proof

    def _extracted(self, tree: ProofTree) -> tuple[Solution, Proof] | None:
        """None if a repetition spoils the proof. It is verified, since it comes from a file."""

        def winning_moves(attack: Position, plies: int) -> list[tuple[Move, int]]:
            step = tree.step_for(attack)
            if step is None or step.plies > plies or step.plies % 2 == 0:
                raise GygesError(f"the log is damaged: its sub-proofs do not cover {attack}")
            return [(attack.parse_move(step.move_on(attack.cells)), step.plies)]

        root, proofs = self._position, Proofs()
        proofs.begin(root, seen_twice(self._game))
        if not Extraction(proofs, winning_moves).extract(root, tree.root.plies):
            return None
        plies, moves = LineFinder(proofs.lookup, proofs.add).line(root, tree.root.plies)
        proof = Proof.of_attacks(root, plies, proofs.attacks())
        verifier.check(proof, "the log's proof")
        return Solution(plies=plies, pv=moves, shortest=plies <= ALWAYS_SHORTEST), proof

    def _solved_round_repetitions(self) -> tuple[Solution, Proof | None]:
        """The detours are searched on this machine, in the time that is left."""
        solver = Solver(self._position, hash_mb=self._hash_mb, threads=self._threads)
        left = self._seconds_left()
        solution = solver.solve(self._game, Limit(time=left if left < math.inf else None))
        return solution, solver.proof(self._position, solution.plies) if solution.plies else None


def _damage(error: Exception) -> str:
    """What is wrong with a record that could not be applied."""
    if isinstance(error, GygesError):
        return str(error)
    if isinstance(error, KeyError):
        return f"it is damaged: the field {error} is missing"
    return "it is damaged: a field has the wrong kind of value"
