"""The compiled policy against a plain one, on the examples that it learns from."""

import boards
import numpy as np
import pytest
from kernel import probes
from kernel.legs import links, pieces_of

from gyges_engine.kernel.eval.architecture import PAIR_ROWS, POLICY
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.safe_children import Sieve
from gyges_engine.network import Head, Weights, shipped_weights
from gyges_engine.training.examples import children_of
from gyges_engine.training.samples import SAMPLE


def children(weights, planes, flags):
    """Each safe child's rows, output and evaluation, and its score by the compiled policy."""
    found = children_of(weights, np.array([(*planes, 0, flags)], SAMPLE))
    scores = np.empty(MAX_MOVES, np.int32)
    probes.policy_scores(weights.for_kernel[1], *planes, flags, Sieve(), scores)
    return found.rows[found.stems], found.outputs, found.scores, scores[: len(found.stems)]


def test_a_target_picks_its_output_by_the_floods_and_the_links_that_it_would_have(rules):
    seen = set()
    for planes in probes.planes(boards.sample(6, seed=9)):
        rows, outputs, _, _ = children(shipped_weights(), planes, rules.flags)
        for stem, output in zip(rows, outputs, strict=True):
            pairs = (stem[:18] % 256).reshape(3, 6).T
            lo, hi, mine, theirs = (
                (pairs[..., None] >> [2 * plane, 2 * plane + 1] & 1).reshape(6, 6)
                for plane in range(4)
            )
            pattern, size, row, file = np.unravel_index(output, (64, 3, 6, 6))
            pieces, square = pieces_of(lo + 2 * hi), complex(row, file)
            assert square not in pieces and size == (stem[18] - PAIR_ROWS) // 4
            bits = mine[row, file], theirs[row, file], *links(pieces | {square: size + 1}, square)
            assert pattern == sum(bit << number for number, bit in enumerate(bits))
            seen.add(pattern)
    assert len(seen) > 40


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
