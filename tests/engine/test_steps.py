"""A search that its caller steps, as under an event loop."""

import threading
from dataclasses import replace
from itertools import islice
from unittest.mock import Mock

import pytest
from engine.oracle import STANDARD, check_lines, wins_in

from gyges_engine import Engine, Limit, Position
from gyges_engine.engine.steps import STEP_NODES
from gyges_engine.kernel import api

STARTPOS = Position.parse("startpos")
TWO_ROWS = Position.parse("startpos", "classic+two-rows")
WIN_IN_11 = Position.parse("002130/300300/021100/002000/000200/030100", "helios")


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(thread):
        raise AssertionError("a thread was started")

    return lambda: monkeypatch.setattr(threading.Thread, "start", refuse)


def timeless(analyses):
    return [replace(analysis, time=0) for analysis in analyses if analysis]


@pytest.mark.parametrize(
    ("position", "limit", "skill", "options"),
    [
        (STANDARD, Limit(nodes=300_000), 20, {}),
        (STARTPOS, Limit(depth=3), 20, {"multipv": 2}),
        (WIN_IN_11, Limit(nodes=400_000), 20, {"prove": True}),
        (STANDARD, Limit(depth=9), 15, {}),
        (STANDARD, Limit(depth=9), 3, {}),
    ],
)
def test_under_a_node_or_depth_limit_it_is_analyse(no_threads, position, limit, skill, options):
    reports = []
    expected = Engine(hash_mb=1, skill=skill).analyse(
        position, limit, on_depth=reports.append, **options
    )
    no_threads()
    search = Engine(hash_mb=1, skill=skill, threads=2).steps(position, limit, **options)
    assert timeless([*search, search.result]) == timeless([*reports, expected])


@pytest.mark.parametrize("position", [STANDARD, STARTPOS, TWO_ROWS, WIN_IN_11], ids=str)
@pytest.mark.parametrize("limit", [Limit(time=0.05), Limit(south_clock=0.3)], ids=["time", "clock"])
def test_it_keeps_the_time_by_itself(engine, no_threads, position, limit):
    no_threads()
    search = engine.steps(position, limit, prove=True)
    assert any(search)
    list(search)
    check_lines(position, search.result)


@pytest.mark.parametrize(
    ("position", "depth"), [(STANDARD, None), (STARTPOS, None), (STANDARD, 64)]
)
def test_an_endless_search_takes_short_steps_until_stopped(engine, no_threads, position, depth):
    no_threads()
    search = engine.steps(position, Limit(depth=depth), multipv=2)
    assert None in list(islice(search, 25))
    assert search.result is None
    search.stop()
    assert len(list(search)) <= 1
    check_lines(position, search.result)
    assert search.result.nodes < 26 * 1.1 * STEP_NODES


def test_short_steps_still_prove_and_shorten_a_win(engine, no_threads):
    no_threads()
    for position, plies in (WIN_IN_11, 11), (wins_in(7)[0], 7):
        search = engine.steps(position, Limit(), prove=True)
        list(search)
        assert search.result.lines[0].text == f"win in {plies}"


def test_pondering_goes_on_until_the_hit(engine, no_threads):
    no_threads()
    search = engine.steps(STANDARD, Limit(time=0), ponder=True)
    assert len(list(islice(search, 10))) == 10
    search.ponderhit()
    assert len(list(search)) <= 1


def test_the_engine_is_busy_until_the_search_ends_or_is_closed(engine):
    search = engine.steps(STANDARD, Limit())
    next(search)
    with pytest.raises(RuntimeError, match="busy"):
        engine.analyse(STANDARD, Limit(depth=1))
    search.close()
    assert engine.analyse(STANDARD, Limit(depth=1)).depth == 1


def test_the_screening_of_set_ups_on_two_rows_pauses(monkeypatch):
    monkeypatch.setattr("gyges_engine.engine.steps.STEP_SECONDS", 0)
    evaluate = Mock(wraps=api.search.evaluate)
    monkeypatch.setattr(api.search, "evaluate", evaluate)
    counts = []
    for _ in Engine(hash_mb=1).steps(TWO_ROWS, Limit(depth=2, time=600)):
        counts.append(evaluate.call_count)
        evaluate.reset_mock()
    assert max(counts) < 40 < sum(counts) / 3
