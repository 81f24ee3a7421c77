"""The compiled policy against a plain one, on the examples that it learns from."""

from pathlib import Path

import boards
import numpy as np
import pytest
from kernel import probes
from kernel.legs import flood_without_reversals, links, pieces_of

from gyges_engine.kernel.eval.architecture import PAIR_ROWS, POLICY, VALUE
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.safe_children import Sieve
from gyges_engine.network import DEFAULT_FILE, Head, Weights, shipped_weights
from gyges_engine.training.examples import children_of, value_rows
from gyges_engine.training.samples import SAMPLE

BY_PAIR = Path(__file__).parents[1] / "data" / "network-df8f96c.net"


def children(weights, planes, flags):
    """Each safe child's rows, output and evaluation, and its score by the compiled policy."""
    found = children_of(weights, np.array([(*planes, 0, flags)], SAMPLE))
    scores = np.empty(MAX_MOVES, np.int32)
    probes.policy_scores(weights.for_kernel[1], *planes, flags, Sieve(), scores)
    return found.rows[found.stems], found.outputs, found.scores, scores[: len(found.stems)]


def board_of(rows):
    """The sizes on a stem's board, from the rows that its pieces pick."""
    grid = np.zeros(36, int)
    grid[rows[rows > 0] % 36] = rows[rows > 0] % 108 // 36 + 1
    return grid.reshape(6, 6)


def test_a_stem_picks_the_values_rows_and_a_target_its_output_by_floods_and_links(rules):
    seen, edges = set(), not rules.name.startswith("classic")
    bits_of = 1 << np.arange(8, 56).reshape(6, 8)[:, :6]
    for planes in probes.planes(boards.sample(6, seed=9)):
        found = children_of(shipped_weights(), np.array([(*planes, 0, rules.flags)], SAMPLE))
        for number, (*rows, situation) in enumerate(found.rows):
            grid = board_of(np.array(rows))
            stem = (bits_of * (grid & 1)).sum(), (bits_of * (grid >> 1)).sum(), 0, rules.flags
            wanted, (threatened,) = value_rows(np.array([stem], SAMPLE), VALUE)
            assert rows == wanted[0, 0, :11].tolist()
            pieces, turned = pieces_of(grid), pieces_of(grid[::-1])
            mine, theirs = (flood_without_reversals(each, edges) for each in (pieces, turned))
            for output in found.outputs[found.stems == number]:
                pattern, size, row, file = np.unravel_index(output, (64, 3, 6, 6))
                square = complex(row, file)
                assert square not in pieces
                assert situation == POLICY.pattern_rows + threatened + 2 * edges + 4 * size
                bits = [square in mine, 5 - square.conjugate() in theirs]
                bits += links(pieces | {square: size + 1}, square)
                assert pattern == sum(bit << number for number, bit in enumerate(bits))
                seen.add(pattern)
    assert len(seen) > 40


def test_beside_pairs_a_target_picks_its_output_by_their_floods(rules):
    seen, weights = set(), Weights.load(BY_PAIR)
    for planes in probes.planes(boards.sample(6, seed=9)):
        found = children_of(weights, np.array([(*planes, 0, rules.flags)], SAMPLE))
        for stem, output in zip(found.rows[found.stems], found.outputs, strict=True):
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
@pytest.mark.parametrize("file", [DEFAULT_FILE, BY_PAIR], ids=["pieces", "pairs"])
def test_the_compiled_policy_equals_a_plain_one(rules, width, file):
    rng, value = np.random.default_rng(width), Weights.load(file).value
    hidden, output, bias = (
        rng.integers(-most, most, shape, np.int16)
        for most, shape in (
            (60, (value.policy_shape.rows, width)),
            (3000, (POLICY.outputs, width)),
            (500, POLICY.outputs),
        )
    )
    head = Head(width, hidden.tobytes(), output.tobytes(), bias.tobytes())
    weights, seen = Weights(value, head), set()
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
