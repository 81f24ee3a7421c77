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
    minimax,
    shuttles,
    undecided,
    wins_in,
)

from gyges_engine import Engine, Game, Limit, Rules, Score, solve
from gyges_engine.engine.analysis import score_from_kernel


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


@pytest.mark.parametrize(
    ("kind", "count", "depth"),
    [
        (boards.from_games, 6, 1),
        (boards.from_games, 3, 2),
        (boards.walled, 3, 2),
        (boards.facing_a_wall, 3, 2),
        (boards.sparse, 6, 3),
        (boards.tiny, 3, 5),
    ],
)
def test_an_exhaustive_search_is_minimax(engine, kind, count, depth):
    engine.prepare()
    memory, begin = engine._memory, engine._memory.begin
    memory.begin = lambda *arguments: begin(*arguments) or memory.set_exhaustive(True)
    for position in undecided(count, kind, seed=depth):
        for game in [Game(position), *with_repetitions(position)[: depth > 2]]:
            expected = score_from_kernel(minimax(engine, game, depth))
            assert engine.analyse(game, Limit(depth=depth)).score == expected, label(position)


def test_the_checker_refuses_a_false_claim(engine, checker):
    position = wins_in(5)[0]
    analysis = engine.analyse(position, Limit(mate=5))
    for plies, true in ((5, True), (3, False), (-4, False)):
        claim = replace(analysis, lines=(replace(analysis.lines[0], score=Score(win=plies)),))
        assert checker.confirms(Game(position), claim) == true


def sharp_games(seed):
    """Won positions, the positions one ply on, and both with a history of repetitions."""
    for position in wins_in(3, 5, 7)[seed::9] + undecided(6, boards.from_games, seed=seed):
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
    for position, plies in WINS:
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
