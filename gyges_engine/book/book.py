"""Reading the book: what it says of a position's moves, and playing from it."""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from gyges_engine.book import book_file
from gyges_engine.book.choices import TIERS, Choice, choices
from gyges_engine.book.graph import (
    MOST_CP,
    Graph,
    as_stored,
    child_key,
    is_proven,
    key_of,
    mirrored,
    move_of,
    score_of,
)
from gyges_engine.book.proven_openings import ProvenOpening, proof_after, proof_at
from gyges_engine.game import Game, Move, Position, Side
from gyges_engine.game.board import rows
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line, Score
from gyges_engine.kernel.api.scores import MAX_EVALUATION

SHIPPED_FILE = Path(__file__).parent.parent / "data" / "setups.book"
MARGIN = 0.06
"""A move is played less often the more merit it lacks against the best, and never at so much."""
_RIVAL_REPLIES = 8
"""A search for a reply on two rows is taken to divide its nodes among so many."""


class BookMove(NamedTuple):
    """A move, valued by the best play after it."""

    move: Move
    rank: int
    """From 1 for the mover's best. Moves that stand equal share a rank."""
    of: int
    cp: int
    """For South. A proven result has the most extreme estimate."""
    proven: ProvenOpening | None
    """The published proof that decides it. A shorter proof shows only in `score`."""
    south_chance: float
    score: Score
    """For the mover, as the tier is."""
    tier: str
    nodes: int
    """The size of the search on which the score rests."""
    trap: float | None
    """The winning chance that the opponent expects to give away if he replies at a glance."""
    risk: float | None
    """The same for the mover, after a sound reply. Each is None if it has not been studied."""


class Book:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Book":
        return cls(book_file.FORMAT.load(path, book_file.unpack)[0])

    def moves(self, position: Position) -> list[BookMove]:
        """The listed moves, the mover's best first. There is none off the book."""
        listed, key = self._choices(position), key_of(position)
        standings = [choice.standing for _, choice in listed]
        sign = 1 if position.turn is Side.SOUTH else -1
        found = []
        for move, choice in listed:
            score, child = score_of(choice.value), self.graph.get(child_key(key, choice.code))
            is_open = child is not None and not is_proven(choice.value)
            entry = BookMove(
                move,
                rank=standings.index(choice.standing) + 1,
                of=len(listed),
                cp=sign * max(-MAX_EVALUATION, min(choice.value, MAX_EVALUATION)),
                proven=_proof(position, move) if is_proven(choice.value) else None,
                south_chance=0.5 + sign * (score.win_chance - 0.5),
                score=score,
                tier=TIERS[choice.tier],
                nodes=choice.nodes,
                trap=choice.trap if is_open else None,
                risk=choice.risk if is_open and choice.risk else None,
            )
            found.append(entry)
        return found

    def choose(self, game: Game, random: Random, nodes: int = 0) -> Line | None:
        """One of the best moves, or None if a search of that many nodes should choose instead.

        After the set-ups, and as North on two rows, it plays only what was checked more deeply than
        that search would. It plays nothing that repeats.
        """
        position, seen = game.position, {each.cells for each in game.positions}
        listed = self._choices(position)
        if not listed or len(seen) < len(game.positions):
            return None
        best = listed[0][1]
        if best.value <= -MOST_CP and (position.rules.two_rows or not position.in_setup):
            return None  # Some move that is not listed may hold.
        least = self._least_nodes(position, nodes)
        weights = [
            max(MARGIN - (best.merit - choice.merit), 0)
            * (choice.tier == best.tier)
            * (is_proven(choice.value) or choice.nodes > least)
            * (advance(position, move).cells not in seen)
            for move, choice in listed
        ]
        if not any(weights):
            return None
        move, choice = random.choices(listed, weights)[0]
        return Line(score_of(choice.value), (move, *self._line(advance(position, move))))

    def _least_nodes(self, position: Position, search: int) -> int:
        """What a move's check must exceed, to be a better choice than a search of that size."""
        if not position.in_setup:
            return search
        if not position.rules.two_rows:
            return 0
        # A glance is no match for a search that screens all the set-ups on two rows.
        glance = self.graph[key_of(position)].glance
        return max(glance, search // _RIVAL_REPLIES) if position.turn is Side.NORTH else glance

    def _line(self, position: Position) -> Iterator[Move]:
        """The first choices, until the book ends or a position recurs."""
        seen = set()
        while position not in seen and (listed := self._choices(position)):
            seen.add(position)
            yield listed[0][0]
            position = advance(position, listed[0][0])

    def _choices(self, position: Position) -> list[tuple[Move, Choice]]:
        key = key_of(position)
        if position.winner or (position.in_setup and key not in self.graph):
            return []
        listed = []
        is_symmetric = all(row == row[::-1] for row in rows(position.cells))
        for choice in choices(self.graph, key):
            move = as_stored(position, move_of(choice.code))
            images = {move, mirrored(move)} if is_symmetric else {move}
            listed += [(image, choice) for image in sorted(images, key=str)]
        return listed


def _proof(position: Position, move: Move) -> ProvenOpening | None:
    if move.setup:
        return proof_after(position, move.setup)
    proof = proof_at(position)
    return proof if proof and proof.move == move else None


def grade(slip: float | None) -> str | None:
    """A trap or a risk in a word, since its last digits are noise."""
    return None if slip is None else "low" if slip < 0.03 else "some" if slip < 0.08 else "high"


def default_path() -> Path:
    return Path(os.environ.get("GYGES_BOOK") or SHIPPED_FILE)


def default_book() -> Book:
    """The book that `GYGES_BOOK` names, or else the shipped one."""
    return _loaded(default_path())


_loaded = functools.lru_cache(maxsize=1)(Book.load)
