"""Known wins are found at their distance, and then played out."""

import pytest
from engine.oracle import ENOUGH_NODES, WIN_IN_1, Checker, check_lines, label, replay, wins_in

from gyges_engine import Game, Limit, Score


def search_until(engine, position, plies):
    """An ordinary search, with all its pruning, which is stopped when it has the win."""
    searches = []

    def on_depth(analysis):
        if analysis.score == Score(win=plies) and searches:
            searches[0].stop()

    searches.append(engine.start(position, Limit(nodes=ENOUGH_NODES), on_depth=on_depth))
    return searches[0].wait()


@pytest.mark.parametrize("plies", [3, 5, 7])
def test_every_known_win_is_found_at_its_distance(engine, plies):
    engine.set_hash(8)
    missed = []
    for position in wins_in(plies):
        engine.new_game()
        analysis = search_until(engine, position, plies)
        check_lines(position, analysis)
        if analysis.score != Score(win=plies):
            missed.append(f"{label(position)}: {analysis.score} at depth {analysis.depth}")
    assert not missed


def test_a_goal_move_is_played_at_once(engine):
    analysis = engine.analyse(WIN_IN_1, Limit())
    assert (analysis.score, list(map(str, analysis.pv))) == (Score(win=1), ["a4-goal"])


@pytest.mark.parametrize(
    "limit",
    [Limit(nodes=1), Limit(depth=2), Limit(nodes=20_000)],
    ids=["1 node", "depth 2", "20,000 nodes"],
)
def test_a_proven_win_counts_down_however_little_time_is_left(engine, limit):
    played = 0
    for position in wins_in(5)[::6] + wins_in(7)[::2]:
        engine.new_game()
        analysis, game = engine.analyse(position, Limit(mate=7, nodes=150_000)), Game(position)
        played += analysis.score.win is not None
        while (left := analysis.score.win) not in (None, 1):
            game.push(analysis.best_move)
            game.push((*analysis.pv[1:], *game.position.legal_moves())[0])
            analysis = engine.analyse(game, limit)
            story = label(position), *map(str, game.moves), analysis.score
            assert 0 < (analysis.score.win or 0) <= left - 2, story
    assert played >= 5


@pytest.mark.parametrize("restriction", ["repetition", "multipv"])
def test_a_win_counts_down_when_the_root_is_given_its_moves(engine, restriction):
    played, multipv = 0, 3 if restriction == "multipv" else 1
    for position in wins_in(5, 7)[::2]:
        game = Game(position)
        for _ in range(2 * (restriction == "repetition")):
            here = game.position
            if passes := [m for m in here.safe_moves() if here.play(m).cells == here.cells]:
                game.push(passes[0])
        if game.position != position:
            continue
        engine.new_game()
        analysis = engine.analyse(game, Limit(nodes=100_000))
        while (left := analysis.score.win or 0) > 1:
            game.push(analysis.best_move)
            game.push((*analysis.pv[1:], *game.position.legal_moves())[0])
            analysis = engine.analyse(game, Limit(depth=1), multipv=multipv)
            assert 0 < (analysis.score.win or 0) <= left - 2, (label(position), *game.moves)
            played += 1
    assert played >= 20


def test_mate_finds_the_win_and_no_shorter_one(engine):
    checker = Checker()
    for plies in (3, 5):
        for position in wins_in(plies)[::6]:
            engine.new_game()
            too_short = engine.analyse(position, Limit(mate=plies - 2))
            assert too_short.score.win is None or too_short.score.win >= plies
            analysis = engine.analyse(position, Limit(mate=plies))
            assert (analysis.score, len(analysis.pv)) == (Score(win=plies), plies)
            assert replay(position, analysis.pv).winner is position.turn
            assert checker.confirms(Game(position), analysis)
