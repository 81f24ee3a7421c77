"""The book's file.

All numbers are little-endian. The header has the 8 bytes `GYGESBOK`, the version as uint16, a
uint16 and a uint64 that depend on the version, and the CRC-32 of everything else in the file as
uint32. A zlib stream follows.

In version 2 the uint16 is 0, and the uint64 is the fingerprint of the engine whose searches are
not stale. The stream has the number of nodes as uint32, their keys in rising order, a `_NODE` for
each, and then a `_MOVE` for each of their moves. So a node is found without reading the others.

In version 1 they are the number of tables and the nodes searched for each pair. A table is its
rule set's name, padded with zeros to 16 bytes, and South's score as int16 for each of South's
set-ups and each reply, both in rising order.
"""

import struct
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import product

from gyges_engine.binary_format import BinaryFormat
from gyges_engine.book.choices import back_up
from gyges_engine.book.graph import (
    KEY_BYTES,
    SLIP_STEPS,
    Graph,
    Key,
    Node,
    as_stored,
    child_key,
    code_of,
    estimate,
    key_of,
)
from gyges_engine.errors import FileError
from gyges_engine.game import Move, Position, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.game.position import advance

FORMAT = BinaryFormat("book", b"GYGESBOK", 2, struct.Struct("<8sHHQ"), 256 << 20)

_COUNT = struct.Struct("<I")
_NODE = struct.Struct("<IHQQIh?hQBB")
"""The place of its first move, how many it has, and the rest of `Node`. Slips are in 255ths."""
_MOVE = struct.Struct("<Ih")
_TABLE = struct.Struct(f"<16s{len(SETUPS) ** 2}h")


class PackedGraph(Mapping[Key, Node]):
    """Version 2's stream. It unpacks a node only when it is asked for."""

    def __init__(self, data: bytes) -> None:
        self._data, self._count = data, int.from_bytes(data[: _COUNT.size], "little")
        self._nodes = _COUNT.size + self._count * KEY_BYTES
        self._moves = self._nodes + self._count * _NODE.size
        if self._moves > len(data) or len(data) != self._moves + self._move_count() * _MOVE.size:
            raise FileError("its nodes do not fit their number")

    def _move_count(self) -> int:
        last = self._moves - _NODE.size
        return int(sum(_NODE.unpack_from(self._data, last)[:2])) if self._count else 0

    def _key(self, number: int) -> Key:
        start = _COUNT.size + number * KEY_BYTES
        return self._data[start : start + KEY_BYTES]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Key]:
        return map(self._key, range(self._count))

    def __getitem__(self, key: Key) -> Node:
        number = bisect_left(range(self._count), key, key=self._key)
        if number == self._count or self._key(number) != key:
            raise KeyError(key)
        first, count, *rest = _NODE.unpack_from(self._data, self._nodes + number * _NODE.size)
        start = self._moves + first * _MOVE.size
        node = Node(dict(_MOVE.iter_unpack(self._data[start : start + count * _MOVE.size])), *rest)
        node.slip, node.next_slip = node.slip / SLIP_STEPS, node.next_slip / SLIP_STEPS
        return node


def pack(graph: Graph, fingerprint: int) -> bytes:
    keys = sorted(graph)
    nodes: list[bytes] = []
    moves: list[bytes] = []
    for node in map(graph.__getitem__, keys):
        search = node.glance, node.nodes, node.best, node.score, node.is_stale
        slips = round(node.slip * SLIP_STEPS), round(node.next_slip * SLIP_STEPS)
        nodes.append(
            _NODE.pack(len(moves), len(node.moves), *search, node.value, node.checked, *slips)
        )
        moves += (_MOVE.pack(*move) for move in node.moves.items())
    data = b"".join([_COUNT.pack(len(keys)), *keys, *nodes, *moves])
    return FORMAT.pack(0, fingerprint, data=data)


def unpack(content: bytes) -> tuple[Graph, int]:
    """The graph and the fingerprint, which is 0 in version 1."""
    version, (count, number), data = FORMAT.unpack(content)
    if version == 2:
        return PackedGraph(data), number
    if len(data) != count * _TABLE.size:
        raise FileError("its tables do not fit their number")
    graph: dict[Key, Node] = {}
    for name, *scores in _TABLE.iter_unpack(data):
        rules = Rules.parse(name.rstrip(b"\0").decode("ascii", "replace"))
        graph |= from_table(rules, dict(zip(product(SETUPS, SETUPS), scores, strict=True)), number)
    return graph, 0


def from_table(
    rules: Rules, scores: Mapping[tuple[tuple[int, ...], tuple[int, ...]], int], nodes: int
) -> dict[Key, Node]:
    """The graph of a search's score for South in each pair of set-ups."""
    start = Position.parse("startpos", rules)
    graph = {key_of(start): (root := Node(glance=nodes, nodes=nodes))}
    for south in (each for each in SETUPS if each <= each[::-1]):
        root.moves[code_of(Move(setup=south))] = 0
        key = key_of(half := advance(start, Move(setup=south)))
        replies = {code_of(as_stored(half, Move(setup=north))): north for north in SETUPS}
        distinct = {child_key(key, code): code for code in replies}.values()
        moves = {code: estimate(-scores[south, replies[code]]) for code in distinct}
        graph[key] = Node(moves, nodes, nodes)
    back_up(graph)
    return graph
