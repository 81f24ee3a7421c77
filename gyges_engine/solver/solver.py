"""Solving a position on this machine's threads."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from gyges_engine.engine.limit import Limit
from gyges_engine.engine.memory import check_hash_size, check_threads
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Termination
from gyges_engine.game.legality import query
from gyges_engine.game.score import ALWAYS_SHORTEST
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.network import shipped_weights
from gyges_engine.prover.lines import LineFinder, MainLine, goal_moves
from gyges_engine.prover.proofs import Entry, Proofs, seen_twice
from gyges_engine.prover.prover import PROBE_NODES, OutOfBudget, Progress, Prover
from gyges_engine.prover.query import Query
from gyges_engine.solver.proof_file import Proof, write_proof
from gyges_engine.textfile import StrPath


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A position's result for the side to move, as far as it is proven."""

    plies: int | None = None
    """The winner scores within this many plies against any defence; None if that is unknown."""
    pv: tuple[Move, ...] = ()
    """A main line of `plies` moves. It ends short of the goal if the table has lost the rest."""
    shortest: bool = False
    """It is proven too that the winner cannot score sooner."""
    exhausted: bool = False
    """The result is unknown because neither side can force a goal in so many plies."""
    nodes: int = 0
    time: float = 0.0

    @property
    def result(self) -> Literal["win", "loss", "unknown"]:
        return "unknown" if self.plies is None else "win" if self.plies % 2 else "loss"

    @property
    def move(self) -> Move | None:
        """The winning move, or the defence that seems to last longest."""
        return self.pv[0] if self.pv else None

    def __str__(self) -> str:
        if self.plies is None:
            return self.result
        return f"{self.result} {'in' if self.shortest else 'within'} {self.plies}"


def solve(
    position: Position | Game,
    limit: Limit,
    *,
    shortest: bool = False,
    hash_mb: int = 64,
    threads: int = 1,
    proof: StrPath | None = None,
) -> Solution:
    """Prove a win or a loss for the side to move, within `limit`. A draw is `unknown`.

    Given a game, the solver minds its repetitions. `limit.mate` and `limit.depth` bound the plies.
    With `shortest`, it goes on to show that the winner cannot score sooner. If there is a result,
    its proof is written to the file `proof`.
    """
    if not (isinstance(position, Position | Game) and isinstance(limit, Limit)):
        raise TypeError("solve() takes a Position and a Limit: Position.parse(text), Limit(time=1)")
    root = position.position if isinstance(position, Game) else position
    check_solvable(root)
    solver = Solver(root, hash_mb=hash_mb, threads=threads)
    solution = solver.solve(position, limit, shortest=shortest)
    if proof is not None and solution.plies is not None:
        write_proof(solver.proof(root, solution.plies), proof)
    return solution


def check_solvable(position: Position) -> None:
    if position.in_setup:
        raise GygesError(f"{position} cannot be solved until both players have set up")


def needs_no_search(position: Position | Game) -> Solution | None:
    """The solution of a game that is over, or whose mover has a goal move."""
    if isinstance(position, Game):
        if (outcome := position.outcome()) and outcome.termination is Termination.REPETITION:
            return Solution(exhausted=True)
        position = position.position
    if position.winner:
        return Solution(plies=0, shortest=True)
    if api.rules.can_win(*query(position)):
        return Solution(plies=1, pv=goal_moves(position), shortest=True)
    return None


class Solver:
    """Solves positions under the rules of the first, and keeps its table between them."""

    def __init__(
        self,
        first: Position,
        *,
        hash_mb: int = 64,
        threads: int = 1,
        on_progress: Callable[[Progress], object] = lambda _: None,
    ) -> None:
        sizes = check_hash_size(hash_mb), check_threads(threads)
        self.prover = Prover(first.rules, shipped_weights(), *sizes)
        self.prover.on_progress = on_progress
        self._proofs = Proofs()
        """Only a game with repetitions needs its proofs extracted before they count."""

    def solve(self, position: Position | Game, limit: Limit, *, shortest: bool = False) -> Solution:
        game = position if isinstance(position, Game) else Game(position)
        assert game.rules == self.prover.rules
        clock = TimeManager(limit, game.position.turn, overhead=0)
        self.prover.begin(nodes=limit.nodes, seconds=clock.longest)
        self._proofs = Proofs()
        self._proofs.begin(game.position, seen_twice(game))
        most = min(limit.mate or MAX_DEPTH, limit.depth or MAX_DEPTH)
        solution = needs_no_search(game) or self._search(game.position, most, shortest)
        return replace(solution, nodes=self.prover.nodes, time=self.prover.elapsed)

    def proof(self, position: Position, plies: int) -> Proof:
        """The proof of the last result. No limit applies to proving again what the table lost."""
        self.prover.begin()
        self.prover.resume()
        self.prover.doing = "writing out the proof"
        proofs = self._proofs if self._proofs.drawn else Proofs()
        if plies > 1 and not proofs.lookup(position, plies):
            proofs.begin(position, proofs.drawn)
            Query(self.prover, proofs).answer(position, plies)
        return Proof.of_attacks(position, plies, proofs.attacks())

    def _search(self, position: Position, most: int, shortest: bool) -> Solution:
        self.prover.doing = "looking for a proof"
        win_first = sorted(range(max(2, most - 1), most + 1), key=lambda plies: -(plies % 2))
        try:
            best = self._prove(position, win_first) if win_first else None
        except OutOfBudget:
            return Solution()
        if best is None:
            return Solution(exhausted=True)

        is_exact = False
        with suppress(OutOfBudget):
            for plies in range(2 + best.plies % 2, best.plies, 2) if shortest else ():
                self.prover.doing = f"proven within {best.plies} plies; trying {plies}"
                if sooner := self._prove(position, [plies]):
                    best = sooner
                    break
            is_exact = shortest
        plies, moves = self._main_line(position, best, is_exact)
        return Solution(plies=plies, pv=moves, shortest=is_exact or plies <= ALWAYS_SHORTEST)

    def _main_line(self, position: Position, best: Entry, is_exact: bool) -> MainLine:
        if self._proofs.drawn:
            return LineFinder(self._proofs.lookup, self._proofs.add).line(position, best.plies)
        finder = LineFinder(partial(self._lookup, is_exact=is_exact))
        if best.move:
            return finder.after(position, best.move, best.plies)
        return finder.line(position, best.plies)

    def _prove(self, position: Position, questions: Sequence[int]) -> Entry | None:
        """The result of the first question that holds in this game. Raises OutOfBudget."""
        answer = self.prover.settle(position, questions)
        if not answer.proven:
            return None
        if not self._proofs.drawn:
            return Entry(answer.proven, Move.from_code(answer.move) if answer.proven % 2 else None)

        # A short detour is cheap to rule out, and a long one may be easy to find: ask for both.
        least, turn = answer.proven, PROBE_NODES
        most = next(plies for plies in questions if plies % 2 == least % 2)
        while least <= most:
            for plies in sorted({least, most}):
                holds = Query(self.prover, self._proofs, turn).answer(position, plies)
                if holds:
                    return self._proofs.lookup(position, plies)
                if holds is False:
                    least = plies + 2
                    break
            else:
                self.prover.check_budget()
                turn *= 2
        return None

    def _lookup(self, position: Position, plies: int, *, is_exact: bool) -> Entry | None:
        """What the table has lost is proven again, while the budget lasts."""
        prover = self.prover
        with suppress(OutOfBudget):
            if is_exact and plies % 2 == 0:  # The longest defence refutes a faster win.
                return Entry(plies, Move.from_code(prover.settle(position, [plies - 2]).move))
        if not (answer := prover.probe(position, plies)).proven:
            try:
                answer = prover.settle(position, [plies])
            except OutOfBudget:
                return None
            prover.probe(position, plies)
        if plies % 2:
            return Entry(answer.proven, Move.from_code(answer.move))
        defences = prover.children(position, plies)
        longest = max(defences, key=lambda child: child.proven or plies, default=None)
        return Entry(answer.proven, Move.from_code(longest.move) if longest else None)
