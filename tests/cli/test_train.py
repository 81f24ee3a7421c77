"""What `gyges train` does before it needs PyTorch. The trainings are in tests/training."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OLD_OPTIONS = ["--width", "64", "--samples", "1000", "--window", "3", "--stage", "2:1:0.004"]


@pytest.fixture
def old_folder(tmp_path):
    return shutil.copytree(ROOT / "tests" / "data" / "training-v1", tmp_path / "old")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], 'needs the train extra: pip install ".[train]"'),
        (["--stage", "many"], "'many' is not like"),
        (["--stage", "1e18:1:0.1"], "is not like"),
        (["--stage", "1:40:0.1"], "a depth from 1 to 32"),
        (["--width", "100"], "--width must be a multiple of 64"),
        (["--policy-width", "100"], "--policy-width must be a multiple of 64"),
        (["--heads", "policy"], "name one with --start"),
        (["--start", "shipped", "--width", "64"], "which --width must reach"),
        (["--start", "missing.net"], "missing.net"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(gyges, tmp_path, monkeypatch, options, cause):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert cause in gyges("train", tmp_path / "run", *options).refusal()
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([*OLD_OPTIONS, "--seed", "2"], "seed was 1, now 2"),
        ([*OLD_OPTIONS[:-1], "3:2:0.004"], "generation 1 in"),
    ],
)
def test_a_folder_of_version_1_keeps_its_settings(gyges, old_folder, options, cause):
    assert cause in gyges("train", old_folder, *options).refusal()


def test_a_network_that_no_run_wrote_is_not_overwritten(gyges, old_folder):
    (old_folder / "training.jsonl").unlink()
    refusal = gyges("train", old_folder, "--start", old_folder / "latest.net").refusal()
    assert "latest.net would be overwritten" in refusal


def test_neither_the_command_nor_a_worker_imports_pytorch():
    check = "import sys, gyges_engine.cli.train; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], timeout=60).returncode == 0
