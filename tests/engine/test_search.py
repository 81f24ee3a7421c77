"""A search in the background: stopping, pondering, callbacks and Ctrl-C."""

import _thread
import contextlib
import queue
import subprocess
import sys
import threading

import pytest
from engine.oracle import PATIENCE, STANDARD, WIN_IN_1, check_lines

from gyges_engine import Analysis, Engine, Limit, Position
from gyges_engine.errors import GygesError


@pytest.fixture
def start(engine):
    """Starts searches, and leaves none running. Their reports go to `search.depths`."""
    searches = []

    def start(limit, position=STANDARD, **options):
        depths = queue.SimpleQueue()
        searches.append(engine.start(position, limit, **{"on_depth": depths.put} | options))
        searches[-1].depths = depths
        return searches[-1]

    yield start
    for search in searches:
        search.stop()


def reach(search, depth):
    while search.depths.get(timeout=PATIENCE).depth < depth:
        pass


def fail(_):
    raise ZeroDivisionError


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("text", ["standard", "startpos"])
def test_stop_ends_an_endless_search(engine, start, threads, text):
    engine.threads, position, results = threads, Position.parse(text), []
    search = start(Limit(), position, on_done=results.append)
    reach(search, 2)
    assert (search.wait(0), search.done) == (None, False)
    search.stop()
    check_lines(position, search.wait(PATIENCE))
    assert (results, search.done) == ([search.wait()], True)


def test_a_search_that_is_stopped_before_its_turn_moves_and_spares_the_one_running(start):
    first = start(Limit())
    reach(first, 1)
    second = start(Limit())
    second.stop()
    reach(first, 4)
    assert not first.done
    assert not second.done
    first.stop()
    check_lines(STANDARD, second.wait(PATIENCE))


def test_a_late_stop_or_deadline_does_not_reach_the_next_search(start):
    old = start(Limit(depth=1, time=0.001))
    old.wait(PATIENCE)
    new = start(Limit(depth=4), on_depth=lambda _: (old.stop(), old.ponderhit()))
    assert new.wait(PATIENCE).depth == 4


def test_a_time_limit_is_used_and_ends_the_search(start):
    assert start(Limit(time=0.05)).wait(PATIENCE).time >= 0.05
    assert start(Limit(south_clock=0.3)).wait(PATIENCE).best_move


def test_a_forced_move_takes_no_time_from_the_clock(start):
    assert start(Limit(south_clock=1e6), root_moves=["c1-c2"]).wait(PATIENCE).depth == 1


@pytest.mark.parametrize("limit", [Limit(time=0), Limit(south_clock=0.02)], ids=["time", "clock"])
def test_pondering_outlasts_the_limit_until_the_hit(start, limit):
    search = start(limit, ponder=True)
    reach(search, 4)
    assert not search.done
    search.ponderhit()
    assert search.wait(PATIENCE).depth >= 4


def test_a_hit_on_the_heels_of_the_start_is_not_lost(start):
    for _ in range(20):
        search = start(Limit(time=0), ponder=True)
        search.ponderhit()
        assert search.wait(PATIENCE).best_move


@pytest.mark.parametrize("threads", [1, 3])
def test_an_error_in_on_depth_is_raised_and_the_engine_lives(engine, start, threads):
    engine.threads, results = threads, []
    with pytest.raises(ZeroDivisionError):
        start(Limit(), on_depth=fail, on_done=results.append).wait(PATIENCE)
    assert results == [Analysis()]
    assert start(Limit(depth=3)).wait(PATIENCE).depth == 3


def test_an_error_in_on_done_is_raised(start):
    with pytest.raises(ZeroDivisionError):
        start(Limit(depth=1), on_done=fail).wait(PATIENCE)


def test_on_done_may_search_again(engine, start):
    results = []
    start(Limit(depth=1), on_done=lambda _: results.append(engine.analyse(WIN_IN_1, Limit()))).wait(
        PATIENCE
    )
    assert results[0].best_move.is_goal


def test_evaluate_during_a_search(engine, start):
    expected = engine.evaluate(STANDARD)
    search = start(Limit(), Position.parse("standard", "helios"))
    reach(search, 2)
    assert {engine.evaluate(STANDARD) for _ in range(50)} == {expected}


def test_on_depth_cannot_take_the_table_from_under_its_own_search(engine, start):
    def resize(_):
        with contextlib.suppress(GygesError, RuntimeError):
            engine.set_hash(2)
        sizes.append(engine.hash_mb)

    sizes = []
    start(Limit(depth=2), on_depth=resize).wait(PATIENCE)
    assert sizes == [1, 1]


def test_ctrl_c_while_the_thread_starts_leaves_no_search_behind(engine, start, monkeypatch):
    def interrupted(thread, really_start=threading.Thread.start):
        monkeypatch.undo()
        really_start(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        engine.analyse(STANDARD, Limit())
    assert start(Limit(depth=2)).wait(PATIENCE).depth == 2


def test_ctrl_c_stops_the_search_and_the_engine_lives(engine, start):
    def interrupt(analysis):
        if analysis.depth == 4:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        engine.analyse(STANDARD, Limit(), on_depth=interrupt)
    assert start(Limit(depth=2)).wait(PATIENCE).depth == 2


def test_no_thread_outlives_its_search():
    before = set(threading.enumerate())
    Engine(hash_mb=1, threads=3).analyse(STANDARD, Limit(depth=3, time=10 * PATIENCE))
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
        assert not thread.is_alive()


ABANDON = """
import sys, threading
from gyges_engine import Engine, Limit, Position

engine, deep = Engine(threads=2), threading.Event()
assert "numpy" not in sys.modules
engine.start(Position.parse(), Limit(), on_depth=lambda analysis: analysis.depth > 2 and deep.set())
deep.wait()
"""


def test_a_program_may_end_while_its_search_runs():
    done = subprocess.run([sys.executable, "-c", ABANDON], capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("nodes", [2000, 3000, 4500, 6000])
def test_a_search_that_stops_inside_a_depth_keeps_all_its_lines(nodes):
    analysis = Engine(hash_mb=1).analyse(Position.parse(), Limit(nodes=nodes), multipv=5)
    assert len({line.pv[0] for line in analysis.lines}) == 5
