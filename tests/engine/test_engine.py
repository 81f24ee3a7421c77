"""What `analyse` returns."""

from dataclasses import replace

import boards
import pytest
from engine.oracle import (
    STANDARD,
    WIN_IN_1,
    check_lines,
    children,
    is_defenceless,
    undecided,
    wins_in,
)

from gyges_engine import Engine, Game, Limit, Move, Position, Score
from gyges_engine.engine.root import Selection, Variation
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.errors import IllegalMoveError, LimitError
from gyges_engine.kernel.api.scores import WIN

SHORT = Limit(nodes=20_000)
STARTPOS = Position.parse("startpos")
HALF_SET_UP = STARTPOS.play("321123")


def timeless(analysis):
    return replace(analysis, time=0)


def order(score):
    return score.cp if score.win is None else (10**6 if score.win > 0 else -(10**6)) - score.win


@pytest.mark.parametrize("threads", [1, 3])
def test_every_line_at_every_depth_is_legal(threads):
    engine = Engine(hash_mb=1, threads=threads)
    for position in undecided(36, seed=threads):
        seen = []
        final = engine.analyse(position, SHORT, on_depth=seen.append)
        assert [analysis.depth for analysis in seen] == list(range(1, len(seen) + 1))
        for analysis in (*seen, final):
            check_lines(position, analysis)
            assert analysis.best_move in position.safe_moves()
            assert 0 <= analysis.hashfull <= 1000


@pytest.mark.parametrize("limit", [Limit(depth=3), SHORT], ids=["depth", "nodes"])
def test_one_thread_gives_the_same_result_every_time(engine, limit):
    def run(engine):
        positions = [*undecided(6, boards.from_games), HALF_SET_UP]
        return [timeless(engine.analyse(position, limit)) for position in positions]

    first = run(engine)
    engine.new_game()
    assert run(engine) == first == run(Engine(hash_mb=1))


def test_north_is_searched_as_south_is(engine):
    for board in boards.sample(6, boards.from_games):
        results = []
        for position in map(Position.parse, map(boards.text, (board, boards.flipped(board)))):
            engine.new_game()
            analysis = engine.analyse(position, Limit(depth=3))
            results.append((analysis.score, analysis.nodes, engine.evaluate(position)))
        assert results[0] == results[1]


def test_the_table_is_kept_until_it_is_cleared(engine):
    def nodes():
        return engine.analyse(STANDARD, Limit(depth=4)).nodes

    fresh = nodes()
    assert nodes() < fresh
    engine.clear_hash()
    assert nodes() == fresh


@pytest.mark.parametrize("threads", [1, 2])
def test_a_node_limit_is_overrun_by_one_expansion_at_most(threads):
    engine = Engine(hash_mb=1, threads=threads)
    assert 50_000 // threads <= engine.analyse(STANDARD, Limit(nodes=50_000)).nodes < 55_000


@pytest.mark.parametrize(
    "limit",
    [Limit(nodes=1), Limit(time=0), Limit(time=-1), Limit(south_clock=-5, north_clock=-5)],
    ids=["nodes", "no time", "negative time", "clock"],
)
@pytest.mark.parametrize("multipv", [1, 3])
def test_there_is_a_move_however_low_the_limit(engine, limit, multipv):
    for position in (STANDARD, STARTPOS, HALF_SET_UP, WIN_IN_1, *wins_in(3)[:2]):
        check_lines(position, engine.analyse(position, limit, multipv=multipv))


@pytest.mark.parametrize("threads", [1, 2])
def test_no_move_gives_no_line(threads):
    blocked = Position.parse("303030/222211/000001/130000/000000/000000 s", "helios")
    for position in (blocked, WIN_IN_1.play("a4-goal"), Position.parse(f"{'0' * 36} n")):
        analysis = Engine(hash_mb=1, threads=threads).analyse(position, Limit())
        assert (analysis.lines, analysis.best_move, analysis.score) == ((), None, None)


def test_when_every_move_loses_one_is_still_played(engine):
    won = wins_in(3)[0]
    lost = next(filter(is_defenceless, children(won, won.safe_moves())))
    analysis = engine.analyse(lost, Limit())
    check_lines(lost, analysis)
    assert (analysis.score, len(analysis.pv)) == (Score(win=-2), 2)


@pytest.mark.parametrize("limit", [Limit(depth=3), Limit(nodes=9000)], ids=["depth", "nodes"])
def test_multipv_gives_different_boards_best_first(engine, limit):
    for position in [STANDARD, WIN_IN_1, HALF_SET_UP, *undecided(6), *wins_in(3)[:3]]:
        analysis = engine.analyse(position, limit, multipv=4)
        check_lines(position, analysis)
        reached = {position.play(line.pv[0]) for line in analysis.lines}
        assert len(reached) == len(analysis.lines)
        if limit.depth:
            assert len(reached) == min(4, len(children(position, position.legal_moves())))
        scores = [order(line.score) for line in analysis.lines]
        assert scores == sorted(scores, reverse=True)


def test_multipv_keeps_a_win_from_the_depth_that_was_stopped():
    a, b, c = ((Move.parse(move),) for move in ("c1-c2", "b1-b3", "a1-a4"))
    spec = SearchSpec(game=Game("standard"), limit=Limit(), multipv=2, root_moves=None, prove=False)
    with_new_wins = Selection(spec).with_new_wins
    previous, win = [Variation(90, a), Variation(40, b)], WIN - 7
    assert with_new_wins(previous, [Variation(300, c)]) == previous
    assert with_new_wins(previous, [Variation(win, b)]) == [(win, b), (90, a)]
    assert with_new_wins(previous, [Variation(win, c), Variation(0, a)]) == [(win, c), (90, a)]


def test_multipv_beyond_the_safe_moves_lists_the_careless_as_lost(engine):
    position = Position.parse("000000/000000/000300/000000/000000/003000 s")
    lines = engine.analyse(position, Limit(depth=2), multipv=256).lines
    assert len(lines) == len(children(position, position.legal_moves()))
    careless = {line.pv[0] for line in lines} - set(position.safe_moves())
    assert careless
    assert careless == {line.pv[0] for line in lines if line.score == Score(win=-2)}


def test_root_moves_restrict_the_choice_and_leave_no_false_entry(engine):
    position = wins_in(3)[0]
    safe = position.safe_moves()
    slow = [move for move in safe if not is_defenceless(position.play(move))][:3]
    analysis = engine.analyse(position, SHORT, root_moves=map(str, slow))
    assert analysis.best_move in slow
    assert analysis.score != Score(win=3)

    careless = next(move for move in position.legal_moves() if move not in safe)
    analysis = engine.analyse(position, Limit(), root_moves=[careless])
    assert (analysis.best_move, analysis.score) == (careless, Score(win=-2))
    assert engine.analyse(position, Limit(mate=3)).score == Score(win=3)


def test_root_moves_may_decline_a_goal_but_must_be_legal(engine):
    assert str(engine.analyse(WIN_IN_1, SHORT, root_moves=["a4-a1"]).best_move) == "a4-a1"
    assert engine.analyse(STANDARD, SHORT, root_moves=[]).best_move is None
    with pytest.raises(IllegalMoveError, match="c3"):
        engine.analyse(STANDARD, SHORT, root_moves=["c3-c4"])


def test_it_chooses_its_set_up_among_those_allowed(engine):
    for position in (STARTPOS, HALF_SET_UP):
        analysis = engine.analyse(position, Limit(depth=2), root_moves=["112233", "312213"])
        check_lines(position, analysis)
        assert str(analysis.best_move) in ("112233", "312213")


def test_a_whole_game_against_itself(engine):
    game = Game(rules="modern")
    while not game.outcome() and len(game.moves) < 60:
        before = game.moves
        analysis = engine.analyse(game, Limit(nodes=10_000))
        assert game.moves == before
        game.push(analysis.best_move)
    assert len(game.moves) > 4


def test_evaluate(engine):
    assert engine.evaluate(WIN_IN_1) == Score(win=1)
    assert engine.evaluate(WIN_IN_1.play("a4-goal")) == Score(win=0)
    assert engine.evaluate(STARTPOS) == Score(cp=0)
    assert len({engine.evaluate(position).cp for position in undecided(10)}) > 3


def test_bad_settings_are_refused_and_change_nothing(engine):
    for megabytes in (0, -1, 1.5, "many", 10**9):
        with pytest.raises(LimitError, match="hash"):
            engine.set_hash(megabytes)
    with pytest.raises(LimitError, match="threads"):
        engine.threads = 0
    with pytest.raises(LimitError, match="multipv"):
        engine.analyse(STANDARD, SHORT, multipv=0)
    assert (engine.hash_mb, engine.threads) == (1, 1)


def test_a_resized_table_is_as_a_new_one(engine):
    engine.analyse(STANDARD, SHORT)
    engine.set_hash(3)
    expected = Engine(hash_mb=3).analyse(STANDARD, SHORT)
    assert timeless(engine.analyse(STANDARD, SHORT)) == timeless(expected)
