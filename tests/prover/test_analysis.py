"""Analysis with the prover: what it claims, what it costs, and how its wins are played out."""

import copy
import threading
from random import Random

import pytest
from engine.oracle import (
    ENOUGH_NODES,
    PATIENCE,
    STANDARD,
    Checker,
    check_lines,
    children,
    game_through,
    is_defenceless,
    label,
    replay,
    shuttles,
    wins_in,
)

from gyges_engine import Engine, Game, Limit, Position, Score, solve
from gyges_engine.engine import driver
from gyges_engine.engine.root import PlayRoot, Variation
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import INFINITY
from gyges_engine.network import shipped_weights
from gyges_engine.prover import proofs, questions
from gyges_engine.prover.proofs import Proofs, key
from gyges_engine.prover.prover import Prover
from gyges_engine.prover.query import Query

WIN_IN_11 = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
AMPLE = Limit(nodes=ENOUGH_NODES)


@pytest.fixture
def queries(monkeypatch):
    """The questions that are put to the prover."""
    asked, answer = [], Query.answer
    monkeypatch.setattr(
        Query, "answer", lambda self, *question: asked.append(question) or answer(self, *question)
    )
    return asked


@pytest.fixture(scope="module")
def proven():
    """An engine that has analysed WIN_IN_11, the result, and what it reported on the way."""
    engine, reports = Engine(hash_mb=4), []
    return engine, engine.analyse(WIN_IN_11, AMPLE, prove=True, on_depth=reports.append), reports


def with_proofs_only(engine, **settings):
    """An engine that has the same proofs, and has lost both its tables."""
    twin = Engine(hash_mb=1, **settings)
    twin._proofs, twin._table_is_used = copy.deepcopy(engine._proofs), True
    return twin


def test_a_long_win_is_proven_and_shortened_and_then_the_analysis_ends(proven):
    _, analysis, reports = proven
    assert (analysis.score, analysis.lines[0].shortest) == (Score(win=11), True)
    assert replay(WIN_IN_11, analysis.pv).winner is WIN_IN_11.turn
    assert analysis.nodes < ENOUGH_NODES
    claims = [report.lines[0] for report in reports if report.score.win]
    distances = [line.score.win for line in claims]
    assert distances == sorted(distances, reverse=True)
    assert [line.shortest for line in claims] == [False] * (len(claims) - 1) + [True]
    for report in reports:
        check_lines(WIN_IN_11, report)


def test_a_long_loss_is_proven_too(proven):
    lost = WIN_IN_11.play(proven[1].best_move)
    analysis = Engine(hash_mb=4).analyse(lost, AMPLE, prove=True)
    assert (analysis.score, analysis.lines[0].shortest) == (Score(win=-10), True)
    assert solve(lost.play(analysis.best_move), Limit(mate=7), hash_mb=1).exhausted


@pytest.mark.parametrize("threads", [1, 3])
def test_known_wins_get_their_exact_distance(threads):
    engine = Engine(hash_mb=1, threads=threads)
    for plies in 3, 5, 7:
        for position in wins_in(plies)[threads::12]:
            engine.new_game()
            (line,) = engine.analyse(position, AMPLE, prove=True).lines
            assert (line.score.win, line.shortest) == (plies, True), label(position)


@pytest.mark.parametrize(
    ("limit", "multipv"),
    [(Limit(nodes=1), 1), (Limit(south_clock=0.001, north_clock=0.001), 1), (Limit(depth=1), 3)],
    ids=["1 node", "clock", "multipv"],
)
def test_a_win_is_played_out_against_any_defence_without_tables(proven, queries, limit, multipv):
    random = Random(0)
    for _ in range(8):
        engine, game, left = with_proofs_only(proven[0]), Game(WIN_IN_11), 13
        while not game.outcome():
            analysis = engine.analyse(game, limit, multipv=multipv)
            assert 0 < (analysis.score.win or 0) <= left - 2, game.moves
            left = analysis.score.win
            game.push(analysis.best_move)
            if not game.outcome():
                game.push(random.choice(game.position.safe_moves() or game.position.legal_moves()))
        assert game.outcome().winner is WIN_IN_11.turn
    assert not queries


def test_the_search_finds_the_proofs_in_its_own_table(proven):
    engine, analysis, _ = proven
    kept, engine._proofs = engine._proofs, Proofs()
    try:
        for ply in 0, 1, 2:
            score = engine.analyse(replay(WIN_IN_11, analysis.pv[:ply]), Limit(depth=1)).score
            assert score == Score(win=(11 - ply) * (-1) ** ply)
    finally:
        engine._proofs = kept


def test_proofs_are_forgotten_with_the_table_and_under_other_rules(proven):
    shallow = Limit(depth=1)
    for change in Engine.new_game, Engine.clear_hash, lambda engine: engine.set_hash(2):
        engine = with_proofs_only(proven[0])
        assert engine.analyse(WIN_IN_11, shallow).score == Score(win=11)
        change(engine)
        assert engine.analyse(WIN_IN_11, shallow).score.win is None
    for engine, position in (
        (with_proofs_only(proven[0]), WIN_IN_11.with_rules("helios+no-replacement")),
        (with_proofs_only(proven[0], skill=12), WIN_IN_11),
        (copy.copy(proven[0]), WIN_IN_11),
    ):
        assert engine.analyse(position, shallow).score.win in (None, -2)


def test_too_many_entries_are_dropped_but_not_while_they_are_followed(proven, monkeypatch):
    monkeypatch.setattr(proofs, "MOST_ENTRIES", 10)
    engine = with_proofs_only(proven[0])
    assert engine.analyse(WIN_IN_11, Limit(depth=1)).score == Score(win=11)
    engine.analyse(STANDARD.with_rules("helios"), Limit(depth=1))
    assert not engine._proofs


def test_the_prover_rests_in_play_at_a_level_and_where_nobody_leads(engine, queries):
    limit = Limit(nodes=100_000)
    engine.analyse(WIN_IN_11, limit)
    engine.analyse(Position.parse("startpos").play("113322"), limit, prove=True)
    Engine(hash_mb=1, skill=19).analyse(WIN_IN_11, limit, prove=True)
    level = Engine(hash_mb=1).analyse(STANDARD, limit, prove=True)
    plain = Engine(hash_mb=1).analyse(STANDARD, limit)
    assert (level.lines, level.nodes, level.depth) == (plain.lines, plain.nodes, plain.depth)
    assert not queries


@pytest.mark.parametrize("limit", [Limit(nodes=300_000), Limit(depth=9)], ids=["nodes", "depth"])
def test_one_thread_repeats_its_result_and_keeps_the_limit(engine, queries, monkeypatch, limit):
    monkeypatch.setattr(driver, "HEAD_START", 3000)
    results = []
    for _ in range(2):
        engine.new_game()
        analysis = engine.analyse(WIN_IN_11, limit, multipv=2, prove=True)
        results.append((analysis.lines, analysis.nodes, analysis.depth))
    assert queries
    assert results[0] == results[1]
    assert analysis.depth == 9 if limit.depth else 300_000 <= analysis.nodes < 330_000


def test_stop_ends_the_provers_turn(engine, monkeypatch):
    monkeypatch.setattr(questions, "FIRST_TURN", 10**15)
    asked, settle = threading.Event(), Prover.settle
    monkeypatch.setattr(Prover, "settle", lambda *given: asked.set() or settle(*given))
    search = engine.start(STANDARD, Limit(mate=11))
    assert asked.wait(PATIENCE)
    search.stop()
    assert search.wait(PATIENCE).best_move in STANDARD.safe_moves()
    assert engine.analyse(STANDARD, Limit(mate=3)).score.win is None


def test_a_table_whose_growth_was_stopped_still_gives_true_answers():
    position = wins_in(7)[0]
    prover = Prover(position.rules, shipped_weights(), 64, 1)
    assert prover.settle(position, [7]).proven == 7
    prover.stop()
    api.proof._double_table(prover._memory.shared)
    prover.resume()
    assert prover.settle(position, [5]).refuted
    assert prover.settle(position, [7]).proven == 7


def test_each_of_several_lines_is_proven_by_itself(engine):
    position = wins_in(5)[0]
    analysis = engine.analyse(position, Limit(nodes=600_000), multipv=3, prove=True)
    check_lines(position, analysis)
    assert len(children(position, [line.pv[0] for line in analysis.lines])) == 3
    assert (analysis.score, analysis.lines[0].shortest) == (Score(win=5), True)
    for line in analysis.lines:
        if line.shortest:
            after, plies = position.play(line.pv[0]), abs(line.score.win) - 1
            assert solve(after, Limit(mate=plies), shortest=True, hash_mb=1).plies == plies


def test_a_move_that_is_proven_lost_gives_way_to_the_next(engine, monkeypatch):
    """With the lost move made to look best, only the prover sees through it."""
    position, lost = next(
        (position, move)
        for position in wins_in(7)
        for move in position.safe_moves()[::10]
        if solve(position.play(move), Limit(mate=3), hash_mb=1).result == "win"
    )
    moves = [lost, solve(position, Limit(mate=7), hash_mb=1).move]
    iterate, reports = PlayRoot.iterate, []

    def deceived(root, searcher, depth, previous):
        if lost.code not in root._searched:
            return (yield from iterate(root, searcher, depth, previous))
        # A depth must cost nodes, or the last is reached before the prover has a turn.
        yield from searcher.search(STANDARD.cells, False, depth, -INFINITY, INFINITY)
        return [Variation(-200, (lost,))], True

    monkeypatch.setattr(PlayRoot, "iterate", deceived)
    analysis = engine.analyse(
        position, AMPLE, root_moves=moves, prove=True, on_depth=reports.append
    )
    assert (reports[0].best_move, analysis.best_move) == tuple(moves)
    assert all((report.score.win or 0) >= 0 for report in reports)


def test_a_loss_among_given_moves_holds_for_each_of_them(proven):
    lost = WIN_IN_11.play(proven[1].best_move)
    defences = list(children(lost, lost.safe_moves()).values())[:3]
    analysis = Engine(hash_mb=4).analyse(lost, Limit(mate=10), root_moves=defences)
    assert -10 <= analysis.score.win < 0
    for move in defences:
        plies = -analysis.score.win - 1
        assert solve(lost.play(move), Limit(mate=plies), hash_mb=1).result == "win"


@pytest.mark.parametrize(
    ("settings", "options"),
    [({}, {}), ({"skill": 0}, {}), ({"threads": 2}, {}), ({}, {"multipv": 2}), ({}, "moves")],
    ids=["plain", "skill", "threads", "multipv", "searchmoves"],
)
def test_mate_has_one_behaviour(settings, options):
    position = wins_in(7)[1]
    move = solve(position, Limit(mate=7), hash_mb=1).move
    if options == "moves":
        options = {"root_moves": [*position.legal_moves()[::40], move]}
    engine = Engine(hash_mb=1, **settings)
    assert (engine.analyse(position, Limit(mate=5), **options).score.win or 7) >= 7
    assert engine.analyse(position, Limit(mate=7), **options).score == Score(win=7)
    engine.new_game()
    assert engine.analyse(position.play(move), Limit(mate=7)).score == Score(win=-6)


def extracted(position, plies, drawn=frozenset(), store=None):
    """The proofs, and the prover's answer in a game that has seen `drawn` twice."""
    store, prover = (
        Proofs() if store is None else store,
        Prover(position.rules, shipped_weights(), 1, 1),
    )
    store.begin(position, drawn)
    return store, Query(prover, store, ENOUGH_NODES).answer(position, plies)


def boards_of(store, position):
    """All that a proof leads to. Each must have an entry with fewer plies."""
    plies = store.plies(position)
    moves = [store.lookup(position, plies).move] if plies % 2 else position.safe_moves()
    assert set(moves) <= set(position.safe_moves())
    assert moves or (is_defenceless(position) and plies == 2)
    for after in children(position, moves):
        assert store.plies(after) in range(plies - 1, 1, -2)
        yield after
        yield from boards_of(store, after)


def test_a_proof_goes_round_whichever_of_its_boards_is_drawn():
    random, answers = Random(0), []
    for position in wins_in(5)[::5]:
        store, drawn = extracted(position, 5)[0], frozenset()
        for _ in range(3):
            drawn |= {key(random.choice(list(boards_of(store, position))))}
            answers.append(extracted(position, 5, drawn, store)[1])
            if not answers[-1]:
                break
            assert drawn.isdisjoint(map(key, boards_of(store, position))), label(position)
    assert set(answers) == {True, False}


def test_a_win_is_denied_only_when_every_winning_board_is_drawn():
    for position in wins_in(3)[::6]:
        won = [key(p) for p in children(position, position.safe_moves()) if is_defenceless(p)]
        assert extracted(position, 3, frozenset(won[:-1]))[1] is True
        assert extracted(position, 3, frozenset(won))[1] is False


def test_a_proof_that_was_kept_does_not_survive_a_repetition_that_spoils_it(engine):
    checker, tried = Checker(), 0
    for position in wins_in(3)[::8]:
        lost = next(filter(is_defenceless, children(position, position.safe_moves())))
        for won in list(shuttles(lost, lost.legal_moves()))[:1]:
            only = [children(won, won.safe_moves())[lost]]
            for history in (won, lost, won), (lost, won, lost, won):
                engine._proofs = extracted(lost, 2)[0]
                assert engine.analyse(won, Limit(depth=1), root_moves=only).score == Score(win=3)
                game = game_through(*history)
                assert engine.analyse(game, Limit(mate=3), root_moves=only).score.win is None
                if (analysis := engine.analyse(game, Limit(mate=3))).score.win == 3:
                    assert checker.confirms(game, analysis)
                tried += 1
    assert tried


def test_a_win_stays_when_the_position_it_starts_from_recurs():
    position = wins_in(7)[0]
    store, _ = extracted(position, 7)
    boards = set(boards_of(store, position))
    store.begin(position, frozenset([key(position)]))
    assert set(boards_of(store, position)) == boards


def test_the_prover_uses_the_network_in_force(monkeypatch):
    made, make = [], Prover.__init__
    monkeypatch.setattr(Prover, "__init__", lambda *given: made.append(given[2]) or make(*given))
    engine, position = Engine(hash_mb=1), wins_in(7)[1]
    for name in None, "hand-written":
        engine.set_eval_file(name)
        assert engine.analyse(position, AMPLE, prove=True).lines[0].text == "win in 7"
        assert made[-1] is engine.weights
