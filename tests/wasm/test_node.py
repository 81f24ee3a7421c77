"""`node gyges-engine.mjs`. A start takes seconds, so most tests share one process."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from matches import logged
from protocol.server.wire import (
    PATIENCE,
    WIN_IN_7,
    WIN_IN_11,
    Wire,
    best_move,
    errors,
    reports,
)
from signature import SIGNATURE
from static_host import built_folder
from wasm.runtimes import node_command

DATA = Path(__file__).parents[1] / "data"
PLAYED = (DATA / "positions.txt").read_text(encoding="utf-8").splitlines()[::100]
QUESTIONS = "fen", "moves", "safemoves", "threats", "route c1xe1-c4", "p1turn", "result"


def option(name, value):
    return f"setoption name {name} value {value}"


SCRIPTS = {
    "nodes": ["position standard", "go nodes 300000", "go nodes 50000"],
    "games": [line for each in PLAYED for line in (f"position fen {each}", "go depth 7")],
    "lines": [option("MultiPV", 3), option("UCI_ShowWDL", "true"), "go depth 6"],
    "contempt": [option("Contempt", 50), option("PlayOnLine", "true"), "go nodes 200000"],
    "prover": [
        *(option("Rules", "helios"), option("UCI_AnalyseMode", "true")),
        *(f"position fen {WIN_IN_11}", "go nodes 300000", f"position fen {WIN_IN_7}", "go depth 9"),
    ],
    "book": [
        *("position startpos", "go nodes 20000", "position startpos moves 123321", "go depth 3"),
        *("position startpos moves 112332 112233", "go depth 3"),
    ],
    "set-ups": [option("OwnBook", "false"), "position startpos moves 123321", "go nodes 30000"],
    "rules": [
        line
        for rules in ("modern", "helios", "classic+no-replacement", "classic+two-rows")
        for line in (option("Rules", rules), "position standard", "go depth 5", "go perft 2")
    ],
    "levels": [
        line for n in (0, 5, 9, 12, 19) for line in (option("Skill Level", n), "go depth 5")
    ],
    "queries": ["d", "eval", *(f"query {each}" for each in QUESTIONS), "query é", "go perft 3"],
    "hand-written": [option("EvalFile", "hand-written"), "go depth 5"],
    "network": [option("EvalFile", DATA / "network-v3.net"), "go depth 5"],
    "helios": ["setpos bench", "setoption maxPly 5", "go", "showpos"],
}
DEFAULTS = {
    "Rules": "classic",
    "MultiPV": 1,
    "Contempt": 0,
    "Skill Level": 20,
    "EvalFile": "<empty>",
    "OwnBook": "true",
    "PlayOnLine": "false",
    "UCI_ShowWDL": "false",
    "UCI_AnalyseMode": "false",
    "Hash": 4,
}


@pytest.fixture(scope="module")
def engines():
    """The engine under Node, and the native one."""
    with Wire(node_command()) as wasm, Wire() as native:
        yield wasm, native


def reset(wire):
    wire.tell(*(option(*each) for each in DEFAULTS.items()), "uginewgame", "position standard")
    return wire


@pytest.fixture
def wasm(engines):
    return reset(engines[0])


def untimed_replies(wire, script):
    lines = []
    for command in script:
        wire.send(command)
        if command.startswith("go"):
            lines += wire.until("Nodes searched" if "perft" in command else "bestmove")
    return [re.sub(r" (time|nps) [\d.]+", "", line) for line in lines + wire.tell()]


@pytest.mark.parametrize("name", SCRIPTS)
def test_every_line_is_the_native_engines_but_for_its_times(engines, name):
    ours, native = (untimed_replies(reset(wire), SCRIPTS[name]) for wire in engines)
    assert ours == native
    assert len(errors(ours)) == (name == "queries")


def run(*arguments, script=b"", command=None):
    command = [*(command or node_command()), *arguments]
    done = subprocess.run(command, input=script, capture_output=True, timeout=PATIENCE)
    return done.returncode, done.stdout.decode().splitlines(), done.stderr.decode()


def test_the_signature_is_the_native_one():
    status, lines, _ = run("bench")
    assert (status, lines[-1].split()[:2]) == (0, [str(SIGNATURE), "nodes"])


@pytest.mark.parametrize("go", ["go infinite", "go movetime 3600000", "go ponder movetime 1"])
def test_commands_are_heard_during_a_search(wasm, go):
    wasm.send(go)
    wasm.until("info depth 6")
    assert not any(line.startswith("bestmove") for line in wasm.tell())
    wasm.send("query p1turn")
    assert wasm.until("response")[-1] == "response true"
    assert best_move(wasm.search("stop")) in wasm.query("safemoves").split()


def test_a_perft_and_a_search_to_a_depth_can_be_stopped(wasm):
    assert "Nodes searched" not in "".join(wasm.tell("go perft 20", "stop", "go infinite"))
    wasm.search("stop")
    assert int(reports(wasm.search("go depth 60", "stop"))[-1]["depth"]) < 60


def test_an_endless_analysis_proves_a_win(wasm):
    wasm.send(option("Rules", "helios"), f"position fen {WIN_IN_11}", "go infinite")
    while " mate " not in (line := wasm.until("info depth")[-1]):
        pass
    wasm.search("stop")
    assert int(reports([line])[0]["mate"]) >= 11


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Threads", 2, "Threads"),
        ("Hash", 1025, "Hash"),
        ("EvalFile", "missing.net", "missing.net"),
        ("EvalFile", DATA / "network-v1.net", "NumPy"),
    ],
)
def test_what_it_cannot_do_is_refused(wasm, name, value, cause):
    (error,) = errors(wasm.tell(option(name, value)))
    assert cause in error
    assert best_move(wasm.search("go depth 2")) != "0000"


def test_a_script_from_powershell_is_answered_to_its_unfinished_last_line():
    script = "\ufeffposition standard\r\ngo depth 3".encode("utf-16-le")
    status, lines, _ = run("--rules", "modern", script=script)
    assert (status, reports(lines)[-1]["depth"], lines[-1].split()[0]) == (0, "3", "bestmove")


def test_a_missing_file_is_named(tmp_path):
    shutil.copytree(built_folder(), tmp_path / "web", ignore=shutil.ignore_patterns("engine.bin"))
    status, lines, said = run(command=["node", tmp_path / "web" / "gyges-engine.mjs"])
    assert status == 1
    assert "engine.bin" in errors(lines)[0] and "engine.bin" in said


@pytest.mark.slow
def test_check_engine(gyges):
    done = gyges("check-engine", shlex.join(node_command()), "--json", "--timeout", PATIENCE)
    assert (done.status, json.loads(done.out)["passed"]) == (0, True)


def test_a_match_on_the_clock_ends_by_the_rules(gyges, tmp_path):
    terms = "--tc", "2+0.02", "--games", 2, "--seed", 1, "--timeout", PATIENCE, "--margin", PATIENCE
    assert (
        gyges("match", shlex.join(node_command()), "random", *terms, "--out", tmp_path).status == 0
    )
    assert [game.termination for game in logged(tmp_path)] == ["goal", "goal"]
