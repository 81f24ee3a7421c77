"""A review as a table, printed a row at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from gyges_engine.analysis import Judgement, MoveReview
from gyges_engine.analysis.annotation import explain, percent
from gyges_engine.game import Side
from gyges_engine.records import Record, fitting_rules
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.records.tags import NAME_TAGS
from gyges_engine.terminal.screen import Screen

_ROW = "{:>6} {:<{width}} {:>5}  {:<10}  {:<11} {}"
_MOVE_WIDTH = _BAR_WIDTH = 10
_STYLES = {
    Judgement.MISSED_WIN: "magenta",
    Judgement.BLUNDER: "bold red",
    Judgement.MISTAKE: "red",
    Judgement.INACCURACY: "yellow",
}


def show_review(screen: Screen, record: Record, reviews: Iterable[MoveReview]) -> None:
    south, north = (_player(record, side) for side in Side)
    screen.say(f"{south} against {north}: {record.result}", "bold")
    fits = ", ".join(map(str, fitting_rules(record)))
    screen.say(f"Reviewed under {record.rules} rules. The moves fit: {fits}.")
    screen.say("Every percentage is South's winning chance.")
    screen.say()
    width = max([_MOVE_WIDTH, *(len(str(move)) for move in record.moves[:2])])
    screen.say(_ROW.format("", "move", "South", "", "judgement", "best", width=width), "dim")
    errors: Counter[tuple[Side, Judgement]] = Counter()
    for review in reviews:
        row = _ROW.format(*_cells(record, review), width=width).rstrip()
        screen.say(row, _STYLES.get(review.judgement, ""))
        if review.proven:
            screen.say(f"{'':9}Proven: {review.proven}.", "bold")
        for sentence in explain(review):
            screen.say(f"{'':9}{sentence}")
        errors[review.position.turn, review.judgement] += 1
    screen.say()
    for side in Side:
        counts = [f"{kind} {errors[side, kind]}" for kind in _STYLES if errors[side, kind]]
        screen.say(f"{side}: {', '.join(counts) or 'no error'}")


def _player(record: Record, side: Side) -> str:
    name = record.tags.get(NAME_TAGS[side], "")
    return str(side) if name in ("", "?", str(side)) else f"{name} ({side})"


def _cells(record: Record, review: MoveReview) -> tuple[str, ...]:
    move = move_number(record.start.turn, review.ply), str(review.move)
    if review.best is None:
        return *move, "", "", review.judgement.value, _book_opinion(review)
    bar = ("#" * round(review.south_chance * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    choice, score = review.best.pv[0], review.best.score
    best = "" if choice == review.move else f"{choice} ({percent(review, score)})"
    return *move, percent(review), bar, review.judgement.value, best


def _book_opinion(review: MoveReview) -> str:
    if not ((played := review.book) and (best := review.book_best)):
        return ""
    opinion = f"book: {played.rank} of {played.of} ({played.south_chance:.0%})"
    return opinion if played.rank == 1 else f"{opinion}, {best.move} ({best.south_chance:.0%})"
