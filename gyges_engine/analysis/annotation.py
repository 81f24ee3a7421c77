"""A review put into words, and into a record."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from gyges_engine.analysis.review import MoveReview
from gyges_engine.engine import Score
from gyges_engine.errors import GygesError
from gyges_engine.game import Side
from gyges_engine.records import Record
from gyges_engine.records.verdict import Judgement, spelt


def explain(review: MoveReview) -> list[str]:
    """What an error missed and allowed, and what held, a sentence each. Other moves get none."""
    if not review.judgement.is_error or review.best is None:
        return []
    sentences, missed_win = [], review.judgement is Judgement.MISSED_WIN
    if missed_win:
        sentences.append(f"There was a {review.best.text}: {spelt(review.best.pv)}.")
    if review.allows_win:
        sentences.append(f"{review.position.turn.opponent} wins by {spelt(review.refutation)}.")
    elif review.refutation and not missed_win:
        sentences.append(f"It is answered by {review.refutation[0]}.")
    if held := [line.pv[0] for line in review.held[missed_win:]]:
        label = "Also good" if missed_win else "Better"
        sentences.append(f"{label}: {', '.join(map(str, held))}.")
    return sentences


def percent(review: MoveReview, score: Score | None = None) -> str:
    """South's chance after the move, or at another score of its mover. Only a proof is certain."""
    score = score or review.score
    chance = score.win_chance if review.position.turn is Side.SOUTH else 1 - score.win_chance
    margin = 0.01 if score.win is None else 0.0
    return f"{min(max(chance, margin), 1 - margin):.0%}"


def with_review(
    record: Record, reviews: Iterable[MoveReview], annotator: str | None = None
) -> Record:
    """The record with each review as its move's verdict, and with the tag `Annotator` if given."""
    root = record.tree()
    line = {node.ply: node for node in root.mainline()}
    for review in reviews:
        node = line.get(review.ply)
        if not node or (record.positions[node.ply - 1], node.move) != (
            review.position,
            review.move,
        ):
            raise GygesError(f"the review of {review.move} at ply {review.ply} is of another game")
        node.verdict = review.verdict
    tags = {**record.tags, "Annotator": annotator} if annotator else record.tags
    return replace(record, tags=tags).with_tree(root, copy=False)
