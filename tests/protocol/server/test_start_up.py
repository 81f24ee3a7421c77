"""What is loaded when, with an empty cache and with a warm one."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import descendants, is_gone, wait_until
from protocol.server.wire import COMMAND, PATIENCE, WIN_IN_3, WIN_IN_11, best_move, transcript

from gyges_engine import Position, __version__
from gyges_engine.kernel import api

PROBE = (sys.executable, str(Path(__file__).with_name("probe.py")))
WITHOUT_EXECUTABLE_MEMORY = """
import ctypes, sys
PR_SET_MDWE = 65
if sys.platform != "linux" or ctypes.CDLL(None).prctl(PR_SET_MDWE, 1, 0, 0, 0):
    sys.exit(77)
from gyges_engine.protocol.server import main
main()
"""


def cache_without(part, folder):
    """A copy of the kernel's cache, from which only this part has to be compiled."""
    api.load("rules", "search")
    source = api.cached_in("rules")
    shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns(f"{part}*"))
    return str(folder)


def probed(lines):
    return [line.removeprefix("probe ") for line in lines if line.startswith("probe ")]


@pytest.mark.parametrize("protocol", ["uci", "ugi"])
def test_handshake_on_an_empty_cache_loads_no_kernel(new_wire, tmp_path, protocol):
    wire = new_wire(PROBE, GYGES_CACHE_DIR=str(tmp_path))
    wire.send(protocol, "quit")
    lines = wire.rest()
    assert lines[-1] == f"{protocol}ok"
    assert not {"import llvmlite", "import numpy", "compiler"} & set(probed(lines))


def test_a_warm_start_needs_no_numba_and_loads_nothing_after_readyok(new_wire):
    api.load("rules", "search")
    wire = new_wire(PROBE)
    before = set(probed(wire.tell("uci")))
    assert "machine code" in before
    assert not {"import numba", "import numpy", "compiler"} & before
    assert not {"import concurrent.futures", "import gyges_engine.solver"} & before
    lines = wire.tell("setoption name Hash value 2", "ucinewgame", "eval")
    for commands in [
        ("position startpos", "go movetime 10"),
        ("position startpos moves 321123", "go wtime 100 btime 100"),
        ("position standard moves c1-c2", "query gameover", "go depth 3"),
        ("setoption name Rules value modern", "setoption name MultiPV value 3", "go nodes 999"),
        (f"position fen {WIN_IN_3}", "go mate 2 movetime 500"),
        ("setoption name Rules value helios", f"position fen {WIN_IN_11}", "go nodes 200000"),
    ]:
        lines += wire.search(*commands)
    assert probed(lines) == []


def test_go_and_stop_during_a_compilation_as_gygesui_sends_them(new_wire, tmp_path, capfd):
    wire = new_wire(GYGES_CACHE_DIR=cache_without("rules", tmp_path))
    wire.send("ugi", "setpos start", "setoption maxTime 3600", "setoption maxPly 99", "go")
    lines = wire.search("stop")
    Position.parse("standard", "helios").play(best_move(lines))
    assert "Compiling" in capfd.readouterr().err
    assert all(line.startswith(("id ", "option ", "ugiok", "info ", "bestmove ")) for line in lines)


def test_quit_does_not_wait_for_the_compiler(new_wire, tmp_path):
    wire = new_wire(PROBE, GYGES_CACHE_DIR=str(tmp_path))
    wire.send("go depth 1")
    wire.until("probe compiler")
    wait_until(lambda: descendants(wire.process))
    compilers = descendants(wire.process)
    wire.send("quit")
    assert not any(line.startswith("info depth") for line in wire.rest())
    assert wire.process.returncode == 0
    wait_until(lambda: all(map(is_gone, compilers)))
    assert not any(tmp_path.glob("*/*.o"))


@pytest.mark.parametrize("go", ["go mate 10", "go infinite"])
def test_stop_does_not_wait_for_the_prover_to_compile(new_wire, tmp_path, go):
    wire = new_wire(PROBE, GYGES_CACHE_DIR=cache_without("proof", tmp_path))
    wire.tell("uci")
    wire.send("setoption name Rules value helios", f"position fen {WIN_IN_11}", go)
    wire.until("probe compiler")
    for command in "stop", "go depth 2":
        Position.parse(WIN_IN_11, "helios").play(best_move(wire.search(command)))
    assert not any(tmp_path.glob("*/proof.o"))


@pytest.mark.parametrize("script", ["isready", "position standard moves c1-c2", "go depth 1"])
def test_forbidden_executable_memory_gets_one_line_and_no_readyok(script):
    api.load("rules", "search")
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXECUTABLE_MEMORY],
        input=script,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    if done.returncode == 77:
        pytest.skip("only Linux 6.3 and newer can forbid it")
    (said,), (logged,) = done.stdout.splitlines(), done.stderr.splitlines()
    assert said.removeprefix("info string error: ") == logged.removeprefix("gyges_engine: ")
    assert ("executable memory" in said, done.returncode) == (True, 1)


def test_rules_flag_presets_the_option_in_both_dialects():
    lines = transcript("ugi\nd\nsetpos start\nshowpos\n", "--rules", "Modern")
    assert lines[2].startswith("option name Rules type combo default modern var classic var modern")
    assert lines.count("Rules: modern") == 2


def test_version_flag():
    assert transcript("", "--version") == [f"gyges_engine {__version__}"]


def test_unknown_rules_get_one_line_and_status_2():
    done = subprocess.run(
        [*COMMAND, "--rules", "chess"], input=b"", capture_output=True, timeout=PATIENCE
    )
    (line,) = done.stderr.decode("utf-8").splitlines()
    assert "'chess'" in line
    assert (done.returncode, done.stdout) == (2, b"")
