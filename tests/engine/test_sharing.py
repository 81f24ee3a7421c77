"""Engines that are copied, forked, or used from several threads."""

import copy
import os
import pickle
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from gyges_engine import Engine, Limit, LimitError, Position, Score, batch
from gyges_engine.network import DEFAULT_FILE, Weights, shipped_weights
from gyges_engine.solver.solver import Solver

STANDARD = Position.parse()
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and RLIMIT_AS")


def pickled(engine):
    return pickle.loads(pickle.dumps(engine))


def found(engine, rules):
    return replace(engine.analyse(STANDARD.with_rules(rules), Limit(depth=4)), time=0)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
def test_a_copy_has_the_same_settings_and_its_own_memory(duplicate):
    settings = {"hash_mb": 2, "eval_file": "hand-written", "move_overhead": 0.5}
    engine = Engine(**settings)
    engine.prepare()
    twin = duplicate(engine)
    search = engine.start(STANDARD.with_rules("helios"), Limit())
    try:
        assert found(twin, "classic") == found(Engine(**settings), "classic")
    finally:
        search.stop()
    assert (twin.hash_mb, twin.move_overhead) == (2, 0.5)


def test_a_copy_has_its_own_chance():
    engine, empty = Engine(hash_mb=1, own_book=True, seed=5), Position.parse("startpos")
    choices = [
        [each.analyse(empty, Limit(depth=1)).best_move for _ in range(8)]
        for each in (copy.copy(engine), engine)
    ]
    assert choices[0] == choices[1]
    assert len(set(choices[0])) > 1


def test_a_batch_gets_one_network_or_the_other_while_they_are_swapped(engine, game_positions):
    boards, files = batch.to_boards(game_positions * 5), ["hand-written", DEFAULT_FILE]
    right = [batch.evaluate(boards, engine=Engine(eval_file=file)).tolist() for file in files]

    def swap():
        for file in files * 10:
            engine.set_eval_file(file)

    swapper = threading.Thread(target=swap)
    swapper.start()
    while swapper.is_alive():
        assert batch.evaluate(boards, engine=engine).tolist() in right


def test_the_shipped_weights_are_held_once_and_cannot_overflow(engine):
    engine.prepare()
    held = engine._memory.shared, Solver(STANDARD, hash_mb=1).prover._memory.shared
    assert {bytes(shared.network) for shared in held} == {bytes(shipped_weights().network)}
    assert Weights.load(DEFAULT_FILE).to_bytes() == shipped_weights().to_bytes()


def test_a_position_without_a_move_is_evaluated_as_a_draw(engine):
    stuck = Position.parse("303030/222211/000001/130000/000000/000000 s", "helios")
    assert engine.evaluate(stuck) == Score(cp=0)
    assert batch.evaluate(batch.to_boards([str(stuck)]), "helios").tolist() == [0]


FORK = """
import os, threading
from gyges_engine import Engine, Limit, Position

engine, begun = Engine(hash_mb=1, threads=2), threading.Event()
search = engine.start(Position.parse(), Limit(), on_depth=lambda _: begun.set())
begun.wait()
if child := os.fork():
    status = os.waitpid(child, 0)[1]
    search.stop()
    print(status, search.wait().depth > 0)
else:
    engine.new_game()
    print(engine.analyse(Position.parse(), Limit(depth=3)).depth)
    search.stop()
    try:
        search.wait()
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
"""


@linux_only
def test_a_process_that_is_forked_during_a_search_can_use_the_engine():
    said = subprocess.check_output([sys.executable, "-c", FORK], encoding="utf-8", timeout=300)
    depth, refusal, parent = said.splitlines()
    assert (depth, parent) == ("3", "0 True")
    assert "forked" in refusal


FORK_WHILE_LOADING = """
import os, signal, sys, threading, time
from gyges_engine import Engine, Limit, Position, solve
from gyges_engine.engine.perft import perft

won = Position.parse("000000/000000/310200/221110/003200/030300 s")
use, slow_module = sys.argv[1:]
if "batch" in use:
    from gyges_engine import batch

def linger(event, arguments):
    if event == "exec" and getattr(arguments[0], "co_filename", "").endswith(slow_module):
        importing.set()
        time.sleep(0.2)

importing = threading.Event()
sys.addaudithook(linger)
thread = threading.Thread(target=lambda: eval(use))
thread.start()
assert importing.wait(200)
if child := os.fork():
    thread.join()
    os.waitpid(child, 0)
else:
    signal.alarm(100)
    print(eval(use))
"""


@linux_only
@pytest.mark.parametrize(
    ("use", "slow_module"),
    [
        ("Engine(hash_mb=1).analyse(won, Limit(depth=3)).score.win == 3", "jit/target.py"),
        ("solve(won, Limit(mate=3), hash_mb=1).plies == 3", "api/proof.py"),
        ("perft(Position.parse(), 2) > 224", "api/perft.py"),
        ("batch.count_moves(batch.to_boards([Position.parse()]))[0] == 224", "api/batch.py"),
    ],
    ids=["engine", "solver", "perft", "batch"],
)
def test_a_process_may_be_forked_while_another_thread_loads_the_kernel(use, slow_module):
    command = [sys.executable, "-c", FORK_WHILE_LOADING, use, slow_module]
    assert subprocess.check_output(command, encoding="utf-8", timeout=300) == "True\n"


def run_with_little_address_space(*arguments, stdin=""):
    import resource

    return subprocess.run(
        [sys.executable, "-m", "gyges_engine", *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2_500_000 << 10,) * 2),
    )


@linux_only
@pytest.mark.parametrize("command", [["analyse"], ["solve"], ["perft", "3"]], ids=lambda c: c[0])
@pytest.mark.parametrize(
    ("option", "cause"), [("--hash=4000", "a hash of 4,000 MB"), ("--threads=256", "256 threads")]
)
def test_what_is_beyond_the_process_limit_is_refused(command, option, cause):
    done = run_with_little_address_space(*command, option)
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]


@linux_only
def test_the_engine_refuses_such_a_hash_and_plays_on():
    script = "uci\nsetoption name Hash value 4000\nisready\ngo depth 2\n"
    said = run_with_little_address_space("engine", stdin=script).stdout
    assert said.index("a hash of 4,000 MB") < said.index("readyok") < said.index("bestmove")


def test_a_thread_that_the_system_denies_is_an_error_and_the_engine_lives(monkeypatch):
    def start(thread, really_start=threading.Thread.start):
        if threading.current_thread() is not threading.main_thread():
            raise RuntimeError("can't start new thread")
        really_start(thread)

    engine = Engine(hash_mb=1, threads=2)
    monkeypatch.setattr(threading.Thread, "start", start)
    with pytest.raises(LimitError, match="no room for 2 threads"):
        engine.analyse(STANDARD, Limit(depth=2))
    engine.threads = 1
    assert engine.analyse(STANDARD, Limit(depth=2)).depth == 2
