"""A review as a table, printed a row at a time."""

from collections import Counter
from collections.abc import Iterable

from gyges_engine.analysis import Judgement, MoveReview
from gyges_engine.game import Side
from gyges_engine.game.move import format_moves
from gyges_engine.records import Record, fitting_rules
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.records.tags import NAME_TAGS
from gyges_engine.terminal.screen import say

_ROW = "{:>6} {:<{width}} {:>5}  {:<10}  {:<11} {}"
_MOVE_WIDTH = _BAR_WIDTH = 10
_STYLES = {
    Judgement.MISSED_WIN: "magenta",
    Judgement.BLUNDER: "bold red",
    Judgement.MISTAKE: "red",
    Judgement.INACCURACY: "yellow",
}


def show_review(record: Record, reviews: Iterable[MoveReview]) -> None:
    south, north = (_player(record, side) for side in Side)
    say(f"{south} against {north}: {record.result}", "bold")
    fits = ", ".join(map(str, fitting_rules(record)))
    say(f"Reviewed under {record.rules} rules. The moves fit: {fits}.")
    say("Every percentage is South's winning chance.")
    say()
    width = max([_MOVE_WIDTH, *(len(str(move)) for move in record.moves[:2])])
    say(_ROW.format("", "move", "South", "", "judgement", "best", width=width), "dim")
    errors: Counter[tuple[Side, Judgement]] = Counter()
    for review in reviews:
        row = _ROW.format(*_cells(record, review), width=width).rstrip()
        say(row, _STYLES.get(review.judgement, ""))
        if review.proven:
            say(f"{'':9}Proven: {review.proven}.", "bold")
        for sentence in explain(review):
            say(f"{'':9}{sentence}")
        errors[review.position.turn, review.judgement] += 1
    say()
    for side in Side:
        counts = [f"{kind} {errors[side, kind]}" for kind in _STYLES if errors[side, kind]]
        say(f"{side}: {', '.join(counts) or 'no error'}")


def explain(review: MoveReview) -> list[str]:
    """What an error missed and allowed, and what held, a sentence each. Other moves get none."""
    if not review.judgement.is_error or review.best is None:
        return []
    sentences, missed_win = [], review.judgement is Judgement.MISSED_WIN
    if missed_win:
        sentences.append(f"There was a {review.best.text}: {format_moves(review.best.pv)}.")
    if review.allows_win:
        winner = review.position.turn.opponent
        sentences.append(f"{winner} wins by {format_moves(review.refutation)}.")
    elif review.refutation and not missed_win:
        sentences.append(f"It is answered by {review.refutation[0]}.")
    if held := [line.pv[0] for line in review.held[missed_win:]]:
        label = "Also good" if missed_win else "Better"
        sentences.append(f"{label}: {', '.join(map(str, held))}.")
    return sentences


def _player(record: Record, side: Side) -> str:
    name = record.tags.get(NAME_TAGS[side], "")
    return str(side) if name in ("", "?", str(side)) else f"{name} ({side})"


def _cells(record: Record, review: MoveReview) -> tuple[str, ...]:
    move = move_number(record.start.turn, review.ply), str(review.move)
    if review.best is None:
        return *move, "", "", review.judgement.value, _book_opinion(review)
    bar = ("#" * round(review.south_chance * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    is_norths, choice = review.position.turn is Side.NORTH, review.best.pv[0]
    chance = review.score.percent(for_opponent=is_norths)
    best = f"{choice} ({review.best.score.percent(for_opponent=is_norths)})"
    return *move, chance, bar, review.judgement.value, "" if choice == review.move else best


def _book_opinion(review: MoveReview) -> str:
    if not ((played := review.book) and (best := review.book_best)):
        return ""
    opinion = f"book: {played.rank} of {played.of} ({played.south_chance:.0%})"
    return opinion if played.rank == 1 else f"{opinion}, {best.move} ({best.south_chance:.0%})"
