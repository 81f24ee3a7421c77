"""The engine's choice among the set-ups on two rows."""

import random
from pathlib import Path

import pytest

from gyges_engine import Engine, Game, Limit, Move, Position, Rules, Score, Side
from gyges_engine.engine.perft import divide, perft
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.game.setups import random_setup
from gyges_engine.limits import MAX_MULTIPV

RULES = Rules.parse("classic+two-rows")
EMPTY = Position.parse("startpos", RULES)
FORWARD = EMPTY.play("000000/321123")
"""Most replies with a piece on row 5 are careless."""
DOOMED = EMPTY.play("030010/301202")
"""Some replies leave South no defence."""
CARELESS = "321123/000000"


def scores_at_once(position):
    return any(move.is_goal for move in position.legal_moves())


@pytest.mark.parametrize("rules", [r for r in Rules.COMBINATIONS if r.two_rows], ids=str)
@pytest.mark.parametrize(
    "limit", [Limit(time=0), Limit(time=0.01), Limit(nodes=1), Limit(nodes=5000), Limit(depth=2)]
)
def test_north_never_lets_south_score_at_once(rules, limit):
    engine, chance, empty = Engine(hash_mb=1), random.Random(1), EMPTY.with_rules(rules)
    for _ in range(4):
        half = empty.play(random_setup(empty.cells, Side.SOUTH, rules, chance))
        move = engine.analyse(half, limit).best_move
        assert move == half.parse_move(move)
        assert not scores_at_once(half.play(move))


@pytest.mark.parametrize("skill", range(FULL_SKILL + 1))
def test_every_level_sets_up_with_care(skill):
    engine, limit = Engine(hash_mb=1, skill=skill, own_book=True, seed=skill), Limit(nodes=3000)
    assert not scores_at_once(FORWARD.play(engine.analyse(FORWARD, limit).best_move))
    half = EMPTY.play(engine.analyse(EMPTY, limit).best_move)
    assert Engine(hash_mb=1).analyse(half, Limit(depth=2)).score.win is None


@pytest.mark.parametrize("position", [EMPTY, EMPTY.play("321123")], ids=["south", "north"])
def test_set_ups_vary_and_a_seed_repeats_them(position):
    def choices(seed):
        engine = Engine(hash_mb=1, seed=seed)
        return [engine.analyse(position, Limit(depth=2)).best_move for _ in range(24)]

    first = choices(1)
    assert first == choices(1) != choices(2)
    assert len(set(first)) >= 5
    assert any(len(move.setup) == 12 for move in first)


def test_north_finds_a_set_up_that_leaves_no_defence():
    analysis = Engine(hash_mb=1).analyse(DOOMED, Limit(depth=5))
    assert analysis.score == Score(win=3)
    assert DOOMED.play(analysis.best_move).safe_moves() == []


def test_a_risky_set_up_meets_every_threat():
    """Only 35 replies refute this one, and none of them looks good."""
    empty = EMPTY.with_rules("classic+no-replacement+two-rows")
    engine = Engine(hash_mb=1)
    assert engine.analyse(empty, Limit(depth=2), root_moves="201210/003030").score.win == -4


def test_a_doomed_set_up_is_seen_to_lose():
    analysis = Engine(hash_mb=1).analyse(
        EMPTY, Limit(depth=4), multipv=2, root_moves=["030010/301202", "321123/000000"]
    )
    assert [str(line.pv[0]) for line in analysis.lines] == ["321123", "030010/301202"]
    assert analysis.lines[1].score == Score(win=-4)


@pytest.mark.parametrize("position", [EMPTY, FORWARD], ids=["south", "north"])
@pytest.mark.parametrize("count", [3, MAX_MULTIPV])
def test_multipv_gives_so_many_playable_lines(position, count):
    lines = Engine(hash_mb=1).analyse(position, Limit(depth=1), multipv=count).lines
    assert len({line.pv[0] for line in lines}) == count
    assert [line.score.cp for line in lines] == sorted((x.score.cp for x in lines), reverse=True)
    for line in lines:
        game = Game(position, take_back=True)
        assert tuple(map(game.push, line.pv)) == line.pv


def test_a_careless_root_move_is_a_loss_in_two():
    assert scores_at_once(FORWARD.play(CARELESS))
    analysis = Engine(hash_mb=1).analyse(
        FORWARD, Limit(depth=2), multipv=2, root_moves=[CARELESS, "000000/321123"]
    )
    assert [line.pv[0] for line in analysis.lines] == [Move.parse("321123"), Move.parse(CARELESS)]
    assert analysis.lines[1].score == Score(win=-2)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("position", [EMPTY, FORWARD], ids=["south", "north"])
def test_a_stopped_search_has_a_set_up(position, threads):
    search = Engine(hash_mb=1, threads=threads).start(position, Limit())
    search.wait(0.05)
    search.stop()
    assert Game(position, take_back=True).push(search.wait().best_move).setup


def test_without_a_table_in_the_book_the_set_up_is_searched_and_varies(monkeypatch):
    monkeypatch.setenv("GYGES_BOOK", str(Path(__file__).parents[1] / "data" / "book-v1.book"))
    engine = Engine(hash_mb=1, own_book=True)
    position = Position.parse("startpos", "modern+no-replacement")
    found = [engine.analyse(position, Limit(depth=2)) for _ in range(8)]
    assert all(analysis.nodes for analysis in found)
    assert len({analysis.best_move for analysis in found}) > 2


def test_perft_counts_the_set_ups():
    assert (perft(EMPTY, 1), perft(EMPTY, 2)) == (83_160, 83_160**2)
    counts = divide(FORWARD, 2)
    for move in random.Random(1).sample(list(counts), 50):
        assert counts[move] == len(FORWARD.play(move).legal_moves())
