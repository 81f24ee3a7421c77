"""Tiny trainings, through the command. `make test-train` runs them."""

import json
import random
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from full_disk import needs_a_size_limit

from gyges_engine import Engine, Game, Limit, Side
from gyges_engine.cli import train
from gyges_engine.cli.app import run
from gyges_engine.game.board import SETUPS
from gyges_engine.kernel.eval.architecture import VALUE
from gyges_engine.network import Head, Weights, shipped_weights
from gyges_engine.training import folder as folders
from gyges_engine.training.samples import load_samples

pytestmark = pytest.mark.train

OLD_FOLDER = Path(__file__).parents[1] / "data" / "training-v1"
"""As the trainer of version 1 wrote it, but for its checkpoint of 4 MB, which is never read."""
SMALL = ["--width", "64", "--samples", "12000", "--window", "3", "--stage", "6:1.5:0.004"]
TINY = ["--width", "64", "--samples", "1000", "--window", "3"]
SETTINGS_OF_VERSION_2 = {
    "heads": "both",
    "width": 64,
    "policy_width": 64,
    "fixed_player": False,
    "samples": 1000,
    "window": 3,
    "seed": 1,
    "start": None,
}
ONE, TWO, THREE = (["--stage", f"{count}:1:0.004"] for count in (1, 2, 3))


def trained(folder, *options):
    assert run(["train", str(folder), *map(str, options)]) == 0
    return folder


def log_of(folder):
    return list(map(json.loads, (folder / "training.jsonl").read_text("utf-8").splitlines()))


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*.*")}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Long enough to learn something from random weights."""
    return trained(tmp_path_factory.mktemp("small"), *SMALL)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("tiny"), *TINY, *TWO)


def test_the_value_learns_to_beat_random_weights(small, tmp_path):
    noise = np.random.default_rng(1).integers(-20, 21, (VALUE.rows + 2, 64))
    hidden, output = (noise[:-2] // 4).astype(np.int8), noise[-2:].astype(np.int16)
    noisy_file = tmp_path / "noise.net"
    noisy_file.write_bytes(
        Weights(Head(64, hidden.tobytes(), output.tobytes() + bytes(256), bytes(16))).to_bytes()
    )
    learned, noisy = (Engine(hash_mb=1, eval_file=f) for f in (small / "latest.net", noisy_file))
    chance, wins, losses = random.Random(1), 0, 0
    for side in list(Side) * 50:
        game = Game()
        for _ in Side:
            game.push("".join(map(str, chance.choice(SETUPS))))
        while not game.outcome() and len(game.moves) < 100:
            engine = learned if game.position.turn is side else noisy
            game.push(engine.analyse(game, Limit(depth=1)).best_move)
        wins += game.position.winner is side
        losses += game.position.winner is side.opponent
    assert wins > 3 * losses


def test_the_policy_learns_to_find_the_best_looking_child(small):
    """The first generation's figure is that of random weights."""
    first, *_, last = (record["figures"]["hits"] for record in log_of(small)[1:])
    assert last > 1.5 * first


def test_the_log_and_the_curves_have_every_generation(small):
    header, *records = log_of(small)
    assert (header["format"], header["version"], len(records)) == ("gyges-training", 3, 6)
    lines = ElementTree.parse(small / "curve.svg").findall(".//{*}path")
    assert [line.get("d").count("L") + 1 for line in lines] == [6] * 3
    kept = sorted(path.stem for path in small.glob("*.npz"))
    assert kept == ["learner-5", "learner-6", "samples-3", "samples-4", "samples-5", "samples-6"]


def test_resuming_and_more_processes_give_the_same_network(tiny, tmp_path, gyges):
    trained(tmp_path, *TINY, *ONE, "--concurrency", 2)
    *_, line, path = gyges("train", tmp_path, *TINY, *TWO).out.splitlines()
    assert line.startswith("generation 2/2") and "value loss" in line and "policy loss" in line
    assert Path(path).read_bytes() == (tiny / "latest.net").read_bytes()


def test_a_run_resumes_with_the_network_that_would_have_played_next(tiny, tmp_path):
    """Generations 3 and 4 are played by the networks of 1 and 2."""
    resumed = trained(shutil.copytree(tiny, tmp_path / "resumed"), *TINY, *TWO, *TWO)
    whole = trained(tmp_path / "whole", *TINY, *TWO, *TWO)
    assert (resumed / "latest.net").read_bytes() == (whole / "latest.net").read_bytes()


def test_a_fixed_player_s_games_do_not_depend_on_what_is_learned(tiny, tmp_path):
    def third_generation(name, *options):
        start = "--heads", "value", "--start", tiny / "latest.net"
        return load_samples(trained(tmp_path / name, *TINY, *start, *options) / "samples-3.npz")

    fixed = third_generation("fixed", "--fixed-player", *THREE)
    assert np.array_equal(fixed, third_generation("slow", "--fixed-player", "--stage", "3:1:1e-9"))
    assert not np.array_equal(fixed, third_generation("learning", *THREE))


def test_a_cluster_gives_the_same_network(tiny, dask, tmp_path):
    dask.add_worker()
    there = trained(tmp_path / "there", *TINY, *TWO, "--scheduler", dask.address)
    assert (there / "latest.net").read_bytes() == (tiny / "latest.net").read_bytes()


def test_the_policy_learns_alone(tmp_path):
    options = "--heads", "policy", "--start", "shipped", "--policy-width", 192
    weights = Weights.load(trained(tmp_path, *TINY, *options, *ONE) / "latest.net")
    assert weights.value == shipped_weights().value
    assert weights.policy != shipped_weights().policy and weights.policy.width == 192


def test_the_default_widths_keep_both_heads_of_the_start(tiny, tmp_path):
    def widths(folder, *options):
        weights = Weights.load(trained(folder, "--samples", 1000, *options) / "latest.net")
        return weights.value.width, weights.policy.width

    wide = tmp_path / "wide"
    assert widths(wide, *ONE, "--width", 192, "--policy-width", 128) == (192, 128)
    assert widths(wide, *ONE) == (192, 128), "a folder has its own"
    assert widths(tmp_path / "next", *ONE, "--start", wide / "latest.net") == (192, 128)
    assert widths(tmp_path / "narrow", *ONE, "--start", tiny / "latest.net") == (128, 64)


def test_a_run_from_the_shipped_network_resumes_when_another_is_shipped(
    tiny, tmp_path, monkeypatch
):
    shipped, options = tmp_path / "shipped.net", (*TINY, "--start", "shipped", *TWO)
    for module in train, folders:
        monkeypatch.setattr(module, "DEFAULT_FILE", shipped)
    shutil.copy(tiny / "latest.net", shipped)
    whole, part = trained(tmp_path / "whole", *options, *ONE), trained(tmp_path / "part", *options)
    shutil.copy(OLD_FOLDER / "latest.net", shipped)
    assert files_of(trained(part, *options, *ONE))["latest.net"] == files_of(whole)["latest.net"]


@pytest.fixture(scope="module")
def version_2(tmp_path_factory):
    """Its value reads pairs and has no sharpness, and its policy no offsets. It began at random."""
    folder = tmp_path_factory.mktemp("version-2")
    header = {"format": "gyges-training", "version": 2, "settings": SETTINGS_OF_VERSION_2}
    (folder / "training.jsonl").write_text(json.dumps(header) + "\n", "ascii")
    for path in trained(folder, *TINY, *TWO).glob("learner-*.npz"):
        with np.load(path) as saved:
            arrays = {name: saved[name] for name in saved if "offsets" not in name}
        outputs = [name for name in arrays if name.startswith(("value.output", "value.bias"))]
        np.savez(path, **arrays | {name: arrays[name][:2] for name in outputs if arrays[name].ndim})
    return folder


def test_a_checkpoint_of_pairs_has_the_names_and_the_rows_of_version_2(version_2):
    heads = {"value": (9224, 1216, 2), "policy": (4620, 608, 108)}
    with np.load(version_2 / "learner-2.npz") as saved:
        for head, (pairs, squares, outputs) in heads.items():
            shapes = [
                saved[f"{head}.{name}.exp_avg"].shape
                for name in ("pairs", "squares", "output", "bias")
            ]
            assert shapes == [(pairs, 64), (squares, 64), (outputs, 64), (outputs,)]


def test_a_folder_of_version_2_goes_on_by_pairs_and_learns_the_sharpness(version_2, tiny, tmp_path):
    shutil.copytree(version_2, tmp_path, dirs_exist_ok=True)
    assert len(log_of(trained(tmp_path, *TINY, *THREE))) == 4
    value = Weights.load(tmp_path / "latest.net").value
    assert value.reads_pairs and any(value.output[len(value.output) // 2 :])
    assert not Weights.load(tiny / "latest.net").value.reads_pairs


@pytest.mark.parametrize(("window", "passes"), [(1, 1), (2, 2), (5, 3)])
def test_a_short_window_makes_fewer_passes(tmp_path, window, passes):
    trained(
        tmp_path, "--width", 64, "--samples", 1000, "--heads", "value", "--window", window, *ONE
    )
    with np.load(tmp_path / "learner-1.npz") as saved:
        assert saved["value.bias.step"] == passes


def test_the_value_learns_alone(tiny, tmp_path):
    trained(tmp_path, *TINY, "--heads", "value", "--start", tiny / "latest.net", *ONE)
    before, after = (Weights.load(folder / "latest.net") for folder in (tiny, tmp_path))
    assert after.policy == before.policy and after.value != before.value


def test_a_folder_of_version_1_goes_on_from_its_network_and_stays_whole(tmp_path, gyges):
    shutil.copytree(OLD_FOLDER, tmp_path, dirs_exist_ok=True)
    line, path = gyges("train", tmp_path, *TINY, *TWO, "--stage", "1:1:1e-12").out.splitlines()
    assert line.startswith("generation 3/3") and Path(path) == tmp_path / "continued" / "latest.net"
    old = Weights.load(OLD_FOLDER / "latest.net").value
    continued = Weights.load(path).value
    assert continued.hidden == old.hidden and continued.reads_pairs
    # The second half of the outputs is the sharpness, which is fitted at any rate.
    assert (continued.output[:256], continued.bias[:8]) == (old.output[:256], old.bias[:8])
    resumed = gyges("train", tmp_path, *TINY, *TWO, "--stage", "1:1:1e-12", *ONE)
    assert resumed.out.startswith("generation 4/4")
    assert files_of(tmp_path) == files_of(OLD_FOLDER)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--stage", "8:2:0.004"], "generation 1 in"),
        ([*TWO, "--fixed-player"], "name one with --start"),
        ([*TWO, "--seed", "2"], "seed was 1, now 2"),
        ([*TWO, "--heads", "value"], "heads was 'both', now 'value'"),
    ],
)
def test_other_settings_are_refused_and_nothing_is_lost(tiny, gyges, options, cause):
    before = files_of(tiny)
    assert cause in gyges("train", tiny, *TINY, *options).refusal()
    assert files_of(tiny) == before


@pytest.mark.parametrize(
    ("name", "size"), [("samples-1.npz", 5000), ("samples-2.npz", 0), ("learner-2.npz", 5000)]
)
def test_a_file_that_is_cut_off_is_named(tiny, tmp_path, gyges, name, size):
    shutil.copytree(tiny, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((tiny / name).read_bytes()[:size])
    refusal = gyges("train", tmp_path, *TINY, *THREE).refusal()
    assert refusal == f"{tmp_path / name} is cut short or damaged"


def test_a_damaged_record_is_named(tiny, tmp_path, gyges):
    shutil.copytree(tiny, tmp_path, dirs_exist_ok=True)
    with (tmp_path / "training.jsonl").open("a", encoding="ascii") as file:
        file.write('{"step": {"depth": 1.0, "rate": 0.004}, "samples": 9, "figures": {}}\n')
    assert gyges("train", tmp_path, *TINY, *THREE).refusal().endswith("record 3: it is damaged")


@contextmanager
def room_for(size):
    """A full disk for this process, which has imported PyTorch already."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@needs_a_size_limit
@pytest.mark.parametrize(("name", "room"), [("samples-3.npz", 10**4), ("learner-3.npz", 10**6)])
def test_a_full_disk_is_named_and_nothing_is_lost(tiny, tmp_path, gyges, monkeypatch, name, room):
    shutil.copytree(tiny, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    with room_for(room):
        refused = gyges("train", tmp_path, *TINY, *THREE)
    assert refused.refusal() == f"cannot write {tmp_path / name}: File too large"
    assert not (tmp_path / name).exists()
    assert files_of(tiny).items() <= files_of(tmp_path).items()
