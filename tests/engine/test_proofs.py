"""Pruning may miss a win, but whatever is reported as won or lost is so."""

from dataclasses import replace

import boards
import pytest
from engine.oracle import (
    WINS,
    Checker,
    can_win,
    check_lines,
    game_through,
    label,
    shuttles,
    undecided,
    wins_in,
)

from gyges_engine import Engine, Game, Limit, Position, Rules, Score, solve


@pytest.fixture(scope="module")
def checker():
    return Checker()


def with_repetitions(position):
    """The game in which one move and its undoing have been played, and played again; if any."""
    for after in shuttles(position, position.safe_moves()[::5]):
        return [
            game_through(after, position, after, position),
            game_through(position, after, position),
        ]
    return []


def test_the_checker_refuses_a_false_claim(engine, checker):
    position = wins_in(5)[0]
    analysis = engine.analyse(position, Limit(mate=5))
    for plies, true in ((5, True), (3, False), (-4, False)):
        claim = replace(analysis, lines=(replace(analysis.lines[0], score=Score(win=plies)),))
        assert checker.confirms(Game(position), claim) == true


def sharp_games(seed):
    """Won positions, the positions one ply on, and both with a history of repetitions."""
    for position in wins_in(3, 5, 7)[seed::18] + undecided(6, boards.from_games, seed=seed):
        yield Game(position)
        yield from with_repetitions(position)
        winning = solve(position, Limit(mate=5)).pv[:1]
        for after in map(position.play, [position.safe_moves()[0], *winning]):
            if after.legal_moves() and not can_win(after):
                yield Game(after)


@pytest.mark.parametrize(
    ("seed", "threads", "buckets"), [(0, 1, None), (1, 1, 1), (2, 3, None), (3, 3, 4)]
)
def test_every_reported_result_is_true(checker, seed, threads, buckets):
    engine = Engine(hash_mb=1, threads=threads)
    engine.prepare()
    if buckets:
        engine._memory.shared.table.buckets = buckets
    confirmed = []
    for game in sharp_games(seed):
        analysis = engine.analyse(game, Limit(nodes=40_000))
        check_lines(game.position, analysis)
        if 0 < abs(analysis.score.win or 0) <= checker.LONGEST:
            assert checker.confirms(game, analysis), (game, *map(str, game.moves), analysis)
            confirmed.append(analysis.score.win)
    assert min(confirmed) < 0 < max(confirmed)


def test_a_search_that_is_cut_short_claims_nothing_false(engine):
    """The move tried first may be refuted, and the search stopped before another is tried."""
    for position, plies in WINS[::3]:
        for nodes in (60, 100, 200, 400, 800, 1500, 3000, 6000):
            engine.new_game()
            analysis = engine.analyse(position, Limit(nodes=nodes))
            assert (analysis.score.win or plies) >= plies, (label(position), nodes, analysis.score)


def test_a_proof_under_one_rule_set_is_not_used_under_another(engine, checker):
    for position in wins_in(3, 5)[::3]:
        for rules in (position.rules, *Rules.ALL):
            game = Game(position, rules)
            analysis = engine.analyse(game, Limit(nodes=5000))
            if 0 < abs(analysis.score.win or 0) <= 5:
                assert checker.confirms(game, analysis), game


def test_a_line_from_a_table_that_was_left_half_shortened_has_the_longest_defence():
    position = Position.parse("000000/000020/001330/302120/002100/001030 n")
    engine = Engine(hash_mb=64)
    for nodes in range(30_000, 90_000, 10_000):
        engine.new_game()
        for limit in Limit(nodes=nodes), Limit(depth=2):
            analysis = engine.analyse(position, limit)
            check_lines(position, analysis)
    assert len(analysis.pv) == analysis.score.win


@pytest.mark.parametrize("multipv", [1, 3])
def test_each_line_agrees_with_its_score_as_a_win_is_played_out(engine, multipv):
    for position in wins_in(7, 9, 11)[multipv::12]:
        game = Game(position)
        while not game.outcome() and len(game.moves) < 8:
            for limit in Limit(nodes=25_000), Limit(depth=2):
                analysis = engine.analyse(game, limit, multipv=multipv)
                check_lines(game.position, analysis)
            game.push(analysis.best_move)
