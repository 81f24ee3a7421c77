"""Lower levels: which mistakes they make, and what they never claim."""

from random import Random

import boards
import pytest
import referee
from engine.oracle import STANDARD, WIN_IN_1, WINS, check_lines, undecided

from gyges_engine import Engine, Game, Limit, LimitError, Move, Position, Score, Side
from gyges_engine.engine.skill import FULL_SKILL, LEVELS, Level
from gyges_engine.game.board import SETUPS

ENOUGH = Limit(nodes=10**6)
LONG_WIN = Position.parse("100000/100000/100000/100000/200000/000000 s")
"""The only way to the goal takes four bounces."""
DEFENCELESS = "000000/000000/300200/221110/003230/010300 n"


def at(level, seed=0):
    return Engine(hash_mb=1, skill=level, seed=seed)


def bounces(position, start, landing):
    routes = referee.routes(position.cells, position.turn is Side.NORTH, position.rules.name, start)
    return min(len(route) for route in routes if route[-1] == landing) - 1


@pytest.mark.parametrize("level", [-1, 21, 1.5, "easy"])
def test_a_bad_level_is_refused(engine, level):
    with pytest.raises(LimitError, match="skill"):
        engine.skill = level
    assert engine.skill == FULL_SKILL


def test_a_short_sighted_player_errs_only_on_long_routes(monkeypatch):
    monkeypatch.setattr("gyges_engine.engine.engine.LEVELS", [Level(noise=500, attention=0)])
    engine, careless = at(0), 0
    for position in undecided(120, boards.from_games):
        analysis = engine.analyse(position, ENOUGH)
        move, safe = analysis.best_move, position.safe_moves()
        if bounces(position, move.start, move.landing) > 1:  # It had to look harder.
            assert all(bounces(position, m.start, m.landing) > 1 for m in safe)
        if move not in safe:
            careless += 1
            after = position.play(move)
            goals = [reply for reply in after.legal_moves() if reply.is_goal]
            assert min(bounces(after, goal.start, goal.landing) for goal in goals) > 1
            assert analysis.score.win is None
    assert careless > 10


def test_level_0_takes_a_short_win_and_mostly_misses_a_long_one():
    def goals(level, position):
        engine = at(level)
        return sum(engine.analyse(position, ENOUGH).best_move.is_goal for _ in range(30))

    assert bounces(LONG_WIN, 0, 36) == 4
    assert goals(0, WIN_IN_1) == goals(9, LONG_WIN) == goals(10, LONG_WIN) == 30
    assert goals(0, LONG_WIN) < 8 < goals(6, LONG_WIN)


@pytest.mark.parametrize("level", [9, 10])
def test_a_level_that_sees_every_route_is_never_careless(level):
    engine = at(level)
    for position in undecided(40):
        assert engine.analyse(position, ENOUGH).best_move in position.safe_moves()


@pytest.mark.parametrize("level", [0, 5, 10, 14])
def test_what_is_reported_as_proven_is_true(level):
    engine, wins = at(level), 0
    for position, plies in WINS[::3]:
        analysis = engine.analyse(position, ENOUGH)
        check_lines(position, analysis)
        assert analysis.score.win is None or analysis.score.win >= plies
        if analysis.score.win == 3:
            wins += 1
            assert not position.play(analysis.best_move).safe_moves()
    assert bool(wins) == (level >= 10)


@pytest.mark.parametrize("level", [0, 8, 12])
def test_any_board_gets_a_legal_move_if_it_has_one(level):
    engine, lost, blocked = at(level), 0, 0
    for text in [*map(boards.text, boards.special() + boards.sample(5)), DEFENCELESS]:
        position = Position.parse(text, "helios")
        analysis = engine.analyse(position, Limit())
        assert analysis.best_move in (position.legal_moves() or [None])
        blocked += analysis.best_move is None
        if analysis.score == Score(win=-2):
            lost += 1
            assert not position.safe_moves()
    assert lost and blocked


@pytest.mark.parametrize("level", [0, 12])
@pytest.mark.parametrize("position", [STANDARD, Position.parse("startpos")], ids=str)
def test_multipv_root_moves_and_reports_are_honoured(level, position):
    engine, reports = at(level), []
    assert len(engine.analyse(position, ENOUGH, on_depth=reports.append).lines) == 1
    assert {len(report.lines) for report in reports} == {1}
    lines = engine.analyse(position, Limit(depth=1), multipv=5).lines
    assert len({line.pv[0] for line in lines}) == 5
    allowed = position.legal_moves()[-2:]
    assert engine.analyse(position, ENOUGH, root_moves=allowed).best_move in allowed


def test_the_lower_of_the_two_node_limits_holds():
    own, asked = (at(19).analyse(STANDARD, limit).nodes for limit in (Limit(), Limit(nodes=5000)))
    assert asked < 10_000 < own < 2 * LEVELS[19].nodes


@pytest.mark.parametrize("level", [0, 10])
def test_a_seed_repeats_the_mistakes(level):
    def moves(seed):
        engine = at(level, seed)
        return [
            engine.analyse(p, Limit(time=1000)).best_move for p in undecided(20, boards.from_games)
        ]

    assert moves(1) == moves(1) != moves(2)


def test_a_lower_level_has_neither_the_table_nor_the_threads_of_a_higher():
    engine = Engine(hash_mb=1, threads=2, seed=0)
    engine.analyse(STANDARD, Limit(nodes=100_000))
    engine.skill = 12
    found, expected = engine.analyse(STANDARD, ENOUGH), at(12).analyse(STANDARD, ENOUGH)
    assert (found.lines, found.nodes) == (expected.lines, expected.nodes)


def level_player(level):
    engine = at(level)
    return lambda game, _: engine.analyse(game, ENOUGH).best_move


def any_move(game, rng):
    return rng.choice(game.position.legal_moves())


def careful(game, rng):
    moves = game.position.safe_moves() or game.position.legal_moves()
    return rng.choice([move for move in moves if move.is_goal] or moves)


def wins_of_20(player, opponent):
    rng, wins = Random(0), 0
    for side in [Side.SOUTH, Side.NORTH] * 10:
        game = Game()
        for _ in Side:
            game.push(Move(setup=rng.choice(SETUPS)))
        while not game.outcome() and len(game.moves) < 200:
            game.push((player if game.position.turn is side else opponent)(game, rng))
        wins += game.position.winner is side
    return wins


def test_level_0_beats_random_moves_and_loses_to_a_careful_beginner():
    assert wins_of_20(level_player(0), any_move) >= 14
    assert wins_of_20(careful, level_player(0)) >= 14


@pytest.mark.parametrize("lower", [0, 4, 8])
def test_four_levels_more_win_most_games(lower):
    assert wins_of_20(level_player(lower + 4), level_player(lower)) >= 13
