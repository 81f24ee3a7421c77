"""Solving a position on this machine's threads."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from gyges_engine.engine.limit import Limit, check_range
from gyges_engine.engine.memory import check_hash_size
from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_DEPTH, MAX_THREADS
from gyges_engine.prover.prover import OutOfTime, Prover
from gyges_engine.solver.lines import last_moves, needs_no_search, proof_of
from gyges_engine.solver.proof_file import Proof, Step, write_proof
from gyges_engine.solver.solution import Solution
from gyges_engine.textfile import StrPath


def solve(
    position: Position,
    limit: Limit,
    *,
    shortest: bool = False,
    hash_mb: int = 64,
    threads: int = 1,
    proof: StrPath | None = None,
) -> Solution:
    """Prove a win or a loss for the side to move, within `limit`. A draw is `unknown`.

    `limit.mate` and `limit.depth` bound the plies. With `shortest`, go on to show that the winner
    cannot score sooner. If there is a result, its proof is written to the file `proof`.
    """
    if not (isinstance(position, Position) and isinstance(limit, Limit)):
        raise TypeError("solve() takes a Position and a Limit: Position.parse(text), Limit(time=1)")
    check_solvable(position)
    solver = Solver(position, hash_mb=hash_mb, threads=threads)
    solution = solver.solve(position, limit, shortest=shortest)
    if proof is not None and solution.plies is not None:
        write_proof(solver.proof(position, solution.plies), proof)
    return solution


def check_solvable(position: Position) -> None:
    if position.in_setup:
        raise GygesError(f"{position} cannot be solved until both players have set up")


class Solver:
    """Solves positions under the rules of the first, and keeps its table between them."""

    def __init__(self, first: Position, *, hash_mb: int = 64, threads: int = 1) -> None:
        threads = check_range("threads", threads, 1, MAX_THREADS)
        self.pool = Prover(first.rules, check_hash_size(hash_mb), threads)

    def solve(self, position: Position, limit: Limit, *, shortest: bool = False) -> Solution:
        assert position.rules == self.pool.rules
        self.pool.begin(limit, position.turn)
        most = min(limit.mate or MAX_DEPTH, limit.depth or MAX_DEPTH)
        solution = needs_no_search(position) or self._search(position, most, shortest)
        return replace(solution, nodes=self.pool.nodes, time=self.pool.elapsed)

    def _search(self, position: Position, most: int, shortest: bool) -> Solution:
        pool = self.pool
        questions = sorted(range(max(2, most - 1), most + 1), key=lambda plies: -(plies % 2))
        if not questions:
            return Solution(exhausted=True)
        pool.doing = "looking for a proof"
        try:
            best = pool.settle(position, questions)
        except OutOfTime:
            return Solution()
        if not best.proven:
            return Solution(exhausted=True)

        exact = best.proven <= 3
        with suppress(OutOfTime):
            for plies in range(2 + best.proven % 2, best.proven, 2) if shortest else ():
                pool.doing = f"proven within {best.proven} plies; trying {plies}"
                if (sooner := pool.settle(position, [plies])).proven:
                    best = sooner
                    break
            exact |= shortest
        first = Move.from_code(best.move) if best.proven % 2 else None
        line = self._main_line(position, best.proven, first, exact)
        return Solution(plies=best.proven, pv=tuple(line), shortest=exact)

    def _main_line(
        self, position: Position, plies: int, first: Move | None, exact: bool
    ) -> list[Move]:
        """It ends early if the table has lost part of it, and there is no time to find that."""
        line: list[Move] = []
        while plies > 2:  # With two left, and only then, there is no safe move.
            step = (first, plies) if first and not line else self._next(position, plies, exact)
            if step is None:
                return line
            line.append(step[0])
            position, plies = advance(position, step[0]), step[1] - 1
        return line + last_moves(position)

    def _next(self, position: Position, plies: int, exact: bool) -> tuple[Move, int] | None:
        """A move of the main line, and the plies that are left with it."""
        pool = self.pool
        with suppress(OutOfTime):
            if exact and plies % 2 == 0:  # The defence that refutes a faster win.
                return Move.from_code(pool.settle(position, [plies - 2]).move), plies
        if not (answer := pool.glance(position, plies)).proven:
            try:
                answer = pool.settle(position, [plies])
            except OutOfTime:
                return None
            if plies % 2 == 0:
                pool.glance(position, plies)
        if plies % 2:
            return Move.from_code(answer.move), answer.proven
        longest = max(pool.children(position, plies), key=lambda child: child.proven or plies)
        return Move.from_code(longest.move), answer.proven

    def proof(self, position: Position, plies: int) -> Proof:
        """Of a result that has been found. What the table has lost is proven again, however long
        that takes."""
        pool = self.pool
        pool.begin(Limit(), position.turn)
        pool.resume()
        pool.doing = "writing out the proof"

        def step_for(attack: Position, plies: int) -> Step:
            if not (answer := pool.glance(attack, plies)).proven:
                answer = pool.settle(attack, [plies])
            return Step(attack.cells, Move.from_code(answer.move), answer.proven)

        return proof_of(position, plies, step_for)
