"""The network's file, and the compiled evaluation against a plain one."""

import functools
import math
import struct
import zlib
from pathlib import Path

import boards
import numpy as np
import pytest
import referee
from engine.oracle import STANDARD, undecided

from gyges_engine import Engine, FileError, Limit, Position, Side
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.api.network_shape import (
    MAX_OUTPUT_WEIGHT,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
)
from gyges_engine.network.weights import DEFAULT_FILE, MAX_HIDDEN_WEIGHT, Head, Weights

SAMPLE = Path(__file__).parents[1] / "data" / "network-v1.net"
GOOD = SAMPLE.read_bytes()


def random_weights(width, most, policy_width=0):
    rng = np.random.default_rng(width)

    def noise(most, *shape):
        return rng.integers(-most, most + 1, shape, np.int16).tobytes()

    value = Head(noise(most, ROWS, width), noise(MAX_OUTPUT_WEIGHT, width), struct.pack("<i", -999))
    policy = noise(most, POLICY_ROWS, policy_width), noise(999, POLICY_OUTPUTS, policy_width)
    return Weights(value, Head(*policy, noise(99, POLICY_OUTPUTS)) if policy_width else None)


def random_mirrored(width, most):
    rng = np.random.default_rng(width)
    hidden = rng.integers(128 - most, 128 + most, (2, ROWS, width), np.uint8)
    output = rng.integers(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT + 1, (2, width), np.int16)
    return Weights(Head(hidden.tobytes(), output.tobytes(), struct.pack("<ii", -999, 4_000_000)))


def value_arrays(weights, table=0):
    hidden, output, bias = weights.value
    if weights.value.is_mirrored:
        rows = 4 * (np.frombuffer(hidden, np.uint8).reshape(2, ROWS, -1).astype(int) - 128)
        outputs = np.frombuffer(output, np.int16).reshape(2, -1)
        return rows[table], outputs[table], int(np.frombuffer(bias, np.int32)[table])
    rows = np.frombuffer(hidden, np.int16).reshape(ROWS, -1)
    return rows, np.frombuffer(output, np.int16), int(np.frombuffer(bias, np.int32)[0])


def head(name, width, arrays):
    return struct.pack("<8sI", name, width) + arrays


VALUE = head(b"value", 64, bytes(2 * (ROWS + 1) * 64 + 4))
MIRRORED = head(b"mirrored", 64, bytes(2 * ((ROWS + 2) * 64 + 4)))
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
    views = (grid, grid[:, ::-1]) if weights.value.is_mirrored else (grid,)
    logit = np.mean([plain_logit(weights, view, str(position.rules)) for view in views])
    return np.clip(logit * 400 / math.log(10), -4000, 4000)


def plain_logit(weights, grid, rules):
    edges = not rules.startswith("classic")
    mine, theirs = (flood(view.ravel().tolist(), edges) for view in (grid, grid[::-1]))
    marked = [np.isin(np.arange(36), list(reached)).reshape(6, 6) for reached in (mine, theirs)]
    planes = grid & 1, grid >> 1, marked[0], marked[1][::-1]
    patterns = sum((plane[:, ::2] + 2 * plane[:, 1::2]) << 2 * n for n, plane in enumerate(planes))
    threatened = int(36 in theirs)
    first_bit = "no-replacement" in rules if weights.value.is_mirrored else threatened
    rows = 256 * np.arange(19) + [*patterns.T.ravel(), first_bit + 2 * edges]
    hidden, output, bias = value_arrays(weights, threatened)
    sums, most = hidden[rows].sum(axis=0), 255
    if weights.value.is_mirrored:
        left, middle, right = map(byte_sum, hidden[rows[:18]].reshape(3, 6, -1))
        sums, most = byte_sum([hidden[rows[18]], left, right, middle]), 256
    activation = (np.clip(sums, 0, most) / 255) ** 2
    return activation @ output / 64 + bias / 255**2 / 64


def byte_sum(rows):
    return functools.reduce(lambda one, other: np.clip(one + other, 4 * -128, 4 * 127), rows)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Weights.load(DEFAULT_FILE),
        lambda: Weights.load(SAMPLE),
        lambda: random_weights(192, 40),
        lambda: random_weights(64, MAX_HIDDEN_WEIGHT),
        lambda: random_mirrored(64, 128),
        lambda: random_mirrored(320, 10),
    ],
    ids=["shipped", "sample", "wide", "extreme", "extreme bytes", "wide bytes"],
)
def test_the_compiled_evaluation_equals_a_plain_one(make, tmp_path):
    weights, path = make(), tmp_path / "some.net"
    path.write_bytes(weights.to_bytes())
    engine = Engine(hash_mb=1, eval_file=path)
    positions = undecided(90, boards.from_games, boards.scattered, boards.walled)
    positions += [each.with_rules(f"{each.rules}+no-replacement") for each in positions[::4]]
    positions = [
        each for each in positions if each.safe_moves() and not api.rules.can_win(*query(each))
    ]
    found = [engine.evaluate(position).cp for position in positions]
    assert found == pytest.approx([plain_evaluation(weights, p) for p in positions], abs=1.1)
    assert len(set(found)) > 20


def test_the_shipped_network_gives_mirror_images_one_score():
    engine = Engine(hash_mb=1)
    for position in undecided(90, boards.from_games, boards.scattered):
        rows, side = str(position).split()
        image = "/".join(row[::-1] for row in rows.split("/"))
        assert engine.evaluate(
            Position.parse(f"{image} {side}", position.rules)
        ) == engine.evaluate(position)


def test_a_mirrored_head_still_reads_and_is_written_the_same():
    weights = Weights.load(SAMPLE.with_name("network-v2-mirrored.net"))
    assert weights.value.hidden == (np.arange(2 * ROWS * 64) * 7 % 256).astype(np.uint8).tobytes()
    assert weights.value.output == (np.arange(128) * 5 % 61 - 30).astype("<i2").tobytes()
    assert weights.value.bias == struct.pack("<ii", 12345, -6789)
    assert Weights.from_bytes(weights.to_bytes()).value == weights.value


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
    "two value heads": (with_heads(VALUE, MIRRORED), "'mirrored' is unknown, or comes twice"),
    "one table": (with_heads(MIRRORED[: len(MIRRORED) // 2]), "do not fit"),
    "large mirrored": (with_heads(MIRRORED[:-10] + b"\xff\x7f" + MIRRORED[-8:]), "overflow"),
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
