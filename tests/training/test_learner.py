"""The heads in floating point, against the kernel and their definitions."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from gyges_engine.engine.network import Head, Weights, shipped_weights
from gyges_engine.kernel.api.inputs import NO_CHILD
from gyges_engine.kernel.api.selfplay import EXACT, LOWER, UPPER
from gyges_engine.training.examples import Teacher, mirrored
from gyges_engine.training.samples import load_samples
from gyges_engine.training.settings import Heads, Settings, units_of

pytestmark = pytest.mark.train

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def heads():
    """Imported late, since `make test` collects this file without PyTorch."""
    return import_module("gyges_engine.training.heads")


@pytest.fixture(scope="module")
def samples():
    return load_samples(DATA / "samples-v2.npz")


@pytest.fixture(scope="module")
def value(heads):
    return heads.ValueHead(64, Head(), np.random.default_rng(1), "cpu")


def test_the_gradient_of_the_row_sums_is_that_of_indexing():
    import torch

    from gyges_engine.training.hidden_layer import RowSums

    random = np.random.default_rng(1)
    table = torch.tensor(random.normal(size=(40, 3)), requires_grad=True)
    rows = random.integers(5, 35, (20, 4), np.int32)
    assert torch.allclose(RowSums.apply(table, rows), table[torch.from_numpy(rows)].sum(1))
    assert torch.autograd.gradcheck(lambda table: RowSums.apply(table, rows), table)


@pytest.mark.parametrize(
    ("label", "bound", "counts"),
    [(0.01, LOWER, False), (0.99, LOWER, True), (0.01, UPPER, True), (0.99, UPPER, False)],
)
def test_a_bound_counts_only_when_it_is_violated(value, samples, label, bound, counts):
    exact, bounded = samples.copy(), samples.copy()
    exact["label"] = bounded["label"] = label
    exact["bound"], bounded["bound"] = EXACT, bound
    whole = value.loss(exact)[1]["value"]
    assert whole > 0.1 and value.loss(bounded)[1]["value"] == (whole if counts else 0)


def test_mirror_images_are_pulled_together_where_no_label_counts(heads, value, samples):
    free = samples.copy()
    free["label"], free["bound"] = 0, LOWER
    gap = (value.logits(free) - value.logits(mirrored(free))).detach()
    loss, figures = value.loss(free)
    assert loss.item() == pytest.approx(heads.MIRROR_PULL * gap.square().mean().item(), 1e-3)
    assert figures["mirror"] == pytest.approx(gap.abs().mean().item() * 173.72, 1e-3)


def test_the_policy_loss_is_the_divergence_over_each_boards_children(heads, samples):
    policy = heads.PolicyHead(64, Head(), np.random.default_rng(1), "cpu")
    stems = Teacher(shipped_weights(), len(samples)).stems(samples)
    logits, total = policy.logits(stems).detach().numpy().astype(float), 0
    for board in np.unique(stems.parents):
        children = (stems.parents == board)[:, None] & (stems.scores != NO_CHILD)
        wanted = np.exp(stems.scores[children].clip(-1200, 1200) / 60)
        given = np.exp(logits[children])
        wanted, given = wanted / wanted.sum(), given / given.sum()
        total += wanted @ np.log(wanted / given)
    assert policy.loss(stems, len(samples))[0].item() == pytest.approx(total / len(samples), 1e-3)


def test_a_network_is_taken_up_exactly_and_widened_without_a_change(samples):
    from gyges_engine.training.learner import Learner

    def learner(width, start):
        sizes = {"width": width, "policy_width": width, "samples": 1000, "window": 1}
        return Learner(Settings(heads=Heads.BOTH, seed=1, **sizes), start)

    narrow = learner(64, Weights()).weights()
    assert learner(64, narrow).weights().to_bytes() == narrow.to_bytes()
    wide = learner(128, narrow).weights()
    assert units_of(wide) == (128, 128)
    before, after = (Teacher(each, len(samples)).stems(samples) for each in (narrow, wide))
    assert np.array_equal(before.scores, after.scores)
