"""A review as a table, printed a row at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from gyges_engine.analysis import Judgement, MoveReview
from gyges_engine.analysis.annotation import explain, percent
from gyges_engine.game import Side
from gyges_engine.records import Record, fitting_rules
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.terminal.screen import Screen

_ROW = "{:>6} {:<10} {:>5}  {:<10}  {:<11} {}"
_BAR_WIDTH = 10
_STYLES = {
    Judgement.MISSED_WIN: "magenta",
    Judgement.BLUNDER: "bold red",
    Judgement.MISTAKE: "red",
    Judgement.INACCURACY: "yellow",
}


def show_review(screen: Screen, record: Record, reviews: Iterable[MoveReview]) -> None:
    south, north = _player(record, "White", Side.SOUTH), _player(record, "Black", Side.NORTH)
    screen.say(f"{south} against {north}: {record.result}", "bold")
    fits = ", ".join(map(str, fitting_rules(record)))
    screen.say(f"Reviewed under {record.rules} rules. The moves fit: {fits}.")
    screen.say()
    screen.say(_ROW.format("", "move", "South", "", "judgement", "best"), "dim")
    errors: Counter[tuple[Side, Judgement]] = Counter()
    for review in reviews:
        screen.say(_row(record, review), _STYLES.get(review.judgement, ""))
        for sentence in explain(review):
            screen.say(f"{'':9}{sentence}")
        errors[review.position.turn, review.judgement] += 1
    screen.say()
    for side in Side:
        counts = [f"{kind} {errors[side, kind]}" for kind in _STYLES if errors[side, kind]]
        screen.say(f"{side}: {', '.join(counts) or 'no error'}")


def _player(record: Record, tag: str, side: Side) -> str:
    name = record.tags.get(tag, "")
    return str(side) if name in ("", "?", str(side)) else f"{name} ({side})"


def _row(record: Record, review: MoveReview) -> str:
    number = move_number(record.start.turn, review.ply)
    if review.best is None:
        return _ROW.format(number, str(review.move), "", "", review.judgement.value, "").rstrip()
    bar = ("#" * round(review.south_chance * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    best = "" if review.best.pv[0] == review.move else f"{review.best.pv[0]} ({review.best.score})"
    cells = number, str(review.move), percent(review), bar, review.judgement.value, best
    return _ROW.format(*cells).rstrip()
