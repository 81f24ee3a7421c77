import shutil
import subprocess
import sys
from pathlib import Path

from gyges_engine import Engine, Limit, Position
from gyges_engine.kernel.api.parameters import TABLE, tuned_values

TUNED = tuned_values()
DATA = Path(__file__).parents[1] / "data"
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


def test_every_value_is_within_its_range():
    assert all(each.low <= each.value <= each.high for each in TABLE.values())


def test_a_released_folder_goes_on(tmp_path):
    folder = Path(shutil.copytree(DATA / "tuning-v1", tmp_path / "run"))
    before = (folder / "tuning.jsonl").read_bytes()
    assert tune("run", folder, "--pairs", 6, "--nodes", 1000).returncode == 0
    after = (folder / "tuning.jsonl").read_bytes()
    assert after.startswith(before)
    assert (before.count(b"\n"), after.count(b"\n")) == (4, 7)
