"""Files of versions 1 and 2 are converted as they load, and keep their strength."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from gyges_engine import FileError, Rules
from gyges_engine.kernel import api
from gyges_engine.kernel.eval.architecture import PAIR_VALUE
from gyges_engine.network import Head, Weights, shipped_weights
from gyges_engine.training.examples import value_rows
from gyges_engine.training.selfplay import SelfPlayer, Task

DATA = Path(__file__).parents[1] / "data"
PATTERN_ROWS, ROWS, POLICY_ROWS, POLICY_OUTPUTS = 4608, 4612, 4620, 108
POINTS_PER_LOGIT = 400 / np.log(10)


def numbers(count, step, modulus, least, item="<i2"):
    """The made-up weights of the samples."""
    return (np.arange(count) * step % modulus + least).astype(item)


def test_a_mirrored_head_keeps_every_weight():
    assert Weights.load(DATA / "network-v2-mirrored.net").value == (
        64,
        numbers(2 * ROWS * 64, 7, 256, -128, "i1").tobytes(),
        numbers(128, 5, 61, -30).tobytes() + bytes(256),
        struct.pack("<4i", 12345, -6789, 0, 0),
        True,
    )


def test_a_policy_keeps_every_weight_for_each_pattern_of_a_target():
    counts = POLICY_ROWS * 64, POLICY_OUTPUTS * 64, POLICY_OUTPUTS
    hidden, output, bias = (numbers(count, 3, 41, -15).tobytes() for count in counts)
    policy = Weights.load(DATA / "network-v2.net").policy
    assert policy == (64, hidden, 64 * output, 64 * bias, False)


def test_a_plain_head_is_the_same_in_either_version():
    first, second = (Weights.load(DATA / f"network-v{version}.net") for version in (1, 2))
    assert (first.value, first.policy) == (second.value, Head())
    assert first.value.output == 2 * numbers(64, 5, 61, -30).tobytes() + bytes(256)


def test_a_file_has_the_checksum_that_older_training_folders_recorded():
    recorded = {
        "network-v1.net": 800876373,
        "network-v2.net": 353276737,
        "network-v2-mirrored.net": 3261642083,
    }
    assert {name: Weights.load(DATA / name).checksum for name in recorded} == recorded


def plain_logits(content, samples):
    """As the releases that had plain heads evaluated each board, and its mirror image."""
    width, bias = struct.unpack_from("<Hi", content, 10)
    *hidden, output = np.frombuffer(zlib.decompress(content[20:]), "<i2").reshape(-1, width)
    threatened, rows = np.divmod(value_rows(samples, PAIR_VALUE)[0], ROWS)
    rows[..., -1] = PATTERN_ROWS + threatened[..., -1] + (rows[..., -1] - PATTERN_ROWS & 2)
    units = np.array(hidden)[rows].sum(axis=2).clip(0, 255)
    return (units**2 @ output + bias) / (255**2 * 64)


def kernel_logits(weights, samples, rules):
    squares = np.array([8 * row + file for row in range(1, 7) for file in range(6)])
    cells = (samples["lo"][:, None] >> squares & 1) + 2 * (samples["hi"][:, None] >> squares & 1)
    scores = api.search.evaluate(weights.network, cells.astype(np.uint8).tobytes(), False, rules)
    return np.array(scores) / POINTS_PER_LOGIT


@pytest.mark.parametrize("rules", ["classic", "modern", "classic+no-replacement"])
def test_the_first_released_network_foretells_a_search_no_worse_than_before(rules):
    """Rounding to bytes costs less than averaging with the mirror image gains."""
    content, flags = (DATA / "network-df8f96c.net").read_bytes(), Rules.parse(rules).flags
    task = Task(seed=(1,), weights=shipped_weights(), rules=flags, depth=2, roots=3000, inner=0)
    samples = SelfPlayer().play(task)[1].roots
    before = plain_logits(content, samples)
    after = kernel_logits(Weights.from_bytes(content), samples, flags)

    def cross_entropy(logits):
        return np.mean(np.logaddexp(0, logits) - samples["label"] * logits)

    assert np.median(abs(after - before.mean(axis=1))) * POINTS_PER_LOGIT < 10
    if "no-replacement" not in rules:  # It never learned that option, and only guesses there.
        assert cross_entropy(after) < cross_entropy(before[:, 0])


def sealed(count, data, version=2):
    header, body = struct.pack("<8sHHi", b"GYGESNET", version, count, 0), zlib.compress(data)
    return header + struct.pack("<I", zlib.crc32(header + body)) + body


def head(name, size):
    return struct.pack("<8sI", name, 64) + bytes(size)


VALUE = head(b"value", 2 * (ROWS + 1) * 64 + 4)
MIRRORED = head(b"mirrored", 2 * ((ROWS + 2) * 64 + 4))
POLICY = head(b"policy", 2 * (POLICY_ROWS + POLICY_OUTPUTS) * 64 + 2 * POLICY_OUTPUTS)
DAMAGED = {
    "a policy alone": (1, POLICY, 2, "no value head"),
    "a head twice": (2, VALUE + VALUE, 2, "'value' is unknown, or comes twice"),
    "two value heads": (2, VALUE + MIRRORED, 2, "two value heads"),
    "an unknown head": (2, VALUE + head(b"moves", 0), 2, "'moves' is unknown"),
    "a head too few": (2, VALUE, 2, "do not fit"),
    "a head too many": (1, VALUE + POLICY, 2, "do not fit"),
    "an odd width": (65, VALUE[12:-4], 1, "width, 65,"),
    "a large weight": (64, b"\xff\x7f" + VALUE[14:-4], 1, "overflow"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_bad_file_is_refused_with_its_fault(kind):
    *fields, cause = DAMAGED[kind]
    with pytest.raises(FileError, match=cause):
        Weights.from_bytes(sealed(*fields))
