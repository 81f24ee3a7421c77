"""The search and the solver, apart or together, claim nothing that a full table denies."""

from itertools import combinations_with_replacement, cycle

import numpy as np
import pytest
import referee
from retrograde import DRAWN, Tablebase

from gyges_engine import Engine, Game, Limit, Position, Rules, Side, batch
from gyges_engine.engine import driver
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.prover import prover, questions
from gyges_engine.solver.solver import Solver

QUICK = {
    "123": "classic",
    "233": "helios",
    "133": "modern",
    "2222": "classic",
    "3333": "helios",
    "1333": "modern+no-replacement",
}
"""Each has draws, and wins of many lengths. Mixed sets of four take far longer to solve."""
SETS = ["".join(sizes) for count in (3, 4) for sizes in combinations_with_replacement("123", count)]
RULES = [rules.name for rules in Rules.COMBINATIONS if not rules.two_rows]
SWEEP = [(sizes, rules, 12) for sizes, rules in zip(SETS, cycle(RULES))]
DRAWS_FOR_EACH = 6


@pytest.fixture(
    scope="module",
    params=[
        *((sizes, rules, 1) for sizes, rules in QUICK.items()),
        *(pytest.param(case, marks=pytest.mark.slow) for case in SWEEP),
    ],
    ids=lambda case: "-".join(map(str, case)),
)
def sample(request):
    """A table, and from it so many positions of each length, and some drawn ones."""
    sizes, rules, each = request.param
    table, chance = Tablebase([*map(int, sizes)], rules), np.random.default_rng(0)
    numbers = [
        number
        for plies in np.unique(table.plies)
        for number in chance.choice(
            np.flatnonzero(table.plies == plies), each * (DRAWS_FOR_EACH if plies == DRAWN else 1)
        )
    ]
    turns = chance.choice([*Side], len(numbers))
    boards = zip(table.boards[chance.permutation(numbers)], turns, strict=True)
    return table, [batch.to_position(board, rules, turn=turn) for board, turn in boards]


@pytest.fixture(params=[1, 2])
def threads(request, monkeypatch):
    """These proofs are small, so the prover and its second thread must join in early."""
    monkeypatch.setattr(prover, "PROBE_NODES", 1000)
    monkeypatch.setattr(driver, "HEAD_START", 2000)
    monkeypatch.setattr(questions, "FIRST_TURN", 2000)
    return request.param


def plies_by(table, position, move):
    """The length of best play that begins with this move."""
    if move.is_goal:
        return 1
    after = table[position.play(move)]
    return after and after + 1


def check_claim(claimed, true, about):
    """A claim has the true winner, and is never too short."""
    assert true != DRAWN and claimed % 2 == true % 2 and claimed >= true, (claimed, true, about)


def test_the_table_agrees_with_the_referee(sample):
    """Each length follows from the children's, by the referee's own moves."""
    table, positions = sample
    for position in positions:
        north = position.turn is Side.NORTH
        moves = referee.legal_moves(position.cells, north, table.rules)
        if any(landing == referee.GOAL for _, landing, _ in moves):
            assert table[position] == 1
            continue
        boards = {referee.play(position.cells, move) for move in moves}
        after = [table[Position(b, position.turn.opponent, position.rules)] for b in boards]
        if wins := [plies for plies in after if plies and plies % 2 == 0]:
            assert table[position] == min(wins) + 1
        else:
            assert table[position] == (max(after) + 1 if after and all(after) else DRAWN)


def check_analysis(table, game, analysis):
    """Returns the number of claims. A repetition can make a win longer than the table has it."""
    position, repeats = game.position, len(set(game.positions)) < len(game.positions)
    claims = [line for line in analysis.lines if line.score.win is not None]
    for line in claims:
        plies = abs(line.score.win)
        assert len(line.pv) == plies or not line.pv[-1].is_goal, (position, line)
        assert (line.score.win > 0) == (plies % 2 == 1)
        check_claim(plies, true := plies_by(table, position, line.pv[0]), (position, line))
        assert plies == true or repeats or not line.shortest, (position, line)
        if line is analysis.lines[0]:
            check_claim(plies, table[position], (position, line))
    return len(claims)


@pytest.mark.parametrize("prove", [False, True], ids=["alone", "with the prover"])
def test_the_search(sample, threads, prove):
    """One engine plays on from each position, so its table holds old proofs and repetitions."""
    table, positions = sample
    engine, claims = Engine(hash_mb=1, threads=threads), 0
    for position, multipv in zip(positions, cycle([1, 1, 3])):
        game = Game(position)
        while len(game.moves) < (6 if table[position] == DRAWN else 2) and not game.outcome():
            reports = []
            last = engine.analyse(
                game, Limit(nodes=20_000), multipv=multipv, prove=prove, on_depth=reports.append
            )
            claims += sum(check_analysis(table, game, each) for each in (*reports, last))
            game.push(last.best_move)
    assert claims


def test_the_search_under_a_changing_contempt(sample):
    table, positions = sample
    engine, claims = Engine(hash_mb=1, play_on_line=True), 0
    contempts = cycle([MAX_CONTEMPT, 0, -MAX_CONTEMPT, 30, -7])
    for game in map(Game, positions):
        while len(game.moves) < (8 if table[game.start] == DRAWN else 2) and not game.outcome():
            engine.contempt = next(contempts)
            analysis = engine.analyse(game, Limit(nodes=5000), multipv=2)
            claims += check_analysis(table, game, analysis)
            assert all(line.score.cp == 0 for line in analysis.lines if line.repeats)
            game.push(analysis.best_move)
    assert claims


def test_go_mate(sample, threads):
    table, positions = sample
    engine = Engine(hash_mb=1, threads=threads)
    found = (engine.analyse(each, Limit(mate=11, nodes=50_000)) for each in positions)
    assert sum(map(check_analysis, cycle([table]), map(Game, positions), found))


def test_the_solver(sample, threads):
    table, positions = sample
    solver, proven = Solver(positions[0], hash_mb=1, threads=threads), 0
    for position, most, shortest in zip(positions, cycle([None, None, 9]), cycle([False, True])):
        true = table[position]
        solution = solver.solve(position, Limit(nodes=200_000, mate=most), shortest=shortest)
        if solution.plies is not None:
            proven += 1
            check_claim(solution.plies, true, position)
            assert solution.plies == true or not solution.shortest, position
            assert len(solution.pv) == solution.plies, position
            if solution.move:
                check_claim(solution.plies, plies_by(table, position, solution.move), position)
        elif solution.exhausted:
            assert true == DRAWN or true > (most or MAX_DEPTH), position
    assert proven
