"""A review as a table."""

from collections import Counter
from collections.abc import Sequence

from gyges_engine.analysis import BookMove, Judgement, MoveReview
from gyges_engine.game import Side
from gyges_engine.game.lines import format_line
from gyges_engine.game.position import advance
from gyges_engine.records import Record, fitting_rules
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.records.tags import NAME_TAGS
from gyges_engine.terminal.screen import say

_ROW = "{:>6} {:<{width}} {:>5}  {:<10}  {:<11} {:<11} {}"
_MOVE_WIDTH = _BAR_WIDTH = 10
_STYLES = {
    Judgement.MISSED_WIN: "magenta",
    Judgement.BLUNDER: "bold red",
    Judgement.MISTAKE: "red",
    Judgement.INACCURACY: "yellow",
}


def show_review(record: Record, reviews: Sequence[MoveReview]) -> None:
    south, north = (_player(record, side) for side in Side)
    say(f"{south} against {north}: {record.result}", "bold")
    fits = ", ".join(map(str, fitting_rules(record)))
    say(f"Reviewed under {record.rules} rules. The moves fit: {fits}.")
    say("Every percentage is South's winning chance.")
    say()
    width = max([_MOVE_WIDTH, *(len(str(move)) for move in record.moves[:2])])
    say(_ROW.format("", "move", "South", "", "judgement", "to see", "best", width=width), "dim")
    errors: Counter[tuple[Side, Judgement]] = Counter()
    for review in reviews:
        row = _ROW.format(*_cells(record, review), width=width).rstrip()
        say(row, _STYLES.get(review.judgement, ""))
        if review.proven:
            say(f"{'':9}Proven: {review.proven}.", "bold")
        if review.lost_the_game:
            say(f"{'':9}This move lost the game.", "bold")
        for sentence in explain(review):
            say(f"{'':9}{sentence}")
        errors[review.position.turn, review.judgement] += 1
    say()
    for side in Side:
        counts = [f"{kind} {errors[side, kind]}" for kind in _STYLES if errors[side, kind]]
        say(f"{side}: {', '.join(counts) or 'no error'}")
    for review in reviews:
        if review.lost_the_game:
            move = " ".join(_move(record, review))
            say(f"{review.position.turn} lost the game with {move}.", "bold")


def explain(review: MoveReview) -> list[str]:
    """What an error missed and allowed, and what held, a sentence each. Other moves get none."""
    if not review.judgement.is_error or review.best is None:
        return []
    sentences, missed_win = [], review.judgement is Judgement.MISSED_WIN
    if missed_win:
        line = format_line(review.position, review.best.pv)
        sentences.append(f"There was a {review.best.text}: {line}.")
    if review.allows_win:
        after = advance(review.position, review.move)
        sentences.append(f"{after.turn} wins by {format_line(after, review.refutation)}.")
    elif review.refutation and not missed_win:
        sentences.append(f"It is answered by {review.refutation[0]}.")
    if held := [line.pv[0] for line in review.held[missed_win:]]:
        label = "Also good" if missed_win else "Better"
        sentences.append(f"{label}: {', '.join(map(str, held))}.")
    if review.difficulty:
        sentences.append(review.difficulty.sentence)
    return sentences


def _player(record: Record, side: Side) -> str:
    name = record.tags.get(NAME_TAGS[side], "")
    return str(side) if name in ("", "?", str(side)) else f"{name} ({side})"


def _move(record: Record, review: MoveReview) -> tuple[str, str]:
    return move_number(record.start.turn, review.ply), str(review.move)


def _cells(record: Record, review: MoveReview) -> tuple[str, ...]:
    move, words = _move(record, review), (str(review.judgement), str(review.difficulty or ""))
    if review.best is None:
        return *move, "", "", *words, _book_opinion(review)
    bar = ("#" * round(review.south_chance * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    is_norths, choice = review.position.turn is Side.NORTH, review.best.pv[0]
    chance = review.score.percent(for_opponent=is_norths)
    best = f"{choice} ({review.best.score.percent(for_opponent=is_norths)})"
    return *move, chance, bar, *words, "" if choice == review.move else best


def _book_opinion(review: MoveReview) -> str:
    """For the mover. The book's choice is named only if it is of a better tier."""
    if not (best := review.book_best):
        return ""
    played = review.book
    opinion = f"book: {_entry(played)}" if played else "not in the book"
    if played and played.tier == best.tier:
        return opinion
    return f"{opinion}; {best.move} is {_entry(best)}"


def _entry(entry: BookMove) -> str:
    return entry.tier if entry.score.win else f"{entry.tier} ({entry.nodes / 1e6:,.1f}M nodes)"
