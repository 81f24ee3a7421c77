"""A review put into words, and into PGN."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from gyges_engine.analysis.review import Judgement, MoveReview
from gyges_engine.records import Record
from gyges_engine.records.record import MARKS

_SIGNS = {
    Judgement.INACCURACY: "?!",
    Judgement.MISTAKE: "?",
    Judgement.MISSED_WIN: "?",
    Judgement.BLUNDER: "??",
}


def explain(review: MoveReview) -> list[str]:
    """What an error missed and allowed, and what held, a sentence each. Other moves get none."""
    if not review.judgement.is_error or review.best is None:
        return []
    sentences, missed_win = [], review.judgement is Judgement.MISSED_WIN
    if missed_win:
        sentences.append(f"There was a {review.best.score}: {_spelt(review.best.pv)}.")
    if review.allows_win:
        sentences.append(f"{review.position.turn.opponent} wins by {_spelt(review.refutation)}.")
    elif review.refutation and not missed_win:
        sentences.append(f"It is answered by {review.refutation[0]}.")
    if held := [line.pv[0] for line in review.held[missed_win:]]:
        label = "Also good" if missed_win else "Better"
        sentences.append(f"{label}: {', '.join(map(str, held))}.")
    return sentences


def percent(review: MoveReview) -> str:
    """South's chance after the move. Only a proven result shows as certain."""
    margin = 0.01 if review.score.win is None else 0.0
    return f"{min(max(review.south_chance, margin), 1 - margin):.0%}"


def comment_on(review: MoveReview, earlier: str = "") -> str:
    """A move's comment in PGN: the one that it had, and then the verdict."""
    remarks = [earlier]
    if review.judgement is not Judgement.SETUP:
        remarks.append(f"South {percent(review)}.")
    if review.judgement.is_error:
        remarks += [f"{str(review.judgement).capitalize()}.", *explain(review)]
    return " ".join(remarks).strip()


def marks_on(review: MoveReview, earlier: Sequence[int] = ()) -> list[int]:
    """A move's marks in PGN. An error's takes the place of one that said how good the move was."""
    if not review.judgement.is_error:
        return list(earlier)
    others = (mark for mark in earlier if mark not in MARKS.values())
    return [MARKS[_SIGNS[review.judgement]], *others]


def annotated_pgn(record: Record, reviews: Iterable[MoveReview], annotator: str) -> str:
    """The record with each review added to its move."""
    comments, marks = dict(record.comments), dict(record.marks)
    for review in reviews:
        comments[review.ply] = comment_on(review, comments.get(review.ply, ""))
        marks[review.ply] = marks_on(review, marks.get(review.ply, ()))
    tags = {**record.tags, "Annotator": annotator}
    return replace(record, tags=tags, comments=comments, marks=marks).pgn()


def _spelt(moves: Iterable[object]) -> str:
    return " ".join(map(str, moves))
