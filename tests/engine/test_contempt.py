"""Contempt, and the line that plays on. test_retrograde.py checks the claims under contempt."""

import pytest
from boards import from_games
from engine.oracle import STANDARD, game_through, undecided

from gyges_engine import Engine, Game, Limit, LimitError, Move, Position, Score
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.game.legality import query
from gyges_engine.game.lines import repeats
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import new_parameters

PASS = Move.parse("c1xd1-c1")
PASSED = STANDARD.play(PASS)
LEVELS = [0, 5, 9, 10, 15, 20]


def before_the_draw():
    """South's pass would end this game."""
    return game_through(PASSED, STANDARD, PASSED, STANDARD)


@pytest.mark.parametrize("skill", [9, 20])
def test_it_plays_on_until_it_is_behind_by_its_contempt(skill):
    game, engine = before_the_draw(), Engine(hash_mb=1, skill=skill)
    moves, limit = [PASS, Move.parse("c1-c2")], Limit(depth=1)
    behind = engine.evaluate(STANDARD.play(moves[1])).cp
    for contempt, move, cp in (behind + 1, moves[1], -behind), (behind - 1, PASS, 0):
        engine.contempt = contempt
        (line,) = engine.analyse(game, limit, root_moves=moves).lines
        assert (line.pv, line.score, line.repeats) == ((move,), Score(cp=cp), move == PASS)


@pytest.mark.parametrize("skill", LEVELS)
def test_every_level_seeks_a_draw_and_avoids_one(skill):
    engine, limit = Engine(hash_mb=1, skill=skill, seed=skill), Limit(depth=3)
    moves = [PASS, "c1-c2", "d1-d2"]
    # Here the pass does not draw, but it would let North draw by passing back.
    a_ply_sooner = game_through(STANDARD, PASSED, STANDARD)
    for _ in range(8):
        engine.contempt = -MAX_CONTEMPT
        assert engine.analyse(before_the_draw(), limit, root_moves=moves).best_move == PASS
        engine.contempt = MAX_CONTEMPT
        for game in before_the_draw(), a_ply_sooner:
            assert engine.analyse(game, limit, root_moves=moves).best_move != PASS


def test_a_draw_for_want_of_a_move_is_reported_as_one(engine):
    position = Position.parse("333322/221101/000010/000000/000000/000000 n", "helios")
    for engine.contempt in 200, -200:
        (line,) = engine.analyse(position, Limit(depth=3), root_moves=["e3-e2"]).lines
        assert (line.score, line.repeats) == (Score(cp=0), False)


def test_an_earlier_contempt_leaves_nothing_in_a_search():
    position, limit = STANDARD.with_rules("modern"), Limit(depth=6)
    used = Engine(hash_mb=16)
    for contempt in 300, -300, 0:
        used.contempt, new = contempt, Engine(hash_mb=16, contempt=contempt)
        assert used.analyse(position, limit).lines == new.analyse(position, limit).lines


@pytest.mark.parametrize(("contempt", "is_shared"), [(0, True), (1, False), (-1, False)])
def test_under_contempt_the_two_sides_share_no_entry(engine, contempt, is_shared):
    memory = api.search.Memory(1, new_parameters(), *engine.weights.for_kernel)
    cells, north, rules = query(STANDARD)
    memory.begin(rules, north, frozenset(), contempt)
    memory.store_proof(cells, north, True, 5, PASS.code)
    assert memory.probe_proof(cells, north, True)[0] == 5
    assert bool(memory.probe_proof(cells, north, False)[0]) == is_shared


@pytest.mark.parametrize(("moves", "for_south"), [([], 50), (["321123"], -50)])
def test_in_the_set_up_the_contempt_is_that_of_the_side_to_move(monkeypatch, moves, for_south):
    used, use = [], api.search.Memory.use_contempt
    monkeypatch.setattr(
        api.search.Memory, "use_contempt", lambda self, cp: (used.append(cp), use(self, cp))
    )
    game = Game()
    for move in moves:
        game.push(move)
    Engine(hash_mb=1, contempt=50).analyse(game, Limit(depth=1))
    assert used == [for_south]


@pytest.mark.parametrize("contempt", [MAX_CONTEMPT + 1, -MAX_CONTEMPT - 1, 0.5, "30"])
def test_a_bad_contempt_is_refused(contempt):
    with pytest.raises(LimitError, match="contempt must be a whole number, from -1,000 to 1,000"):
        Engine(contempt=contempt)


@pytest.mark.parametrize("threads", [1, 2])
def test_beside_a_line_that_only_repeats_is_one_that_plays_on(threads):
    game, limit = before_the_draw(), Limit(depth=4)
    engine = Engine(hash_mb=1, threads=threads, contempt=-MAX_CONTEMPT)
    assert engine.analyse(game, limit).plays_on is None
    engine.play_on_line = True
    analysis = engine.analyse(game, limit)
    assert (analysis.score, analysis.lines[0].repeats, analysis.depth) == (Score(cp=0), True, 4)
    assert len(analysis.plays_on.pv) > 1
    assert not (analysis.plays_on.repeats or repeats(game, analysis.plays_on.pv))
    assert engine.analyse(game, limit, root_moves=[PASS]).plays_on is None


def test_a_stepped_search_plays_on_too():
    engine = Engine(hash_mb=1, contempt=-MAX_CONTEMPT, play_on_line=True)
    stepped = engine.steps(before_the_draw(), Limit(time=600, nodes=150_000))
    assert [analysis for analysis in stepped if analysis and analysis.plays_on]
    assert stepped.result.plays_on
    assert stepped.result.nodes < 151_000


def test_asking_to_play_on_changes_no_search_whose_line_does_not_repeat():
    for position in undecided(3, from_games):
        plain, asking = (
            Engine(hash_mb=1, play_on_line=asks).analyse(position, Limit(depth=1))
            for asks in (False, True)
        )
        assert (plain.lines, plain.nodes, asking.plays_on) == (asking.lines, asking.nodes, None)
