"""Scores, lines and verdicts as the page shows them: always from South's side."""

from collections.abc import Sequence

from gyges_engine.analysis import BookMove, Difficulty, MoveReview
from gyges_engine.analysis.judging import holding
from gyges_engine.game import Game, Move, Position, Side
from gyges_engine.game.lines import passes, repeats
from gyges_engine.game.position import advance
from gyges_engine.game.score import ALWAYS_SHORTEST, Bound, Score
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import Json


def explain(review: MoveReview) -> Json:
    position, refutation = review.position, review.refutation
    best = review.best
    # A verdict of an earlier release may offer a lost move.
    better = holding(review.held or [best], best) if best and review.judgement.is_error else ()
    return {
        "judgement": str(review.judgement),
        "isError": review.judgement.is_error,
        "score": write_score(review.score, position.turn),
        "isProven": review.score.win is not None and not (best and best.score.win is None),
        "lostTheGame": review.lost_the_game,
        "difficulty": write_difficulty(review.difficulty),
        "before": best and write_score(best.score, position.turn),
        "allowsWin": review.allows_win,
        "refutation": write_line(advance(position, review.move), refutation)
        if refutation
        else None,
        "held": [write_line(position, line.pv, line.score) for line in better],
        "book": review.book and write_book_move(review.book),
        "bookBest": review.book_best and write_book_move(review.book_best),
        "proven": review.proven and str(review.proven),
    }


def write_line(
    start: Game | Position,
    moves: Sequence[Move],
    score: Score | None = None,
    bound: Bound | None = None,
) -> Json:
    """Only the first move has a route, since the others are made on other boards."""
    position = start.position if isinstance(start, Game) else start
    return {
        "moves": list(map(str, moves)),
        "route": route_of(position, moves[0]),
        "score": score and write_score(score, position.turn, bound),
        "passes": passes(start, moves),
        "repeats": repeats(start, moves),
    }


def write_score(score: Score, mover: Side, bound: Bound | None = None) -> Json:
    """The mover's score as South's, so that it keeps its sign from ply to ply.

    A bound has no chance. Neither the protocol nor a verdict says that a long win is the shortest,
    so only a short one is `exact`.
    """
    is_south = mover is Side.SOUTH
    chance = score.win_chance if is_south else 1 - score.win_chance
    if score.cp is None:
        winner, plies = Side.SOUTH if chance else Side.NORTH, abs(score.win or 0)
        value: Json = {"winner": winner.value, "plies": plies, "exact": plies <= ALWAYS_SHORTEST}
    else:
        chance = min(max(chance, 0.01), 0.99)  # Only a proof is certain.
        value = {"cp": score.cp if is_south else -score.cp}
    if bound:
        return {**value, "bound": "lower" if (bound == "lower") == is_south else "upper"}
    return {**value, "chance": chance}


def write_difficulty(difficulty: Difficulty | None) -> Json | None:
    return difficulty and {"name": str(difficulty), "sentence": difficulty.sentence}


def write_book_move(entry: BookMove) -> Json:
    return {
        "move": str(entry.move),
        "rank": entry.rank,
        "of": entry.of,
        "chance": entry.south_chance,
        "tier": entry.tier,
        "nodes": entry.nodes,
        "proven": entry.proven and str(entry.proven),
    }
