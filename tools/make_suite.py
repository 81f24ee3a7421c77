"""Find the problems of `gyges suite`, and prove their answers.

    python tools/make_suite.py classic > gyges_engine/data/classic.suite

The search only proposes problems. Their answers come from the prover. It takes about five minutes,
and the same engine finds the same problems.

A `best` problem is a position in which a few moves are proven to win, and all others to lose. The
search finds such a move with about a hundredth of the nodes that those proofs take, so hard ones
are out of reach. The hard problems are `win` and `loss`, which need one proof each, and the hardest
come from the proofs in docs/proofs.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, count, islice
from random import Random
from typing import Annotated, NamedTuple

import typer
from script import errors_in_one_line

from gyges_engine import Analysis, Engine, Game, Limit, Move, Position, Rules
from gyges_engine.analysis.mining import canonical_key
from gyges_engine.book.proven_openings import proven_openings
from gyges_engine.game.setups import random_setups
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.prover.lines import safe_children
from gyges_engine.prover.prover import OutOfBudget
from gyges_engine.solver.solver import Solver, needs_no_search
from gyges_engine.tournament.config.generated import RandomOpenings
from gyges_engine.tournament.suite.problems import format_suite


class Grade(NamedTuple):
    problems: int
    search_nodes: int
    proof_nodes: int
    """For each position that is put to the prover."""
    misled_nodes: int | None = None
    """In a `best` problem, the search still prefers a losing move after so many nodes.

    None asks for `win` and `loss` problems.
    """


GRADES = (
    Grade(50, 500, 50_000, misled_nodes=0),
    Grade(30, 100, 10_000),
    Grade(160, 5000, 200_000, misled_nodes=1),
    Grade(35, 300, 50_000),
    Grade(20, 20_000, 1_000_000, misled_nodes=1000),
    Grade(80, 1000, 200_000),
    Grade(50, 3000, 1_000_000),
    Grade(40, 10_000, 3_000_000),
    Grade(20, 30_000, 10_000_000),
    Grade(5, 100_000, 30_000_000),
)

LONGEST_GAME = 60
CHOICES = range(4, 61)
"""The safe moves of a `best` problem. Each needs a proof."""
CHOICES_PER_WINNER, MOST_WINNERS = 4, 5
EVEN_CP, WINNING_CP, LOPSIDED_CP = 60, 150, 250
MOST_GLANCES = 25
"""A wandering player evaluates at most so many moves."""


class Miner:
    def __init__(self, rules: Rules, grade: Grade) -> None:
        self._rules, self._grade = rules, grade
        self._engine = Engine(hash_mb=1)
        self._prover = Solver(Position.parse("standard", rules), hash_mb=128).prover

    def best_moves(self) -> Iterator[tuple[Position, str]]:
        """At most one from a game, since the others would be much alike."""
        for number in count():
            for position in self._wander(Random(f"{self._grade.search_nodes} {number}")):
                with suppress(OutOfBudget):
                    if winners := self._only_winners(position):
                        yield position, " ".join(["best", *sorted(map(str, winners))])
                        break

    def results(self) -> Iterator[tuple[Position, str]]:
        """The earliest win of one game that can be proven, and the earliest loss of the next.

        A game is proven from its end, so each proof finds the later ones in the table.
        """
        openings = RandomOpenings(self._rules, seed=self._grade.proof_nodes)
        for number in count():
            earliest = None
            with suppress(OutOfBudget):
                for position in reversed(self._play(openings.varied(number))):
                    if not (plies := self._settle(position)):
                        break
                    if plies % 2 == number % 2:
                        earliest = position
            if earliest:
                yield earliest, "win" if number % 2 else "loss"

    def _wander(self, chance: Random) -> Iterator[Position]:
        """A game of random moves that look even. It has more traps than a game of good moves."""
        position = Position.parse("startpos", self._rules)
        for setup in random_setups(self._rules, chance):
            position = position.play(setup)
        for _ in range(LONGEST_GAME):
            moves = sorted(position.safe_moves(), key=str)
            if not moves or needs_no_search(position):
                return
            if len(moves) in CHOICES:
                yield position
            leads = {}
            for child in map(position.play, chance.sample(moves, min(len(moves), MOST_GLANCES))):
                leads[child] = abs(self._engine.evaluate(child).cp or 0)
                if leads[child] < EVEN_CP:
                    break
            position = min(leads, key=leads.__getitem__)
            if leads[position] > LOPSIDED_CP:
                return

    def _only_winners(self, position: Position) -> list[Move]:
        """A move to each child that wins, if the position makes a `best` problem of this grade."""
        depths: list[Analysis] = []
        self._engine.new_game()
        limit, misled = Limit(nodes=self._grade.search_nodes), self._grade.misled_nodes or 0
        last = self._engine.analyse(position, limit, on_depth=depths.append)
        assert last.score
        if (last.score.win or 0) <= 0 and (last.score.cp or 0) < WINNING_CP:
            return []
        tempting = {position.play(each.pv[0]) for each in depths if each.nodes >= misled}
        tempting.discard(position.play(last.pv[0]))
        if misled and not any(self._settle(child) % 2 for child in sorted(tempting, key=str)):
            return []
        children, winners = safe_children(position), []
        # The children that look best are the likeliest to win or to stay open.
        for child in sorted(children, key=lambda each: self._engine.evaluate(each).win_chance):
            plies = self._settle(child)
            winners += [] if plies % 2 else [children[child]]
            if not plies or len(winners) > min(len(children) // CHOICES_PER_WINNER, MOST_WINNERS):
                return []
        return winners

    def _play(self, opening: Position) -> list[Position]:
        """The positions of a game, until the search has proven its result. A draw has none."""
        game = Game(opening)
        self._engine.new_game()
        while not game.outcome() and len(game.moves) < LONGEST_GAME:
            if needs_no_search(game):
                return list(game.positions[:-1])
            analysis = self._engine.analyse(game, Limit(nodes=self._grade.search_nodes))
            assert analysis.best_move and analysis.score
            if analysis.score.win:
                return list(game.positions)
            game.push(analysis.best_move)
        return []

    def _settle(self, position: Position) -> int:
        """The plies to the goal, odd if the mover wins; 0 if neither side can force one."""
        self._prover.begin(nodes=self._grade.proof_nodes)
        return self._prover.settle(position, [MAX_DEPTH - 1, MAX_DEPTH]).proven


def mined(rules: Rules, grade: Grade) -> Iterator[tuple[Position, str]]:
    """Positions with their answers."""
    miner = Miner(rules, grade)
    found = miner.results() if grade.misled_nodes is None else miner.best_moves()
    return islice(found, grade.problems)


def published(rules: Rules) -> Iterator[tuple[Position, str]]:
    """The position after each proven opening's winning move. The engine looks up the one before."""
    for opening in proven_openings(rules):
        if opening.move:
            moves = *opening.setups, opening.move
            yield reduce(Position.play, moves, Position.parse("startpos", rules)), "loss"


def lines(rules: Rules, grades: Sequence[Grade]) -> Iterator[str]:
    """Grade after grade, without a position that has come before, or its mirror image."""
    parts = chain(
        ((title(grade), mined(rules, grade)) for grade in grades),
        [("Results, one move into a published proof", published(rules))],
    )
    seen = set()
    for heading, problems in parts:
        yield f"\n# {heading}"
        for position, answer in problems:
            if canonical_key(position) not in seen:
                seen.add(canonical_key(position))
                yield f"{position} {answer}"


def title(grade: Grade) -> str:
    if grade.misled_nodes is None:
        return f"Results, proven in steps of up to {grade.proof_nodes:,} nodes"
    if grade.misled_nodes > 1:
        return f"Moves, where a search of {grade.misled_nodes:,} nodes preferred one that loses"
    return (
        "Moves, where a search at first preferred one that loses" if grade.misled_nodes else "Moves"
    )


def main(rules: str, grades: Annotated[int, typer.Option(min=1)] = len(GRADES)) -> None:
    """Print a suite of the first so many grades."""
    parsed = Rules.parse(rules)
    print(format_suite(parsed, lines(parsed, GRADES[:grades])), end="")


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)
