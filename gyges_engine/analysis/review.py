"""Reviewing a game: what each move was worth, and what would have been better."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from threading import Event
from typing import TYPE_CHECKING

from gyges_engine.analysis.hindsight import Hindsight
from gyges_engine.analysis.openings import BookMove, book_moves
from gyges_engine.book.proven_openings import ProvenOpening, proof_after
from gyges_engine.engine import Engine, Limit
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Side
from gyges_engine.records import Node, Record, Verdict

if TYPE_CHECKING:
    from gyges_engine.protocol import EngineProcess

PASSES = (0.03, 0.2, 0.77)
"""Each pass's share of the time or the nodes. The short ones find where the long one is needed."""


@dataclass(frozen=True, kw_only=True)
class MoveReview(Verdict):
    """The verdict on one move, with the move and its place in the game."""

    ply: int
    """From 1, set-ups included."""
    position: Position
    """Before the move."""
    move: Move

    @classmethod
    def of(cls, node: Node) -> MoveReview | None:
        """The review that a node keeps, if it has a verdict."""
        if not (node.verdict and node.parent and node.move):
            return None
        place = node.parent.position
        return cls(ply=node.ply, position=place, move=node.move, **vars(node.verdict))

    @classmethod
    def at(cls, record: Record, ply: int, verdict: Verdict) -> MoveReview:
        """Internal: a verdict on a move of the main line."""
        position, move = record.positions[ply - 1], record.moves[ply - 1]
        return cls(ply=ply, position=position, move=move, **vars(verdict))

    @property
    def verdict(self) -> Verdict:
        """The review without the move and its place, as a node keeps it."""
        return Verdict(**{field.name: getattr(self, field.name) for field in fields(Verdict)})

    @property
    def south_chance(self) -> float:
        """South's expected result after the move, from 0 to 1."""
        chance = self.score.win_chance
        return chance if self.position.turn is Side.SOUTH else 1 - chance

    @property
    def book(self) -> BookMove | None:
        """What the book thinks of this move, if it lists it."""
        return next((each for each in book_moves(self.position) if each.move == self.move), None)

    @property
    def book_best(self) -> BookMove | None:
        """The book's first choice in its place."""
        return next(iter(book_moves(self.position)), None)

    @property
    def proven(self) -> ProvenOpening | None:
        """The proven pair that this set-up completes, or one that refutes it."""
        return proof_after(self.position, self.move.setup) if self.move.setup else None


def review_game(
    game: Record | Game, engine: Engine | EngineProcess, limit: Limit, *, stop: Event | None = None
) -> Generator[MoveReview, None, None]:
    """Judge each move. The time and the nodes of `limit` are the average for a move.

    The work goes backwards, so the first verdict comes when all are ready. Setting `stop`, from
    any thread, ends the review without one.
    """
    record = game if isinstance(game, Record) else Record.from_game(game)
    if isinstance(engine, Engine):
        engine.new_game()
    else:
        engine.new_game(record.rules)
    hindsight = Hindsight(record, engine, limit)
    for effort in PASSES if limit.time or limit.nodes else [1]:
        with closing(hindsight.refine(effort, explains=effort >= PASSES[-1])) as steps:
            if any(stop and stop.is_set() for _ in steps):
                return
    for ply, verdict in enumerate(hindsight.verdicts(), start=1):
        if stop and stop.is_set():
            return
        yield MoveReview.at(record, ply, verdict)


def with_review(
    record: Record, reviews: Iterable[MoveReview], annotator: str | None = None
) -> Record:
    """The record with each review as its move's verdict, and with the tag `Annotator` if given."""
    root = record.tree()
    line = {(node.ply, record.positions[node.ply - 1], node.move): node for node in root.mainline()}
    for review in reviews:
        if not (node := line.get((review.ply, review.position, review.move))):
            raise GygesError(f"the review of {review.move} at ply {review.ply} is of another game")
        node.verdict = review.verdict
    tags = {**record.tags, "Annotator": annotator} if annotator else record.tags
    return replace(record, tags=tags).with_tree(root, copy=False)
