import json
import shlex
import sys

import fake_engine
import pytest


def fake(*flags):
    return shlex.join(fake_engine.command(*flags))


def test_a_failure_shows_its_traffic_and_sets_the_status(gyges):
    run = gyges("check-engine", fake("--quirk", "idle-stop", "--name", "\x1b[2J"), "--timeout", 60)
    lines = run.out.splitlines()
    (failure,) = [index for index, line in enumerate(lines) if "FAIL" in line]
    assert run.status == 1
    assert lines[0] == "UCI"
    assert lines[failure].split()[:4] == ["FAIL", "stop", "while", "idle"]
    assert "< bestmove 0000" in map(str.strip, lines[failure : failure + 7])
    assert ", 1 fail, " in lines[-1]
    assert "\x1b" not in run.out


def test_a_warning_does_not_fail(gyges, tmp_path):
    engine = fake("--quirk", "nameless", "--pid-file", "pid")
    run = gyges("check-engine", engine, "--json", "--timeout", 60, "--folder", tmp_path)
    result = json.loads(run.out)
    assert (run.status, result["passed"]) == (0, True)
    assert {row["check"]: row["status"] for row in result["rows"]}["id name"] == "warn"
    assert (tmp_path / "pid").exists()


def test_a_program_that_is_no_engine_fails_its_first_row(gyges):
    run = gyges("check-engine", shlex.join([sys.executable, "-S", "-c", "1 / 0"]))
    assert run.status == 1
    assert "FAIL  handshake" in run.out
    assert "ZeroDivisionError" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no-such-engine"], "no such program"),
        (["self", "--rules", "chess"], "unknown rules"),
        (["self", "--timeout", "nan"], "the timeout must be above 0"),
        (["self", "--folder", "no-such-folder"], "folder does not exist"),
        ([fake("--dialect", "helios"), "--rules", "classic"], "does not play classic rules"),
    ],
)
def test_bad_input_is_refused(gyges, arguments, cause):
    assert cause in gyges("check-engine", *arguments).refusal()
