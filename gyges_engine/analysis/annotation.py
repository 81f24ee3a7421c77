"""A review put into words, and into PGN."""

from __future__ import annotations

from collections.abc import Iterable

from gyges_engine.analysis.review import Judgement, MoveReview
from gyges_engine.records import Record
from gyges_engine.records.pgn_writer import format_game

_GLYPHS = {
    Judgement.INACCURACY: " $6",
    Judgement.MISTAKE: " $2",
    Judgement.MISSED_WIN: " $2",
    Judgement.BLUNDER: " $4",
}
"""PGN's numbers for `?!`, `?` and `??`."""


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


def annotated_pgn(record: Record, reviews: Iterable[MoveReview], annotator: str) -> str:
    """The record with the reviews of all its moves, each after the comment that it had."""
    moves = []
    for review in reviews:
        remarks = [record.comments.get(review.ply, "")]
        if review.judgement is not Judgement.SETUP:
            remarks.append(f"South {percent(review)}.")
        if review.judgement.is_error:
            remarks += [f"{str(review.judgement).capitalize()}.", *explain(review)]
        glyph = _GLYPHS.get(review.judgement, "")
        moves.append((f"{review.move}{glyph}", " ".join(remarks).strip()))
    tags = {**record.tags, "Result": record.result, "Annotator": annotator}
    return format_game(record.start, moves, tags, preface=record.comments.get(0, ""))


def _spelt(moves: Iterable[object]) -> str:
    return " ".join(map(str, moves))
