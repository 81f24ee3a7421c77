"""The network's file, and the compiled evaluation against a plain one."""

import math
import struct
import zlib
from pathlib import Path

import boards
import numpy as np
import pytest
import referee
from engine.oracle import STANDARD, undecided

from gyges_engine import Engine, FileError, Limit, Rules, Side
from gyges_engine.engine.network import DEFAULT_FILE, MAX_HIDDEN_WEIGHT, Head, Weights
from gyges_engine.kernel.api.network_shape import (
    MAX_OUTPUT_WEIGHT,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
)

SAMPLE = Path(__file__).parents[1] / "data" / "network-v1.net"
GOOD = SAMPLE.read_bytes()


def random_weights(width, most, policy_width=0):
    rng = np.random.default_rng(width)

    def noise(most, *shape):
        return rng.integers(-most, most + 1, shape, np.int16).tobytes()

    value = Head(noise(most, ROWS, width), noise(MAX_OUTPUT_WEIGHT, width), struct.pack("<i", -999))
    policy = noise(most, POLICY_ROWS, policy_width), noise(999, POLICY_OUTPUTS, policy_width)
    return Weights(value, Head(*policy, noise(99, POLICY_OUTPUTS)) if policy_width else None)


def value_arrays(weights):
    hidden, output, bias = weights.value
    rows = np.frombuffer(hidden, np.int16).reshape(ROWS, -1)
    return rows, np.frombuffer(output, np.int16), int(np.frombuffer(bias, np.int32)[0])


def head(name, width, arrays):
    return struct.pack("<8sI", name, width) + arrays


VALUE = head(b"value", 64, bytes(2 * (ROWS + 1) * 64 + 4))
POLICY = head(b"policy", 64, bytes(2 * (POLICY_ROWS + POLICY_OUTPUTS) * 64 + 2 * POLICY_OUTPUTS))


def with_heads(*heads):
    return sealed(len(heads), zlib.compress(b"".join(heads)), version=2)


def sealed(width=64, body=GOOD[20:], version=1):
    """A file whose checksum is right, whatever else is wrong."""
    header = struct.pack("<8sHHi", b"GYGESNET", version, width, 0)
    return header + struct.pack("<I", zlib.crc32(header + body)) + body


def one_weight(row, value):
    table = np.zeros((ROWS + 1, 64), "<i2")
    table[row, 5] = value
    return zlib.compress(table.tobytes())


def flood(cells, edges):
    """Where South's base line lands if routes may cross themselves. 36 is the goal."""
    row = referee.occupied_rows(cells, False)[0]
    starts = {square for square in range(6 * row, 6 * row + 6) if cells[square]}
    empty = {square for square in range(36) if not cells[square]}

    def leg(square, passable):
        front = {square}
        for _ in range(cells[square] - 1):
            front = {there for here in front for there in referee.NEIGHBOURS[here]} & passable
        landings = {there for here in front for there in referee.NEIGHBOURS[here]}
        return landings | ({36} if max(front, default=0) >= 30 else set())

    reached = set().union(*(leg(square, empty) for square in starts))
    for _ in range(12):
        for square in reached - empty - {36}:
            reached |= leg(square, empty | starts if edges else empty)
    return reached | starts


def plain_evaluation(weights, position):
    grid = np.frombuffer(position.cells, np.uint8).reshape(6, 6).astype(int)
    grid = grid[::-1] if position.turn is Side.NORTH else grid
    edges = position.rules != Rules.CLASSIC
    mine, theirs = (flood(view.ravel().tolist(), edges) for view in (grid, grid[::-1]))
    marked = [np.isin(np.arange(36), list(reached)).reshape(6, 6) for reached in (mine, theirs)]
    planes = grid & 1, grid >> 1, marked[0], marked[1][::-1]
    patterns = sum((plane[:, ::2] + 2 * plane[:, 1::2]) << 2 * n for n, plane in enumerate(planes))
    rows = 256 * np.arange(19) + [*patterns.T.ravel(), (36 in theirs) + 2 * edges]
    hidden, output, bias = value_arrays(weights)
    activation = np.clip(hidden[rows].sum(axis=0) / 255, 0, 1) ** 2
    logit = activation @ output / 64 + bias / 255**2 / 64
    return np.clip(logit * 400 / math.log(10), -4000, 4000)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Weights.load(DEFAULT_FILE),
        lambda: Weights.load(SAMPLE),
        lambda: random_weights(192, 40),
        lambda: random_weights(64, MAX_HIDDEN_WEIGHT),
    ],
    ids=["shipped", "sample", "wide", "extreme"],
)
def test_the_compiled_evaluation_equals_a_plain_one(make, tmp_path):
    weights, path = make(), tmp_path / "some.net"
    path.write_bytes(weights.to_bytes())
    engine = Engine(hash_mb=1, eval_file=path)
    positions = undecided(90, boards.from_games, boards.scattered, boards.walled)
    found = [engine.evaluate(position).cp for position in positions]
    assert found == pytest.approx([plain_evaluation(weights, p) for p in positions], abs=1.1)
    assert len(set(found)) > 20


@pytest.mark.parametrize("policy_width", [0, 64, 128])
def test_round_trip(policy_width):
    weights = random_weights(128, MAX_HIDDEN_WEIGHT, policy_width)
    again = Weights.from_bytes(weights.to_bytes())
    assert (again.value, again.policy) == (weights.value, weights.policy)


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_still_reads(version):
    weights = Weights.load(SAMPLE.with_name(f"network-v{version}.net"))
    hidden, output, bias = value_arrays(weights)
    assert np.array_equal(hidden, np.arange(ROWS * 64).reshape(ROWS, 64) * 7 % 101 - 45)
    assert np.array_equal(output, np.arange(64) * 5 % 61 - 30)
    assert bias == 12345
    counts = (POLICY_ROWS * 64, POLICY_OUTPUTS * 64, POLICY_OUTPUTS) if version == 2 else (0, 0, 0)
    assert weights.policy == tuple(
        (np.arange(n) * 3 % 41 - 15).astype("<i2").tobytes() for n in counts
    )


def test_the_shipped_network_is_under_5_mb():
    assert DEFAULT_FILE.stat().st_size < 5_000_000


def test_any_changed_byte_and_any_cut_is_refused():
    for at in range(len(GOOD)):
        for content in GOOD[:at], GOOD[:at] + bytes([GOOD[at] ^ 1]) + GOOD[at + 1 :]:
            with pytest.raises(FileError):
                Weights.from_bytes(content)


DAMAGED = {
    "empty": (b"", "not a network"),
    "text": (b"version https://git-lfs.github.com/spec/v1\n", "not a network"),
    "cut": (GOOD[:-1], "checksum"),
    "longer": (GOOD + b"\n", "checksum"),
    "newer": (sealed(version=3), "version 3"),
    "no heads": (with_heads(), "no value head"),
    "a policy alone": (with_heads(POLICY), "no value head"),
    "a head twice": (with_heads(VALUE, VALUE), "'value' is unknown, or comes twice"),
    "an unknown head": (with_heads(VALUE, head(b"moves", 64, b"")), "'moves' is unknown"),
    "a short policy": (with_heads(VALUE, POLICY[:-2]), "do not fit"),
    "a wide policy": (with_heads(VALUE, head(b"policy", 320, b"")), "width, 320,"),
    "large policy": (with_heads(VALUE, POLICY[:12] + b"\xff\x7f" + POLICY[14:]), "overflow"),
    "no units": (sealed(0), "width, 0,"),
    "odd width": (sealed(65), "width, 65,"),
    "too wide": (sealed(4096), "width, 4096,"),
    "too few weights": (sealed(128), "do not fit"),
    "too many weights": (sealed(body=zlib.compress(bytes(10**7))), "do not fit"),
    "not zlib": (sealed(body=b"weights"), "cannot be unpacked"),
    "large hidden": (sealed(body=one_weight(7, MAX_HIDDEN_WEIGHT + 1)), "overflow"),
    "least hidden": (sealed(body=one_weight(7, -32768)), "overflow"),
    "large output": (sealed(body=one_weight(ROWS, MAX_OUTPUT_WEIGHT + 1)), "overflow"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_bad_file_is_named_with_its_fault_and_the_old_network_stays(kind, tmp_path):
    content, cause = DAMAGED[kind]
    (tmp_path / "bad.net").write_bytes(content)
    engine = Engine(hash_mb=1, eval_file=SAMPLE)
    before = engine.evaluate(STANDARD)
    with pytest.raises(FileError, match=f"bad.net: .*{cause}"):
        engine.set_eval_file(tmp_path / "bad.net")
    assert engine.evaluate(STANDARD) == before


@pytest.mark.parametrize("name", ["missing.net", ".", "a\0b"], ids=repr)
def test_what_cannot_be_opened(name, tmp_path):
    with pytest.raises(FileError, match="the network"):
        Engine(eval_file=tmp_path / name)


@pytest.mark.parametrize("name", [SAMPLE, "hand-written"], ids=["sample", "hand-written"])
def test_a_change_of_network_leaves_nothing_of_the_old_one(engine, name):
    def lines(engine):
        return engine.analyse(STANDARD, Limit(depth=3)).lines

    shipped = lines(engine)
    engine.set_eval_file(name)
    assert lines(engine) == lines(Engine(hash_mb=1, eval_file=name)) != shipped
    engine.set_eval_file(None)
    assert lines(engine) == shipped
