"""What `gyges review --json` prints."""

from dataclasses import asdict

from gyges_engine.analysis import BookMove, Difficulty, Judgement, MoveReview
from gyges_engine.analysis.player import PlayerSummary, Results
from gyges_engine.cli.json_objects import line_object, proven_object, score_object
from gyges_engine.records import Record, fitting_rules


def game_object(
    number: int, record: Record, engine: str, reviews: list[MoveReview]
) -> dict[str, object]:
    return {
        "game": number,
        "format": record.format,
        "tags": dict(record.tags),
        "result": record.result,
        "rules": record.rules.name,
        "fits": [rules.name for rules in fitting_rules(record)],
        "engine": engine,
        "moves": [_move_object(review) for review in reviews],
    }


def _move_object(review: MoveReview) -> dict[str, object]:
    return {
        "ply": review.ply,
        "position": str(review.position),
        "side": review.position.turn.value,
        "move": str(review.move),
        "judgement": review.judgement.value,
        "score": score_object(review.score),
        "south_chance": round(review.south_chance, 4),
        "cost": round(review.cost, 4),
        "best": review.best and line_object(review.best, review.position),
        "refutation": [str(move) for move in review.refutation],
        "held": [line_object(line, review.position) for line in review.held],
        "difficulty": review.difficulty and review.difficulty.value,
        "lost_the_game": review.lost_the_game,
        "book": _book_object(review.book),
        "book_best": _book_object(review.book_best),
        "proven": proven_object(review.proven),
    }


def _book_object(entry: BookMove | None) -> dict[str, object] | None:
    if entry is None:
        return None
    worth = {"cp": entry.cp, "south_chance": round(entry.south_chance, 4)}
    place = {
        "setup" if entry.move.setup else "move": str(entry.move),
        "rank": entry.rank,
        "of": entry.of,
    }
    checked = {"tier": entry.tier, "nodes": entry.nodes}
    return {**place, **worth, **checked, "proven": proven_object(entry.proven)}


def player_object(summary: PlayerSummary, engine: str) -> dict[str, object]:
    return {
        "player": summary.name,
        "engine": engine,
        "results": _results_object(summary.total),
        **{side.value: _results_object(results) for side, results in summary.by_side.items()},
        "moves": summary.moves,
        "errors": {kind.value: summary.errors[kind] for kind in Judgement if kind.is_error},
        "difficulties": {tier.value: summary.difficulties[tier] for tier in Difficulty},
        "setups": [
            {"side": side.value, "setup": str(setup), **_results_object(results)}
            for side, setup, results in summary.setups()
        ],
    }


def _results_object(results: Results) -> dict[str, object]:
    score = results.score and round(results.score, 4)
    return {"games": results.games, **asdict(results), "score": score}
