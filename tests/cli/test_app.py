"""What all commands share: help, refusals, closed pipes, Ctrl-C and the first run."""

import os
import signal
import subprocess
import sys

import pytest

from gyges_engine import __version__
from gyges_engine.cli.app import COMMANDS

GYGES = [sys.executable, "-m", "gyges_engine"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
PATIENCE = 300

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture
def start():
    processes = []

    def start_process(*arguments, command=GYGES, **keywords):
        processes.append(subprocess.Popen([*command, *arguments], **{**PIPES, **keywords}))
        return processes[-1]

    yield start_process
    for process in processes:
        with process:
            process.kill()


def gyges_after(*preamble):
    """A command for `gyges` that first runs these lines."""
    script = [*preamble, "from gyges_engine.cli import main; main()"]
    return [sys.executable, "-c", "\n".join(script)]


@pytest.mark.parametrize("arguments", [[], ["--help"], ["-h"]])
def test_help_lists_every_command(gyges, arguments):
    run = gyges(*arguments)
    assert run.status == 0
    assert all(f"\n  {name} " in run.out for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(gyges, name):
    run = gyges(name, "--help")
    assert run.status == 0
    assert run.out.startswith(f"Usage: gyges {name} ")


def test_version(gyges):
    assert gyges("--version") == (0, f"gyges {__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analise"], "Did you mean 'analyse'"),
        (["--colour"], "No such option"),
        (["moves", "--rules"], "requires an argument"),
        (["analyse", "--file", "x\n\x1b[2J"], r"cannot read x\n\x1b[2J"),
        *(
            ([*command, "--rules", "chess"], "unknown rules 'chess'")
            for command in (["analyse"], ["moves"], ["perft", "1"], ["engine"])
        ),
    ],
)
def test_bad_usage_gets_one_line(gyges, arguments, cause):
    assert cause in gyges(*arguments).refusal()


@pytest.mark.parametrize(("arguments", "answer"), [(["--help"], "Usage"), (["engine"], "uciok")])
def test_help_and_the_handshake_import_no_numba(start, arguments, answer):
    timed = [sys.executable, "-X", "importtime", *GYGES[1:]]
    process = start(*arguments, command=timed, stdin=subprocess.PIPE)
    out, imports = process.communicate("uci\nquit\n", PATIENCE)
    assert (process.returncode, answer in out) == (0, True)
    assert ("typer" in imports) == (arguments != ["engine"])
    assert "numba" not in imports
    assert "numpy" not in imports


def test_the_engine_takes_its_rules_from_the_command_line(start):
    process = start("engine", "--rules", "modern", stdin=subprocess.PIPE)
    out, _ = process.communicate("uci\nposition standard\ngo perft 2\n", PATIENCE)
    assert "57330" in out


def test_a_console_that_lacks_a_character_still_gets_the_message(start):
    process = start("moves", "→", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (2, "")
    assert err.startswith(r"gyges: '\u2192' is not a position")


@posix_only
@pytest.mark.parametrize("arguments", [["moves", "startpos"], ["analyse", "--depth", "2"]])
def test_a_reader_that_has_left_is_no_error_to_print(start, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(*arguments, stdout=writing)
    os.close(writing)
    _, err = process.communicate(timeout=PATIENCE)
    assert [line for line in err.splitlines() if not line.startswith("Compiling")] == []


@posix_only
def test_ctrl_c_ends_a_search_with_the_best_move_so_far(start):
    process = start("analyse", "--depth", "60")
    next(line for line in process.stdout if line.startswith("    2"))
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert "Best move: " in process.stdout.read()
    assert "Traceback" not in process.stderr.read()


@posix_only
@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_ends_a_perft_without_a_count(start, threads):
    once_counting = [
        "import os, signal, threading",
        "from gyges_engine.kernel import api",
        "from gyges_engine.cli import app, perft",
        "api.load('rules', 'perft')",
        "threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()",
    ]
    process = start("perft", "9", "--threads", threads, command=gyges_after(*once_counting))
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (130, "")
    assert "Traceback" not in err


@posix_only
def test_the_first_run_says_that_it_is_compiling_and_can_be_interrupted(start, tmp_path):
    cold = {**os.environ, "GYGES_CACHE_DIR": str(tmp_path)}
    process = start("moves", env=cold)
    notice = process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert notice.startswith("Compiling the kernel (rules), once")
    assert process.wait(PATIENCE) == 130
    assert process.stdout.read() == process.stderr.read().strip() == ""
