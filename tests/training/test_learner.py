"""The heads in floating point, against the kernel and their definitions."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from gyges_engine import GygesError
from gyges_engine.kernel import api
from gyges_engine.kernel.eval.architecture import POINTS_PER_LOGIT, POLICY, VALUE
from gyges_engine.network import DEFAULT_FILE, Head, Weights, shipped_weights
from gyges_engine.training.examples import children_of, value_rows
from gyges_engine.training.samples import load_samples
from gyges_engine.training.selfplay import SelfPlayer, Task
from gyges_engine.training.settings import Device, Heads, Settings

pytestmark = pytest.mark.train

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def heads():
    """Imported late, since `make test` collects this file without PyTorch."""
    return import_module("gyges_engine.training.heads")


@pytest.fixture(scope="module")
def samples():
    return load_samples(DATA / "samples-v2.npz")


def test_the_gradient_of_the_row_sums_is_that_of_indexing():
    import torch

    from gyges_engine.training.embedding import RowSums

    random = np.random.default_rng(1)
    table = torch.tensor(random.normal(size=(40, 3)), requires_grad=True)
    rows = torch.from_numpy(random.integers(5, 35, (20, 4), np.int32))
    assert torch.allclose(RowSums.apply(table, rows), table[rows].sum(1))
    assert torch.autograd.gradcheck(lambda table: RowSums.apply(table, rows), table)


@pytest.mark.parametrize(
    "file", [DEFAULT_FILE, DATA / "network-df8f96c.net"], ids=["pieces", "pairs"]
)
def test_the_kernels_logits_and_gradients_are_those_that_a_gpu_would_get(heads, samples, file):
    head, random = Weights.load(file).value, np.random.default_rng(1)
    value = heads.ValueHead(head.width, head, random, "cpu")
    weights = value.hidden.own, value.hidden.halves, value.output, value.bias
    # Off the grid of quantised weights, no sum lies on the corner of the clamp.
    value.hidden.own.detach().add_(value.bias.new_tensor(random.normal(0, 0.01, weights[0].shape)))
    pull = value.bias.new_tensor(random.normal(size=len(samples)))
    fused, plain = (
        [logits, *heads.torch.autograd.grad(logits @ pull, weights)]
        for logits in (value.logits(samples), value.unfused_logits(samples))
    )
    for given, wanted in zip(fused, plain, strict=True):
        assert wanted.abs().max() > 0.1
        assert heads.torch.allclose(given, wanted, atol=1e-4)


def test_a_gpu_that_is_seen_but_does_not_work_is_declined(monkeypatch):
    import torch

    from gyges_engine.training.learner import choose_device

    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    said = []
    assert choose_device(Device.CPU, said.append) == "cpu" and not said
    assert choose_device(Device.AUTO, said.append) == "cpu"
    assert said[0].endswith("no kernel image is available")
    with pytest.raises(GygesError, match="cannot use a GPU: CUDA error"):
        choose_device(Device.CUDA, said.append)


def kernel_scores(weights, samples):
    squares = np.array([8 * row + file for row in range(1, 7) for file in range(6)])
    cells = (samples["lo"][:, None] >> squares & 1) + 2 * (samples["hi"][:, None] >> squares & 1)
    api.load("search")
    return np.array(
        [
            api.search.evaluate(
                weights.network, board.astype(np.uint8).tobytes(), False, int(rules)
            )[0]
            for board, rules in zip(cells, samples["rules"], strict=True)
        ]
    )


def points(value, samples):
    return value.logits(samples).detach().numpy() * POINTS_PER_LOGIT


def in_both(heads, head, samples):
    value = heads.ValueHead(head.width, head, np.random.default_rng(1), "cpu")
    return points(value, samples), kernel_scores(Weights(head), samples)


@pytest.mark.parametrize(
    "file", [DEFAULT_FILE, DATA / "network-df8f96c.net"], ids=["pieces", "pairs"]
)
def test_the_value_in_floating_point_is_the_kernels_where_no_sum_saturates(heads, samples, file):
    head = Weights.load(file).value
    # Such weights neither fill a byte nor turn a unit fully on.
    hidden = np.frombuffer(head.hidden, np.int8).clip(-6, 3).tobytes()
    floating, kernel = in_both(heads, head._replace(hidden=hidden), samples)
    assert np.ptp(kernel) > 50 and floating == pytest.approx(kernel, abs=1.1)


def test_saturation_changes_the_shipped_value_little(heads, samples):
    floating, kernel = in_both(heads, shipped_weights().value, samples)
    assert np.sqrt(np.mean((floating - kernel) ** 2)) < 5


def test_the_sharpness_is_fitted_to_how_far_the_labels_move(heads):
    """Here a search settles the boards of a threatened mover, and moves the others a quarter."""
    task = Task(seed=(1,), weights=shipped_weights(), rules=4, depth=1, roots=20_000, inner=0)
    boards, random = SelfPlayer().play(task)[1].roots, np.random.default_rng(1)
    value = heads.ValueHead(shipped_weights().value.width, shipped_weights().value, random, "cpu")
    chances = value.logits(boards).detach().sigmoid().numpy()
    rows, threats = value_rows(boards, VALUE)
    threatened = threats == 1
    results = random.random(len(boards)) < chances
    boards["label"] = chances + (results - chances) * np.where(threatened, 1, 0.25)

    value.fit_sharpness(boards)
    outputs = value.output.detach().numpy()[2:], value.bias.detach().numpy()[2:]
    units = value.units(heads.torch.from_numpy(rows[:, 0])).detach().numpy()
    levels = units @ outputs[0].T + outputs[1]
    assert levels[~threatened, 0].mean() == pytest.approx(8 * 0.25 - 3.5, abs=0.2)
    assert levels[threatened, 1].mean() == pytest.approx(8 - 3.5, abs=0.4)
    assert value.logits(boards).detach().sigmoid().numpy() == pytest.approx(chances)


def test_exactly_the_rows_that_no_piece_picks_begin_as_zeros(heads):
    task = Task(seed=(1,), weights=shipped_weights(), rules=4, depth=1, roots=20_000, inner=0)
    picked = np.unique(value_rows(SelfPlayer().play(task)[1].roots, VALUE)[0])
    table = heads.ValueHead(64, Head(), np.random.default_rng(1), "cpu").hidden.table()
    is_used = table.detach().numpy().any(axis=1)
    assert is_used[picked].all() and len(picked) > 4000
    # For a size and its floods: 32 patterns inside, 16 on a side, 8 on an end and 4 in a corner.
    assert is_used.sum() == 3 * 4 * (16 * 32 + 8 * 16 + 8 * 8 + 4 * 4) + 8 + 1


def test_the_row_for_both_rule_flags_begins_as_the_sum_of_theirs(heads):
    value = heads.ValueHead(64, Head(), np.random.default_rng(1), "cpu")
    situations = value.hidden.table().detach().numpy()[VALUE.pattern_rows :]
    for plain, no_replacement, edges, both in situations.reshape(2, 4, -1):
        assert both == pytest.approx((no_replacement + edges - plain).clip(-2, 2), abs=0.1)


def test_weights_beyond_a_byte_are_brought_back(heads):
    value = heads.ValueHead(64, Head(), np.random.default_rng(1), "cpu")
    value.hidden.halves.detach().mul_(30)
    before = value.quantised()
    value.clip_hidden()
    table = value.hidden.table().detach().numpy() * 255 / 4
    assert (table.min(), table.max()) == pytest.approx((-128, 127))
    assert value.quantised() == before


def test_the_policy_loss_is_the_divergence_over_each_boards_children(heads, samples):
    policy = heads.PolicyHead(POLICY, 64, Head(), np.random.default_rng(1), "cpu")
    children = children_of(shipped_weights(), samples)
    logits, total = policy.logits(children).detach().numpy().astype(float), 0
    for board in np.unique(children.parents):
        own = children.parents == board
        wanted, given = np.exp(children.scores[own].clip(-1200, 1200) / 60), np.exp(logits[own])
        wanted, given = wanted / wanted.sum(), given / given.sum()
        total += wanted @ np.log(wanted / given)
    assert policy.loss(children).item() == pytest.approx(total / len(samples), 1e-3)


@pytest.mark.parametrize("width", [64, 128])
def test_the_shipped_policy_is_taken_up_with_every_pattern(heads, samples, width):
    shipped = shipped_weights().policy
    policy = heads.PolicyHead(POLICY, width, shipped, np.random.default_rng(1), "cpu")
    children = children_of(shipped_weights(), samples)
    hidden, output, bias = (np.frombuffer(raw, "<i2").astype(int) for raw in shipped.arrays)
    units = hidden.reshape(-1, 64)[children.rows[children.stems]].sum(1).clip(0, 255) ** 2 // 256
    points = (units * output.reshape(-1, 64)[children.outputs]).sum(1) / 4096
    floating = policy.logits(children).detach().numpy() * 60
    assert floating == pytest.approx(points + bias[children.outputs], abs=20)
    assert width > 64 or policy.quantised() == shipped


def test_a_network_is_taken_up_exactly_and_widened_without_a_change(samples):
    from gyges_engine.training.learner import Learner

    def learner(width, start):
        sizes = {"width": width, "policy_width": width, "samples": 1000, "window": 1}
        return Learner(Settings(heads=Heads.BOTH, fixed_player=False, seed=1, **sizes), start)

    narrow = learner(64, Weights()).weights()
    assert learner(64, narrow).weights().to_bytes() == narrow.to_bytes()
    wide = learner(128, narrow).weights()
    assert (wide.value.width, wide.policy.width) == (128, 128)
    before, after = (children_of(each, samples) for each in (narrow, wide))
    assert np.array_equal(before.scores, after.scores)
