import subprocess
import sys
from pathlib import Path

from gyges_engine import Engine, Limit, Position
from gyges_engine.engine.constants import TUNED

TUNE = [sys.executable, str(Path(__file__).parents[2] / "tools" / "tune.py")]


def tune(*arguments, stdin=""):
    command = [*TUNE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=600)


def test_a_run_moves_the_constants_and_resumes_where_it_was(tmp_path):
    command = ("run", tmp_path, "--pairs", 12, "--nodes", 1000)
    whole = tune(*command).stdout
    found = dict(line.strip(' ",').split('": ') for line in whole.splitlines())
    assert list(found) == list(TUNED)
    assert any(int(found[name]) != value for name, value in TUNED.items())

    log = tmp_path / "tuning.jsonl"
    log.write_bytes(log.read_bytes()[:-1000])
    assert tune(*command).stdout == whole


def test_the_engine_searches_with_the_changed_constant():
    usual = Engine().analyse(Position.parse(), Limit(depth=4)).nodes
    for change, same in (
        (f"gap_reduction={TUNED['gap_reduction']}", True),
        ("rank_reduction=99", False),
    ):
        said = tune("engine", change, stdin="uci\ngo depth 4\n").stdout
        assert "bestmove" in said
        assert (f" nodes {usual} " in said) == same


def test_an_unknown_constant_is_refused():
    refused = tune("engine", "speed=11")
    assert refused.returncode == 2
    assert "'speed=11' is not NAME=NUMBER" in refused.stderr
