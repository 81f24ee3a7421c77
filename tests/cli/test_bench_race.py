"""`gyges bench --engine` and `--stopwatch`, against real processes.

A planted time is a sleep, which a busy machine can only lengthen, or a figure that is reported.
"""

import json
import re
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from processes import PATIENCE, descendants, is_gone, python, wait_until
from slow_generator import command as planted

from gyges_engine import Position
from gyges_engine.benchmark.race import FEWEST_ROUNDS
from gyges_engine.benchmark.rivals import PerftRival, Stopwatch
from gyges_engine.engine.perft import perft

SMALL = "100000/020000/000000/000000/001000/002000 s"
RULES_DIFFER = "201123/000000/000030/300000/000000/221301 n"


@pytest.fixture
def bench(gyges, tmp_path):
    """Runs the fewest rounds on one position. Gives the status, the JSON and its programs."""

    def run(*arguments, position=SMALL):
        (file := tmp_path / "mine.txt").write_text(position, encoding="utf-8")
        done = gyges("bench", "--positions", file, "--time", 0, "--json", *arguments)
        report = json.loads(done.out, parse_constant=pytest.fail)
        assert "100% done" in done.err
        return done.status, report, report["programs"]

    return run


def engines(*commands):
    return ["--depth", 2, *(word for command in commands for word in ("--engine", command))]


def test_a_planted_slowdown_is_measured_and_a_slow_protocol_is_not(bench):
    seconds = 0.3
    status, _, (slow, chatty) = bench(*engines(planted(work=seconds), planted(latency=seconds)))
    assert (status, slow["name"], chatty["name"]) == (0, "Fake", "Fake (2)")
    (row,) = slow["rows"]
    assert (row["positions"], row["work"], row["rounds"]) == ("file", "perft 2", FEWEST_ROUNDS)
    assert 1 < row["low"] <= row["ratio"] <= row["high"]
    sequences = perft(Position.parse(SMALL), 2) - perft(Position.parse(SMALL), 1)
    assert sequences / row["speed"] > seconds / 2
    speed = chatty["rows"][0]["speed"]
    assert speed is None or speed > row["speed"]  # None says that no time was left to measure.


def test_a_wrong_count_is_caught_and_gets_no_ratio(bench):
    commands = planted("--quirk", "miscount"), planted(total=1), planted(total=0, work=0.01)
    status, _, (wrong_row, wrong_total, sound) = bench(*engines(*commands))
    right = perft(Position.parse(SMALL), 2)
    assert (status, wrong_row["rows"], wrong_total["rows"]) == (1, [], [])
    assert wrong_row["faults"] == [
        f"it counts {right + 1} where {right} is right; "
        f'`gyges perft 2 "{SMALL}" --rules classic --engine COMMAND` looks for the cause'
    ]
    assert "it counts" in wrong_total["faults"][0]
    assert (sound["faults"], sound["rows"][0]["rounds"]) == ([], FEWEST_ROUNDS)


def test_a_crash_is_reported_and_the_race_goes_on(bench, tmp_path):
    commands = planted(crash_at=6), planted(crash_at=0), planted("--quirk", "no-perft")
    status, _, (once, always, lacking) = bench(*engines(*commands))
    (fault,) = once["faults"]
    assert status == 1
    assert re.search(f'exited with code 1 .* the generator crashes, in perft 1 "{SMALL}"', fault)
    assert once["rows"][0]["rounds"] == FEWEST_ROUNDS - 1
    assert (len(always["faults"]), always["rows"]) == (3, [])
    assert len(lacking["faults"]) == 1 and "has no `go perft`" in lacking["faults"][0]


def test_a_program_that_hangs_is_dropped(bench, tmp_path):
    hanging = planted(hang_at=0, marker=str(tmp_path / "hung"))
    status, _, programs = bench(*engines(hanging), "--stopwatch", hanging, "--timeout", 0.2)
    assert status == 1
    assert [len(program["faults"]) for program in programs] == [1, 1]
    assert all("in time" in program["faults"][0] for program in programs)


def test_the_timeout_ends_a_perft_that_is_far_too_deep(bench):
    arguments = *engines(planted()), "--depth", 10, "--timeout", 0.2
    status, _, (program,) = bench(*arguments, position="standard")
    assert status == 1
    assert "in time" in program["faults"][0]


def test_each_dialect_is_timed_under_the_rules_that_all_play(bench):
    commands = [planted("--dialect", dialect, total=0) for dialect in ("ugi", "helios")]
    crowded = "000000/000000/000000/000000/123123/123123 n"
    status, report, programs = bench(*engines(*commands), position=crowded)
    assert (status, report["rules"]) == (0, "helios")
    assert [program["rows"][0]["rounds"] for program in programs] == [FEWEST_ROUNDS] * 2


@pytest.mark.parametrize(("work", "depth"), [(1.0, 2), (0, 4)])
def test_a_slow_engine_gets_a_shallower_perft(monkeypatch, work, depth):
    monkeypatch.setattr("gyges_engine.benchmark.rivals._MOST_SECONDS", 1.0 if work else 10**6)
    monkeypatch.setattr("gyges_engine.benchmark.rivals._MOST_BOARDS", 2000)
    rival = PerftRival(planted(work=work), None, PATIENCE)
    try:
        assert rival.compare([Position.parse(SMALL)], 0)[0].work == f"perft {depth}"
    finally:
        rival.close()


def test_our_own_engine_and_stopwatch_on_the_shipped_sets(gyges):
    rules = "modern+no-replacement"
    run = gyges("bench", *engines("self"), "--stopwatch", "self", "--rules", rules, "--time", 0)
    assert run.status == 0, run
    assert f"{rules} rules" in run.out.splitlines()[0]
    for positions in "games", "early":
        assert re.search(f"^perft 2 +{positions} ", run.out, re.MULTILINE)
        figures = r" +[\d.,]+ +[\d.,]+ to [\d.,]+ +[\d.]+ [ kMG] +[\d.]+ [ kMG]$"
        assert len(re.findall(f"^[a-z, ]+ {positions}{figures}", run.out, re.MULTILINE)) == 8


def test_a_stopwatch_s_loops_are_timed_and_checked(bench):
    commands = [
        planted(move_sets=4e6, move_list=8e6, win_test=1e6),
        planted(move_list=1000, rules="classic"),
        planted(move_sets=1000, drift=1),
        planted(move_list=0),
        planted(move_list=1000, crash_at=0),
        planted(),
    ]
    arguments = [word for command in commands for word in ("--stopwatch", command)]
    south = RULES_DIFFER.replace(" n", " s")
    status, _, (sound, *faulty) = bench(*arguments, "--rules", "modern", position=south)
    rows = {row["work"]: row for row in sound["rows"]}
    assert (status, sound["faults"], len(rows)) == (1, [], 6)
    for loop, speed in {"move_sets": 250, "move_list_single": 125, "win_test": 1000}.items():
        assert rows[loop]["speed"] == pytest.approx(speed)
        assert rows[loop]["ratio"] == pytest.approx(rows[loop]["our_speed"] / speed)
    assert not any(program["rows"] for program in faulty)
    expected = [
        "587,000, and 592,000 is right; that is right with --rules classic",
        "move_sets, repeated, gave the checksum",
        "cannot take 0 nanoseconds",
        "the generator crashes",
        "none of the loops",
    ]
    for program, fault in zip(faulty, expected, strict=True):
        assert fault in program["faults"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_kill_leaves_no_process_and_ctrl_c_prints_the_rounds_so_far(tmp_path, how):
    (file := tmp_path / "mine.txt").write_text(SMALL, encoding="utf-8")
    hanging = planted("--spin", hang_at=4, marker=str(tmp_path / "hung"))
    arguments = "bench", "--positions", file, "--json", *engines(hanging)
    environment = {"TMPDIR": str(tmp_path)}
    with python("-m", "gyges_engine", *arguments, stdout=subprocess.PIPE, env=environment) as bench:
        wait_until((tmp_path / "hung").exists)
        children = descendants(bench)
        bench.send_signal(getattr(signal, how))
        printed, _ = bench.communicate(timeout=PATIENCE)
    assert len(children) >= 2
    wait_until(lambda: all(map(is_gone, children)))
    if how == "SIGINT":
        assert bench.returncode == 130
        assert json.loads(printed)["programs"][0]["rows"][0]["rounds"] == 2


def test_a_cluster_runs_the_race(bench, dask):
    dask.add_worker()
    status, _, (program,) = bench(*engines(planted()), "--scheduler", dask.address)
    assert (status, program["rows"][0]["rounds"]) == (0, FEWEST_ROUNDS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--engine", "./absent"], "cannot start ./absent"),
        (["--stopwatch", "./absent"], "cannot start ./absent"),
        (["--engine", planted("--dialect", "helios"), "--rules", "modern"], "not play modern"),
        (["--stopwatch", "self", "--depth", 3], "--depth needs --engine"),
        (["--time", 1], "need --engine or --stopwatch"),
        (["--engine", "self", "--depth", 1], "--depth"),
        (["--engine", "self", "--time", "inf"], "--time must be"),
        (["--engine", "self", "--timeout", 0], "--timeout must be"),
    ],
)
def test_refusals(gyges, arguments, message):
    assert message in gyges("bench", *arguments).refusal()


def test_our_stopwatch_answers_none_for_a_loop_that_it_lacks(tmp_path):
    (file := tmp_path / "mine.txt").write_text(SMALL, encoding="utf-8")
    with closing(Stopwatch("self", file, PATIENCE)) as ours:
        assert ours.time("captures") is None
        assert ours.time("move_list")[1] == perft(Position.parse(SMALL, "helios"), 1)
