"""Finding puzzles in games. Only node limits are used, so the same games give the same puzzles."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from random import Random

from gyges_engine.analysis.puzzles import GRADES, Puzzle
from gyges_engine.engine import Engine, Limit
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.board import canonical
from gyges_engine.game.legality import query
from gyges_engine.game.setups import random_setups
from gyges_engine.kernel import api
from gyges_engine.prover.lines import safe_children
from gyges_engine.prover.prover import OutOfBudget
from gyges_engine.solver.solver import Solver, needs_no_search

NODES = 5_000_000
"""A position that would take much more to prove unique is passed over."""

_PLAYER = Limit(nodes=3000)
_LONGEST_GAME = 60
_FEWEST_CHOICES = 5
"""A puzzle's safe moves lead to at least so many boards. With fewer, trying each is too easy."""
_NODES_TO_SPOT_A_WIN = 60_000
_PROMISING_CP = 100
_SLACK = 3
"""One rival move may take this many times its share of the nodes."""
_OBVIOUS_RANKS = 3
_LONG_ROUTE = 4
_HASH_MB = 64


def self_play(rules: Rules, seed: int) -> Iterator[Sequence[Position]]:
    """The positions of game after game, from random set-ups."""
    engine = Engine(hash_mb=1)
    for number in count():
        chance, game = Random(f"{seed} {number}"), Game(rules=rules)
        for setup in random_setups(rules, chance):
            game.push(setup)
        engine.new_game()
        while not game.outcome() and len(game.moves) < _LONGEST_GAME:
            move = engine.analyse(game, _PLAYER).best_move
            assert move is not None
            game.push(move)
        yield game.positions


def canonical_key(position: Position) -> tuple[Rules, bytes]:
    """The same for positions that differ only by a mirror, or by the players changing seats."""
    cells = position.cells if position.turn is Side.SOUTH else position.cells[::-1]
    return position.rules, canonical(cells)


class Miner:
    def __init__(self, nodes: int = NODES) -> None:
        self._nodes = nodes
        self._engine = Engine(hash_mb=1)
        self._solvers: dict[Rules, Solver] = {}
        self._seen: set[tuple[Rules, bytes]] = set()

    def mine(self, game: Iterable[Position], distances: Sequence[int]) -> Puzzle | None:
        """A game's first puzzle of any of these distances. Later ones tend to be parts of it."""
        for position in game:
            key = canonical_key(position)
            if key not in self._seen and self._is_promising(position):
                with suppress(OutOfBudget):
                    if puzzle := self._examine(position, distances):
                        self._seen.add(key)
                        return puzzle
        return None

    def _is_promising(self, position: Position) -> bool:
        if position.in_setup or needs_no_search(position):
            return False
        if len(position.safe_moves()) < _FEWEST_CHOICES:
            return False
        self._engine.new_game()
        score = self._engine.analyse(position, _PLAYER).score
        return score is not None and ((score.win or 0) > 0 or (score.cp or 0) >= _PROMISING_CP)

    def _examine(self, position: Position, distances: Sequence[int]) -> Puzzle | None:
        """The puzzle of a position, if it is one. The cheapest tests come first."""
        if position.rules not in self._solvers:
            self._solvers[position.rules] = Solver(position, hash_mb=_HASH_MB)
        solver, longest = self._solvers[position.rules], max(distances)
        prover = solver.prover
        prover.begin(nodes=self._nodes)
        if not prover.ask(position, longest, _NODES_TO_SPOT_A_WIN << longest // 4).proven:
            return None
        solution = solver.solve(position, Limit(mate=longest, nodes=self._nodes), shortest=True)
        plies, key = solution.plies, solution.move
        if not (key and solution.shortest and plies in distances and plies == len(solution.pv)):
            return None
        after = position.play(key)
        rivals = [child for child in safe_children(position) if child != after]
        if len(rivals) + 1 < _FEWEST_CHOICES:
            return None
        if any(prover.probe(rival, plies - 1).proven for rival in rivals):
            return None
        for rival in rivals:
            prover.begin(nodes=self._nodes * _SLACK // len(rivals) + 1)
            if prover.settle(rival, [plies - 1]).proven:
                return None
        return Puzzle(position, plies, solution.pv, self._grade(position, key, plies, rivals))

    def _grade(self, position: Position, key: Move, plies: int, rivals: list[Position]) -> int:
        """A point for each further move of the win, and for each way in which the key is hidden."""
        after = position.play(key)
        looks = [self._engine.evaluate(each).win_chance for each in (after, *rivals)]
        hidden = (
            not api.rules.can_win(after.cells, *query(position)[1:]),
            sum(chance < looks[0] for chance in looks) >= _OBVIOUS_RANKS,
            len(position.route(key)) >= _LONG_ROUTE,
        )
        return min(GRADES[0] + ((plies - 3) // 2 + sum(hidden)) * 3 // 4, GRADES[-1])
