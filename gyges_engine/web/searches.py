"""What the page asks of an engine: who it is, a move, its best lines, and a review."""

from __future__ import annotations

import random
from collections.abc import Sequence

from gyges_engine.analysis import MoveReview, review_game
from gyges_engine.analysis.adviser import GRACE_SECONDS
from gyges_engine.analysis.annotation import comment_on, marks_on
from gyges_engine.engine import Limit, Score
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.position import advance
from gyges_engine.protocol.client import EngineError, EngineOption, EngineProcess, Info, PlayResult
from gyges_engine.records import Record
from gyges_engine.web.engines import Request
from gyges_engine.web.exchange import read_annotated
from gyges_engine.web.games import read_game
from gyges_engine.web.limits import MAX_SEARCH_SECONDS
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import (
    FULL_STRENGTH,
    EngineTurn,
    Fields,
    GameFields,
    Json,
    ReviewedGame,
)

_CAREFUL_LEVEL = 9
"""The lowest at which our engine sees every route."""
_LINES = 3


def describe_engine(engine: EngineProcess, _question: Fields, _request: Request) -> Json:
    return {
        "name": engine.name,
        "rules": [rules.name for rules in engine.supported_rules or Rules.ALL],
        "levels": _option(engine, "Skill Level") is not None,
    }


def best_move(engine: EngineProcess, question: EngineTurn, _request: Request) -> Json:
    game, seconds, careful = _game_in_play(question), question.seconds, question.careful
    if game.position.in_setup and not engine.can_set_up:
        return {"move": str(random.choice(game.position.legal_moves())), "route": None}
    _configure(engine, level=max(round(question.level), _CAREFUL_LEVEL if careful else 0))
    move = _legal(engine.play(game, Limit(time=seconds), timeout=seconds + GRACE_SECONDS))
    if careful and (safe := game.position.safe_moves()) and move not in safe:
        move = random.choice(safe)  # Another engine may never see the danger.
    return {"move": str(move), "route": route_of(game.position, move)}


def analyse(engine: EngineProcess, question: GameFields, request: Request) -> Json:
    """Report the best lines as they change, until stopped or out of time."""
    game = _game_in_play(question)
    position = game.position
    lines: dict[int, Json] = {}
    state: Json = {"lines": []}

    def on_info(info: Info) -> None:
        if info.pv and info.multipv <= _LINES:
            lines[info.multipv] = _line(position, info.pv, info.score)
            # While a depth is being reported, a move may hold both its new rank and its old one.
            by_move: dict[str, Json] = {}
            for _, line in sorted(lines.items()):
                by_move.setdefault(line["moves"][0], line)
            state.update(lines=list(by_move.values()), depth=info.depth, nodes=info.nodes)
            request.report(state)

    _configure(engine, lines=_LINES)
    limit = Limit(time=MAX_SEARCH_SECONDS)
    result = engine.play(game, limit, timeout=MAX_SEARCH_SECONDS + GRACE_SECONDS, on_info=on_info)
    return state if lines else {"lines": [_line(position, [_legal(result)], result.score)]}


def review(engine: EngineProcess, question: ReviewedGame, request: Request) -> None:
    """Report the verdict on each move in turn."""
    record, limit = read_annotated(question), Limit(time=question.seconds)
    _configure(engine)
    for verdict in review_game(record, engine, limit, stop=request.stop):
        request.report(_verdict(verdict, record))


def _verdict(verdict: MoveReview, record: Record) -> Json:
    position, refutation = verdict.position, verdict.refutation
    better = verdict.held or ([verdict.best] if verdict.best else [])
    return {
        "ply": verdict.ply,
        "judgement": str(verdict.judgement),
        "isError": verdict.judgement.is_error,
        "score": _score(verdict.score, position.turn),
        "allowsWin": verdict.allows_win,
        "comment": comment_on(verdict, record.comments.get(verdict.ply, "")),
        "marks": marks_on(verdict, record.marks.get(verdict.ply, ())),
        "refutation": _routes(advance(position, verdict.move), refutation),
        "held": [_line(position, line.pv, line.score) for line in better],
    }


def _routes(position: Position, moves: Sequence[Move]) -> list[Json | None]:
    routes = []
    for move in moves:
        routes.append(route_of(position, move))
        position = advance(position, move)
    return routes


def _line(position: Position, moves: Sequence[Move], score: Score | None) -> Json:
    return {
        "moves": list(map(str, moves)),
        "route": route_of(position, moves[0]),
        "score": score and _score(score, position.turn),
    }


def _score(score: Score, mover: Side) -> Json:
    """The mover's score as South's, so that it keeps its sign from ply to ply."""
    chance = score.win_chance if mover is Side.SOUTH else 1 - score.win_chance
    if score.cp is not None:
        chance = min(max(chance, 0.01), 0.99)  # Only a proof is certain.
        return {"chance": chance, "cp": score.cp if mover is Side.SOUTH else -score.cp}
    winner = Side.SOUTH if chance else Side.NORTH
    return {"chance": chance, "winner": winner.value, "plies": abs(score.win or 0)}


def _game_in_play(question: GameFields) -> Game:
    game = read_game(question).game()
    if outcome := game.outcome():
        raise GygesError(f"the game is over: {outcome}")
    return game


def _legal(result: PlayResult) -> Move:
    if result.move is None:
        raise EngineError(f"the engine's move is illegal: {result.move_text}")
    return result.move


def _configure(engine: EngineProcess, *, level: int = FULL_STRENGTH, lines: int = 1) -> None:
    """Set all that an earlier search may have changed, as far as the engine offers it."""
    if skill := _option(engine, "Skill Level"):
        least, most = skill.min or 0, FULL_STRENGTH if skill.max is None else skill.max
        engine.set_option(skill.name, round(least + (most - least) * level / FULL_STRENGTH))
    if multipv := _option(engine, "MultiPV"):
        engine.set_option(multipv.name, min(lines, multipv.max or lines))


def _option(engine: EngineProcess, name: str) -> EngineOption | None:
    matches = (each for each in engine.options.values() if each.name.lower() == name.lower())
    return next(matches, None)
