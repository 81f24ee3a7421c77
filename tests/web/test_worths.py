"""The answers about the best lines and the piece in hand, without a browser."""

from contextlib import closing

import fake_engine
import pytest

from gyges_engine import Engine, Move, Position, parse_square
from gyges_engine.engine.contempt import AGAINST_A_PERSON
from gyges_engine.engine.steps import finish
from gyges_engine.protocol import EngineProcess
from gyges_engine.web import lines, schema, searches, worths
from gyges_engine.web.engines import OwnEngines, Request

RISKY = "301221/000000/000300/000000/000000/113232 n"
WIN_IN_THREE = "000000/000000/310200/221110/003200/030300 s"
PASSES = ["c1xd1-c1", "c6xd6-c6", "c1xd1-c1"]


def first_report(handler, engine, question, is_ripe):
    """The first report that is ripe, or else the answer."""
    reports = []
    with closing(handler(engine, question, Request(reports.append, notify=print))) as steps:
        try:
            while not (reports and is_ripe(reports[-1])):
                next(steps)
        except StopIteration as end:
            return end.value
    return reports[-1]


def valued(engine, piece, depth, **game):
    """Each move of the piece, with its worth at that depth."""
    question = worths.PieceInHand(piece=parse_square(piece), **game)
    report = first_report(worths.worths, engine, question, lambda it: it["depth"] >= depth)
    by_move = {}
    for name, landing in report["landings"].items():
        stem = Move.parse(name)
        drops = landing["drops"] or {None: landing}
        by_move |= {Move(stem.start, stem.landing, drop): each for drop, each in drops.items()}
    return report["landings"], by_move


def test_what_loses_at_once_is_known_before_any_search(engine):
    position = Position.parse(RISKY)
    _, by_move = valued(engine, "c6", 0, start=RISKY)
    own = {move for move in position.legal_moves() if move.start == parse_square("c6")}
    careless = {move for move, worth in by_move.items() if worth["isCareless"]}
    assert set(by_move) == own
    assert careless == own - set(position.safe_moves()) != set()
    assert all(by_move[move]["score"] is None for move in own - careless)


def test_a_landing_on_a_piece_is_worth_its_best_drop(engine):
    landings, by_move = valued(engine, "c6", 2, start=RISKY)
    assert all(worth["score"] for worth in by_move.values())
    for landing in filter(lambda each: each["drops"], landings.values()):
        souths = [drop["score"]["chance"] for drop in landing["drops"].values()]
        assert landing["score"]["chance"] == min(souths)


def test_a_win_counts_its_plies_from_before_the_move(engine):
    position = Position.parse(WIN_IN_THREE)
    key = next(move for move in position.safe_moves() if not position.play(move).safe_moves())
    _, by_move = valued(engine, str(key)[:2], 2, start=WIN_IN_THREE)
    assert by_move[key]["score"] == {"winner": "south", "plies": 3, "exact": True, "chance": 1}


def test_it_ends_when_the_rules_decide_every_move(engine):
    _, by_move = valued(engine, "a4", 99, start="000000/000000/000000/300000/000000/000000 s")
    assert by_move[Move.parse("a4-goal")]["score"]["plies"] == 1
    assert valued(engine, "c3", 99, start="standard")[1] == {}
    assert valued(engine, "a1", 99, start="startpos")[1] == {}


def test_a_pass_and_a_third_repetition_are_named(engine):
    _, by_move = valued(engine, "c6", 0, start="standard", moves=PASSES)
    flagged = {str(move) for move, worth in by_move.items() if worth["isPass"] or worth["isDraw"]}
    assert flagged == {"c6xd6-c6"}
    assert by_move[Move.parse("c6xd6-c6")]["isDraw"]


def test_another_engine_values_the_moves_too():
    with EngineProcess(fake_engine.command()) as engine:
        _, by_move = valued(engine, "a1", 2, start="standard")
    assert all(worth["score"] for worth in by_move.values())


def test_a_line_that_only_repeats_comes_with_one_that_plays_on():
    engine = Engine(hash_mb=1, contempt=-1000)
    question = schema.GameFields(start="standard", moves=PASSES)
    report = first_report(lines.analyse, engine, question, lambda it: it["playsOn"])
    assert (report["lines"][0]["passes"], report["lines"][0]["repeats"]) == ([0], True)
    assert (report["chance"], report["playsOn"]["repeats"]) == (0.5, False)


@pytest.mark.parametrize("level", [0, 5, 12, 20])
def test_the_opponent_plays_on_and_leaves_no_contempt_behind(level):
    pool, request = OwnEngines(hash_mb=1), Request(print, notify=print)
    turn = schema.EngineTurn(start="standard", moves=PASSES, level=level, seconds=0.01)

    def play(engine):
        assert engine.contempt == 0
        answer = yield from searches.best_move(engine, turn, request)
        return answer, engine.contempt

    for _ in range(2):
        assert finish(pool.run(play, request))[1] == AGAINST_A_PERSON
