"""The compiled policy against a plain one, on the examples that it learns from."""

import boards
import numpy as np
import pytest
from kernel import probes

from gyges_engine.kernel import api
from gyges_engine.kernel.api.inputs import ROWS_BY_PAIR
from gyges_engine.kernel.eval.architecture import POLICY
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.safe_children import Sieve
from gyges_engine.network import Head, Weights, shipped_weights


def children(weights, planes, flags):
    """Each safe child's rows, output and evaluation, and its score by the compiled policy."""
    room, (lo, hi) = api.inputs.MAX_STEMS, planes.reshape(2, 1)
    parents, sizes = np.empty(room, np.int32), np.empty(room, np.uint8)
    rows, values = np.empty((room, ROWS_BY_PAIR), np.int32), np.empty((room, 36), np.int16)
    count = api.inputs.stem_examples(
        api.inputs.Worker(), weights.network, lo, hi, flags, parents, sizes, rows, values
    )
    stems, cells = np.nonzero(values[:count] != api.inputs.NO_CHILD)
    scores = np.empty(MAX_MOVES, np.int32)
    probes.policy_scores(weights.for_kernel[1], *planes, flags, Sieve(), scores)
    outputs = (sizes[stems].astype(int) - 1) * 36 + cells
    return rows[stems], outputs, values[stems, cells], scores[: len(stems)]


@pytest.mark.parametrize("width", [64, 192])
def test_the_compiled_policy_equals_a_plain_one(rules, width):
    rng = np.random.default_rng(width)
    hidden, output, bias = (
        rng.integers(-most, most, shape, np.int16)
        for most, shape in (
            (60, (POLICY.rows, width)),
            (3000, (POLICY.outputs, width)),
            (500, POLICY.outputs),
        )
    )
    head = Head(width, hidden.tobytes(), output.tobytes(), bias.tobytes())
    weights, seen = Weights(shipped_weights().value, head), set()
    for planes in probes.planes(boards.sample(30, seed=9)):
        rows, outputs, _, scores = children(weights, planes, rules.flags)
        units = np.clip(hidden[rows].sum(axis=1), 0, 255) ** 2 // 256
        expected = (units * output[outputs]).sum(axis=1) // (256 * 16) + bias[outputs]
        assert scores.tolist() == np.clip(expected, -4000, 4000).tolist()
        seen.update(scores.tolist())
    assert len(seen) > 500


def test_the_shipped_policy_has_the_best_looking_child_among_its_first_16(rules):
    ranks = []
    for planes in probes.planes(boards.sample(200, boards.from_games, seed=9)):
        _, _, values, scores = children(shipped_weights(), planes, rules.flags)
        if len(values) > 64:
            ranks.append(np.sum(scores > scores[values.argmax()]))
    assert len(ranks) > 100
    assert np.mean(np.array(ranks) < 16) > 0.75, "by chance it would be about 0.1"
