"""The searches that grow the book, as workers make them and as the log keeps them."""

import hashlib
from contextlib import closing
from operator import index
from typing import NamedTuple

from gyges_engine.book.graph import (
    WIN,
    Key,
    Node,
    as_stored,
    chance,
    child_key,
    code_of,
    estimate,
    is_proven,
    key_of,
    move_of,
    position_of,
    value_of,
)
from gyges_engine.engine import Engine, Limit, Line
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.position import advance
from gyges_engine.jobs import JsonObject
from gyges_engine.kernel.api.parameters import tuned_values
from gyges_engine.network import DEFAULT_FILE

GLANCE = 1 << 14
"""The nodes for a first look at one move."""
LISTED_MOVES = 6
LISTED_SETUPS = 8
"""So many are listed by a search on two rows. On the home row, all are."""
ALL_REPLIES_NODES = 40_000_000
"""From this size a search on two rows tries all 83,160 replies. A smaller one screens them by the
evaluation, which can overlook the one that wins."""
SURPRISE = 0.15
"""A search ends early once the mover's chance has risen so much, since the move that led to the
position is then no longer the one to check."""

_NODES_PER_MB = 1_000_000
_MOST_HASH_MB = 256
_VALUES, _COUNTS = range(-WIN, WIN), range(1 << 63)


class Task(NamedTuple):
    """The same task gives the same finding on any machine."""

    key: Key
    nodes: int
    least: int = 0
    """The nodes before which no surprise ends it."""
    expected: int = 0
    left_out: frozenset[Key] = frozenset()
    """The positions to which it must not move."""
    lists_moves: bool = True


class Finding(NamedTuple):
    """What a search adds to a node, whose fields have the same names."""

    key: Key
    moves: dict[int, int]
    glance: int = 0
    nodes: int = 0
    best: int = 0
    score: int = 0

    def record(self) -> JsonObject:
        position = position_of(self.key)
        return {
            "rules": position.rules.name,
            "position": str(position),
            "moves": {str(move_of(code)): value for code, value in self.moves.items()},
            "glance": self.glance,
            "nodes": self.nodes,
            "best": str(move_of(self.best)) if self.best else None,
            "score": self.score,
        }

    @classmethod
    def parse(cls, record: JsonObject) -> "Finding":
        position = Position.parse(record["position"], record["rules"])

        def code(move: str) -> int:
            return code_of(as_stored(position, position.parse_move(move)))

        return cls(
            key_of(position),
            {code(move): _within(_VALUES, value) for move, value in record["moves"].items()},
            _within(_COUNTS, record["glance"]),
            _within(_COUNTS, record["nodes"]),
            code(record["best"]) if record["best"] else 0,
            _within(_VALUES, record["score"]),
        )

    def add_to(self, graph: dict[Key, Node], *, is_stale: bool = False) -> None:
        node = graph.setdefault(self.key, Node(glance=self.glance))
        listed = {child_key(self.key, code): code for code in node.moves}
        for code, value in self.moves.items():
            node.moves.setdefault(listed.setdefault(child_key(self.key, code), code), value)
        if self.nodes:
            node.nodes, node.score, node.is_stale = self.nodes, self.score, is_stale
            node.best = self.best and listed[child_key(self.key, self.best)]


def fingerprint() -> int:
    """Names the shipped network and the search's constants, in 64 bits."""
    digest = hashlib.sha256(DEFAULT_FILE.read_bytes() + repr(tuned_values()).encode())
    return int.from_bytes(digest.digest()[:8], "big")


class Searcher:
    """A worker's state between tasks."""

    def __init__(self) -> None:
        self._engine = Engine(hash_mb=1)

    def search(self, task: Task) -> Finding:
        position, glance = position_of(task.key), min(GLANCE, task.nodes)
        if not position.in_setup:
            return self._in_play(task, position, glance)
        if position.rules.two_rows:
            return Finding(
                task.key, _values(_on_two_rows(position, task.nodes)), glance, task.nodes
            )
        setups = {key_of(advance(position, move)): move for move in position.legal_moves()}.values()
        if position.turn is Side.SOUTH:
            return Finding(task.key, dict.fromkeys(map(code_of, setups), 0), 0, glance)
        moves: dict[int, int] = {}
        for move in setups:
            search = self._fresh(glance).analyse(position, Limit(nodes=glance), root_moves=[move])
            moves |= _values(search.lines)
        return Finding(task.key, moves, glance, glance)

    def _in_play(self, task: Task, position: Position, glance: int) -> Finding:
        moves: dict[int, int] = {}
        if task.lists_moves:
            limit = Limit(nodes=glance * LISTED_MOVES)
            engine = self._fresh(glance * LISTED_MOVES)
            moves = _values(engine.analyse(position, limit, multipv=LISTED_MOVES).lines)
        rest = None
        if task.left_out:
            leads_to = {move: key_of(advance(position, move)) for move in position.legal_moves()}
            rest = [move for move, after in leads_to.items() if after not in task.left_out]
        line, nodes = self._deepened(task, position, rest)
        if line is None:
            return Finding(task.key, moves, glance, nodes)
        best, score = code_of(line.pv[0]), value_of(line.score)
        # A move that only the deep search finds looked no better than the last that was listed.
        moves.setdefault(best, estimate(min([*moves.values(), score])))
        return Finding(task.key, moves, glance, nodes, best, score)

    def _deepened(
        self, task: Task, position: Position, moves: list[Move] | None
    ) -> tuple[Line | None, int]:
        """The best line, and the nodes that count as spent on it."""
        search = self._fresh(task.nodes).steps(position, Limit(nodes=task.nodes), root_moves=moves)
        with closing(search):
            for analysis in search:
                if analysis and analysis.score:
                    value = value_of(analysis.score)
                    if is_proven(value):
                        return analysis.lines[0], task.nodes
                    is_surprise = chance(value) >= chance(task.expected) + SURPRISE
                    if is_surprise and analysis.nodes >= task.least:
                        return analysis.lines[0], min(analysis.nodes, task.nodes)
        lines = search.result.lines if search.result else ()
        return (lines[0] if lines else None), task.nodes

    def _fresh(self, nodes: int) -> Engine:
        """So that no finding depends on what this worker did before."""
        self._engine.set_hash(_hash_mb(nodes))
        self._engine.new_game()
        return self._engine


def _on_two_rows(position: Position, nodes: int) -> tuple[Line, ...]:
    tries_all = position.turn is Side.NORTH and nodes >= ALL_REPLIES_NODES
    setups = position.legal_moves() if tries_all else None
    # Each search screens the set-ups in another order, and so finds other candidates.
    engine = Engine(hash_mb=_hash_mb(nodes), seed=nodes)
    return engine.analyse(
        position, Limit(nodes=nodes), multipv=LISTED_SETUPS, root_moves=setups
    ).lines


def _within(allowed: range, number: int) -> int:
    if index(number) not in allowed:
        raise ValueError(number)
    return number


def _hash_mb(nodes: int) -> int:
    return min(1 + nodes // _NODES_PER_MB, _MOST_HASH_MB)


def _values(lines: tuple[Line, ...]) -> dict[int, int]:
    return {code_of(line.pv[0]): value_of(line.score) for line in lines}
