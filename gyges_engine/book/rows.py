"""Searching the book's pairs of set-ups, a row at a time."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gyges_engine.book.setup_book import Setup, Table
from gyges_engine.engine import Engine, Limit
from gyges_engine.game import Move, Position, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.kernel.api.parameters import tuned_values
from gyges_engine.kernel.api.scores import MAX_EVALUATION
from gyges_engine.network import DEFAULT_FILE

SOUTHS = tuple(setup for setup in SETUPS if setup <= setup[::-1])
"""The set-ups that have a row. The others are their mirror images."""

_NODES_PER_MB = 1_000_000
_MOST_HASH_MB = 256


class RowTask(NamedTuple):
    """One row. The same task gives the same scores on any machine."""

    rules: str
    south: Setup
    nodes: int


def fingerprint() -> str:
    """Names the shipped network and the search's constants."""
    digest = hashlib.sha256(DEFAULT_FILE.read_bytes() + repr(tuned_values()).encode())
    return digest.hexdigest()[:16]


def norths(south: Setup) -> list[Setup]:
    """The replies in a row. Against a symmetric set-up, they too are taken once."""
    return list(SOUTHS if south == south[::-1] else SETUPS)


def table_of(rows: Mapping[Setup, Sequence[int]]) -> Table:
    """The whole table, from the row of each of SOUTHS."""
    scores = {}
    for south in SOUTHS:
        for north, cp in zip(norths(south), rows[south], strict=True):
            scores[south, north] = scores[south[::-1], north[::-1]] = cp
    return Table(tuple(scores[south, north] for south in SETUPS for north in SETUPS))


class RowSearcher:
    """A worker's state between tasks."""

    def __init__(self) -> None:
        self._engine = Engine(hash_mb=1)

    def search(self, task: RowTask) -> tuple[RowTask, list[int]]:
        """The task, and South's score against each of its `norths`."""
        self._engine.set_hash(min(1 + task.nodes // _NODES_PER_MB, _MOST_HASH_MB))
        half = Position.parse("startpos", Rules.parse(task.rules)).play(Move(setup=task.south))
        starts = (half.play(Move(setup=north)) for north in norths(task.south))
        return task, [self._score(start, task.nodes) for start in starts]

    def _score(self, position: Position, nodes: int) -> int:
        """A book holds only estimates, so a proven result becomes the most extreme one."""
        self._engine.new_game()  # So that no score depends on what this worker did before.
        score = self._engine.analyse(position, Limit(nodes=nodes)).score
        assert score is not None
        if score.cp is not None:
            return score.cp
        return MAX_EVALUATION if score.win_chance else -MAX_EVALUATION
