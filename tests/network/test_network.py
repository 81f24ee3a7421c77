"""The network's file, and the compiled evaluation against a plain one."""

import functools
import math
import pickle
import struct
import zlib
from pathlib import Path

import boards
import numpy as np
import pytest
import referee
from engine.oracle import STANDARD, undecided
from kernel import probes
from kernel.legs import base_line, flood_without_reversals, links, pieces_of

from gyges_engine import Engine, FileError, Limit, Side
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.eval.architecture import ARCHITECTURE_HASH, PAIR_VALUE, POLICY, VALUE
from gyges_engine.network import DEFAULT_FILE, Head, Weights

SAMPLE = Path(__file__).parents[1] / "data" / "network-v3.net"
GOOD = SAMPLE.read_bytes()
DATA = zlib.decompress(GOOD[24:])


def random_weights(shape, width, most):
    rng = np.random.default_rng(width)
    hidden = rng.integers(-most, most, shape.dimensions(width)[0], np.int8)
    output = rng.integers(-127, 128, (4, width), np.int16)
    bias = struct.pack("<4i", -999, 4_000_000, 77, -2_000_000)
    return Weights(Head(width, hidden.tobytes(), output.tobytes(), bias, shape is PAIR_VALUE))


def sealed(
    width=64, policy_width=64, pairs=0, data=DATA, version=3, hash=ARCHITECTURE_HASH, body=None
):
    """A file whose checksum is right, whatever else is wrong."""
    header = struct.pack("<8sHHHHI", b"GYGESNET", version, width, pairs, policy_width, hash)
    body = body or zlib.compress(data, 1)
    return header + struct.pack("<I", zlib.crc32(header + body)) + body


def with_weight(at, weight):
    return sealed(data=DATA[:at] + struct.pack("<h", weight) + DATA[at + 2 :])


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
    """The points, and the sharpness before it is rounded."""
    grid = np.frombuffer(position.cells, np.uint8).reshape(6, 6).astype(int)
    grid = grid[::-1] if position.turn is Side.NORTH else grid
    outputs = [plain_outputs(weights, grid, way, str(position.rules)) for way in (1, -1)]
    logit, sharpness = np.mean(outputs, axis=0)
    return np.clip(logit * 400 / math.log(10), -4000, 4000), np.clip(sharpness, -3, 4)


def plain_outputs(weights, grid, way, rules):
    """`way` is -1 for the mirror image."""
    edges, head = not rules.startswith("classic"), weights.value
    hidden, output, bias = map(np.frombuffer, head.arrays, ("i1", "<i2", "<i4"))
    situation = ("no-replacement" in rules) + 2 * edges
    asked = hidden.reshape(-1, head.width), grid[:, ::way], edges, situation
    sums, threatened = sums_by_pair(*asked) if head.reads_pairs else sums_by_piece(*asked, way)
    units = np.clip(sums, 0, 64) * 4 / 255
    return output.reshape(4, -1)[threatened::2] @ units**2 / 64 + bias[threatened::2] / 255**2 / 64


def sums_by_pair(hidden, grid, edges, situation):
    mine, theirs = (flood(view.ravel().tolist(), edges) for view in (grid, grid[::-1]))
    marked = [np.isin(np.arange(36), list(reached)).reshape(6, 6) for reached in (mine, theirs)]
    planes = grid & 1, grid >> 1, marked[0], marked[1][::-1]
    patterns = sum((plane[:, ::2] + 2 * plane[:, 1::2]) << 2 * n for n, plane in enumerate(planes))
    threatened = int(36 in theirs)
    rows = 256 * np.arange(19) + [*patterns.T.ravel(), situation]
    picked = hidden[threatened * PAIR_VALUE.rows + rows].astype(int)
    left, middle, right = map(byte_sum, picked[:18].reshape(3, 6, -1))
    return byte_sum([picked[18], left, right, middle]), threatened


def sums_by_piece(hidden, grid, edges, situation, way):
    """The pieces of an image are summed in the order of the board's own."""
    pieces, turned = pieces_of(grid), pieces_of(grid[::-1])
    mine, theirs = (flood_without_reversals(each, edges) for each in (pieces, turned))
    rows, threatened = [], int(any(square.real == 6 for square in theirs))
    for square in sorted(pieces, key=lambda square: (square.real, way * square.imag)):
        there, size = 5 - square.conjugate(), pieces[square]
        planes = links(pieces, square)
        planes += square in mine, there in theirs
        planes += [square in base_line(pieces) or there in base_line(turned)]
        pattern = sum(bit << number for number, bit in enumerate(planes))
        rows.append(108 * pattern + 36 * (size - 1) + int(6 * square.real + square.imag))
    picked = hidden[[*rows, *[0] * (12 - len(rows))]].astype(int)
    parts = (byte_sum(picked[first::3]) for first in range(3))
    return byte_sum([hidden[128 * 108 + situation + 4 * threatened], *parts]), threatened


def byte_sum(rows):
    return functools.reduce(lambda one, other: np.clip(one + other, -128, 127), rows)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Weights.load(DEFAULT_FILE),
        lambda: random_weights(VALUE, 64, 128),
        lambda: random_weights(VALUE, 320, 20),
        lambda: random_weights(PAIR_VALUE, 64, 128),
        lambda: random_weights(PAIR_VALUE, 320, 10),
    ],
    ids=["shipped", "saturating", "wide", "pairs, saturating", "pairs, wide"],
)
def test_the_compiled_evaluation_equals_a_plain_one(make, tmp_path):
    weights, path = make(), tmp_path / "some.net"
    path.write_bytes(weights.to_bytes())
    engine = Engine(hash_mb=1, eval_file=path)
    positions = undecided(45, boards.from_games, boards.scattered, boards.walled)
    positions += [each.with_rules(f"{each.rules}+no-replacement") for each in positions[::4]]
    positions = [
        each for each in positions if each.safe_moves() and not api.rules.can_win(*query(each))
    ]
    found = [engine.evaluate(position).cp for position in positions]
    points, sharpness = zip(*(plain_evaluation(weights, each) for each in positions), strict=True)
    assert found == pytest.approx(points, abs=1.1)
    assert len(set(found)) > 15

    levels = []
    for position in positions:
        cells, north, rules = query(position)
        ((lo, hi),) = probes.planes([(cells, north)]).tolist()
        levels.append(probes.sharpness(weights.network, lo, hi, rules))
    assert levels == pytest.approx(sharpness, abs=0.501)
    assert len(set(levels)) > 1


def test_a_file_of_version_3_is_read_and_written():
    weights = Weights.load(SAMPLE)
    for head, shape in (weights.value, VALUE), (weights.policy, POLICY):
        for raw, sizes, kind in zip(
            head.arrays, shape.dimensions(64), shape.quantisations, strict=True
        ):
            assert raw == (np.arange(math.prod(sizes)) * 7 % 61 - 30).astype(kind.item).tobytes()
    written = weights.to_bytes()
    assert (written[:20], zlib.decompress(written[24:])) == (GOOD[:20], DATA)


def test_the_kernel_shares_the_rows_of_a_loaded_network():
    weights = Weights.load(DEFAULT_FILE)
    assert weights.network.hidden.owner.obj is weights.value.hidden.obj
    assert pickle.loads(pickle.dumps(weights)).value == weights.value


@pytest.mark.parametrize("name", ["network-v1.net", "network-v3.net"])
def test_any_changed_byte_and_any_cut_is_refused(name):
    good = SAMPLE.with_name(name).read_bytes()
    for at in [*range(30), *range(30, len(good), 13)]:
        for content in good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]:
            with pytest.raises(FileError):
                Weights.from_bytes(content)


VALUE_OUTPUT = VALUE.rows * 64
POLICY_HIDDEN = VALUE_OUTPUT + 2 * (4 * 64 + 8)
DAMAGED = {
    "empty": (b"", "not a network"),
    "text": (b"version https://git-lfs.github.com/spec/v1\n", "not a network"),
    "cut": (GOOD[:-1], "checksum"),
    "longer": (GOOD + b"\n", "checksum"),
    "newer": (sealed(version=4), "version 4"),
    "another architecture": (sealed(hash=0xABC), "its architecture is 00000abc"),
    "no units": (sealed(0), "width, 0,"),
    "odd width": (sealed(65), "width, 65,"),
    "too wide": (sealed(4096), "width, 4096,"),
    "pieces that it calls pairs": (sealed(pairs=1), "do not fit"),
    "a wide policy": (sealed(policy_width=320), "width, 320,"),
    "too few weights": (sealed(policy_width=128), "do not fit"),
    "too many weights": (sealed(policy_width=0), "do not fit"),
    "not zlib": (sealed(body=b"weights"), "cannot be unpacked"),
    "large output": (with_weight(VALUE_OUTPUT, 128), "overflow"),
    "large hidden": (with_weight(POLICY_HIDDEN, POLICY.hidden.most + 1), "overflow"),
    "least hidden": (with_weight(POLICY_HIDDEN, -32768), "overflow"),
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
