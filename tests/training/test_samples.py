"""Self-play's samples, and their file. None of this needs PyTorch."""

from pathlib import Path

import numpy as np
import pytest

from gyges_engine import FileError, Rules
from gyges_engine.engine.network import shipped_weights
from gyges_engine.kernel.api.inputs import active_rows
from gyges_engine.kernel.api.parameters import PLY
from gyges_engine.kernel.api.scores import WIN
from gyges_engine.kernel.api.selfplay import EXACT, LOWER, UPPER
from gyges_engine.training.examples import mirrored, value_rows
from gyges_engine.training.samples import SAMPLE, distinct, load_samples, save_samples
from gyges_engine.training.selfplay import Order, SelfPlayer, inner_samples, thinned

FILE = Path(__file__).parents[1] / "data" / "samples-v2.npz"


def play(player, thin):
    weights, rules = shipped_weights(), Rules.MODERN.flags
    order = Order(seed=(1,), weights=weights, rules=rules, samples=800, depth=2.5, thin=thin)
    return player.play(order)[1]


def test_an_order_gives_the_same_samples_whatever_came_before():
    player = SelfPlayer()
    first, whole, again = play(player, True), play(player, False), play(player, True)
    assert len(first) == len(whole) == 800 and np.array_equal(first, again)
    assert set(first["bound"]) == {LOWER, UPPER, EXACT}
    assert set(first["rules"]) == {Rules.MODERN.flags}
    thin_roots, roots = ((each["depth"] == 2.5 * PLY).mean() for each in (first, whole))
    assert thin_roots > 0.2 and thin_roots > 1.5 * roots


def test_a_proof_is_exact_and_a_bound_on_its_length_is_dropped():
    nodes = [
        (400, LOWER),
        (-400, UPPER),
        (WIN - 5, LOWER),
        (6 - WIN, UPPER),
        (WIN - 5, UPPER),
        (6 - WIN, LOWER),
    ]
    samples = inner_samples(np.array([(at, 0, *node, PLY) for at, node in enumerate(nodes)]))
    assert samples["label"] == pytest.approx([10 / 11, 1 / 11, 1, 0])
    assert samples["bound"].tolist() == [LOWER, UPPER, EXACT, EXACT]


def test_a_board_is_kept_once_from_its_deepest_and_last_search():
    rows = [(1, 2, 0.25, 64, 0, 3), (1, 2, 0.5, 64, 0, 3), (1, 2, 1, 32, 0, 3), (1, 2, 0, 9, 1, 3)]
    assert distinct(np.array(rows, SAMPLE)).tolist() == [rows[1], rows[3]]
    assert len(distinct(np.empty(0, SAMPLE))) == 0


def test_thinning_caps_each_depth():
    samples = np.zeros(133, SAMPLE)
    samples["depth"] = [PLY // 2] * 50 + [PLY] * 50 + [2 * PLY] * 30 + [3 * PLY] * 3
    depths = thinned(samples, 10, np.random.default_rng(1))["depth"]
    assert np.histogram(depths, [0, PLY + 1, 2 * PLY + 1, 4 * PLY])[0].tolist() == [10, 10, 3]


def test_mirror_images_are_the_kernels():
    samples = load_samples(FILE)[:64]
    samples["rules"] = Rules.CLASSIC.flags
    rows = np.empty_like(value_rows(samples))
    active_rows(samples["lo"].copy(), samples["hi"].copy(), Rules.CLASSIC.flags, True, rows.ravel())
    assert np.array_equal(value_rows(mirrored(samples)), rows)


def test_a_file_of_version_2_is_read_and_written(tmp_path):
    samples = load_samples(FILE)
    assert len(samples) == 100
    assert samples[0].tolist() == (
        14082544929609216,
        10423370232376320,
        0.5402082204818726,
        2,
        4,
        2,
    )
    save_samples(tmp_path / "copy.npz", samples)
    assert np.array_equal(load_samples(tmp_path / "copy.npz"), samples)


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    content, samples, path = FILE.read_bytes(), load_samples(FILE), tmp_path / "changed.npz"
    for at in [*range(0, 500, 3), *range(len(content) - 150, len(content))]:
        path.write_bytes(content[:at] + bytes([content[at] ^ 9]) + content[at + 1 :])
        try:
            assert np.array_equal(load_samples(path), samples)
        except FileError as error:
            assert str(error) == f"{path} is cut short or damaged"


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"version": 3, "samples": np.zeros(1, SAMPLE)}, "has format version 3"),
        ({"version": 2, "samples": np.zeros(1)}, "cut short or damaged"),
        ({"samples": np.zeros(1, SAMPLE)}, "cut short or damaged"),
    ],
)
def test_another_file_is_refused(tmp_path, arrays, cause):
    np.savez(tmp_path / "other.npz", **arrays)
    with pytest.raises(FileError, match=cause):
        load_samples(tmp_path / "other.npz")
