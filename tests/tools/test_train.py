"""A tiny training, through the command that made the shipped network."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from full_disk import needs_a_size_limit, run_on_a_full_disk

from gyges_engine import Engine, Game, Limit, Side
from gyges_engine.engine.network import Head, Weights
from gyges_engine.game.board import SETUPS
from gyges_engine.kernel.api.network_shape import ROWS

TRAIN = [sys.executable, str(Path(__file__).parents[2] / "tools" / "train.py")]
TINY = ["--width", "64", "--samples", "8000", "--window", "3"]
FIRST, SECOND = ["--stage", "1:1:0.004"], ["--stage", "9:1:0.004"]


def train(folder, *options):
    command = [*TRAIN, str(folder), *TINY, *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A run that was ended after one generation, and resumed."""
    folder = tmp_path_factory.mktemp("training")
    assert train(folder, *FIRST).stderr == ""
    resumed = train(folder, *FIRST, *SECOND)
    assert resumed.stdout.startswith("generation 2/10"), resumed.stderr
    return folder


def test_it_learns_to_beat_random_weights(folder):
    noise = np.random.default_rng(1).integers(-20, 21, (ROWS + 1, 64), np.int16)
    (folder / "noise.net").write_bytes(
        Weights(Head(noise[:-1].tobytes(), noise[-1].tobytes(), bytes(4))).to_bytes()
    )
    trained, noisy = (Engine(hash_mb=1, eval_file=folder / f"{n}.net") for n in ("latest", "noise"))
    chance, wins, losses = random.Random(1), 0, 0
    for side in list(Side) * 50:
        game = Game()
        for _ in Side:
            game.push("".join(map(str, chance.choice(SETUPS))))
        while not game.outcome() and len(game.moves) < 100:
            engine = trained if game.position.turn is side else noisy
            game.push(engine.analyse(game, Limit(depth=1)).best_move)
        wins += game.position.winner is side
        losses += game.position.winner is side.opponent
    assert wins > 3 * losses


def test_resuming_and_more_processes_give_the_same_network(folder, tmp_path):
    assert train(tmp_path, *FIRST, *SECOND, "--concurrency", "2").returncode == 0
    assert (tmp_path / "latest.net").read_bytes() == (folder / "latest.net").read_bytes()


def test_a_cluster_gives_the_same_network(dask, tmp_path):
    dask.add_worker()
    for name, options in ("here", []), ("there", ["--scheduler", dask.address]):
        assert train(tmp_path / name, *FIRST, *options).returncode == 0
    here, there = ((tmp_path / name / "latest.net").read_bytes() for name in ("here", "there"))
    assert here == there


def test_it_goes_on_from_a_network(folder, tmp_path):
    start = folder / "latest.net"
    assert train(tmp_path, "--start", str(start), "--stage", "1:1:1e-12").returncode == 0
    assert (tmp_path / "latest.net").read_bytes() == start.read_bytes()


def test_the_log_and_the_curve_have_every_generation(folder):
    header, *records = map(json.loads, (folder / "training.jsonl").read_text("utf-8").splitlines())
    assert (header["format"], header["version"], len(records)) == ("gyges-training", 1, 10)
    line = ElementTree.parse(folder / "curve.svg").find("{*}polyline")
    assert len(line.get("points").split()) == 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--stage", "8:2:0.004"], "generation 1 in"),
        (["--stage", "many"], "'many' is not like"),
        (["--width", "100"], "a multiple of 64"),
        (["--seed", "2"], "seed was 1, now 2"),
    ],
)
def test_other_settings_are_refused_and_nothing_is_lost(folder, options, cause):
    before = (folder / "latest.net").read_bytes()
    refused = train(folder, *options)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert (folder / "latest.net").read_bytes() == before


THIRD = ["--stage", "1:1:0.004"]


@pytest.mark.parametrize(
    ("name", "size"), [("samples-9.npy", 5000), ("samples-10.npy", 0), ("learner-10.npz", 5000)]
)
def test_a_file_that_is_cut_off_is_named(folder, tmp_path, name, size):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((folder / name).read_bytes()[:size])
    refused = train(tmp_path, *FIRST, *SECOND, *THIRD)
    assert refused.returncode == 2
    assert refused.stderr == f"train: {tmp_path / name} is cut short or damaged\n"


@needs_a_size_limit
@pytest.mark.parametrize(("name", "room"), [("samples-11.npy", 10**5), ("learner-11.npz", 10**6)])
def test_a_full_disk_is_named_and_nothing_is_lost(folder, tmp_path, name, room):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    refused = run_on_a_full_disk([*TRAIN, tmp_path, *TINY, *FIRST, *SECOND, *THIRD], room)
    assert refused.returncode == 2
    assert refused.stderr == f"train: cannot write {tmp_path / name}: File too large\n"
    assert not (tmp_path / name).exists()
    for kept in "latest.net", "learner-10.npz", "training.jsonl":
        assert (tmp_path / kept).read_bytes() == (folder / kept).read_bytes()
