"""What the page asks of an engine: who it is, a move, its best lines, and a review."""

import random

from gyges_engine.analysis import review_game
from gyges_engine.analysis.adviser import ANALYSE_MODE, GRACE_SECONDS, find_option
from gyges_engine.engine import Limit
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Rules
from gyges_engine.game.setups import random_setup
from gyges_engine.protocol import EngineError, EngineProcess, Info, PlayResult
from gyges_engine.records import Record
from gyges_engine.web.engines import Request
from gyges_engine.web.games import read_game
from gyges_engine.web.limits import MAX_SEARCH_SECONDS
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import EngineTurn, Fields, GameFields, Json, ReviewedGame
from gyges_engine.web.verdicts import explain, write_line

_CAREFUL_LEVEL = 9
"""The lowest level at which our engine sees every route."""
_LINES = 3


def describe_engine(engine: EngineProcess, _question: Fields, _request: Request) -> Json:
    return {
        "name": engine.name,
        "rules": [rules.name for rules in engine.supported_rules or Rules.COMBINATIONS],
        "levels": find_option(engine, "Skill Level") is not None,
    }


def best_move(engine: EngineProcess, question: EngineTurn, _request: Request) -> Json:
    game, seconds, careful = _game_in_play(question), question.seconds, question.careful
    if game.position.in_setup and not engine.can_set_up:
        setup = random_setup(game.position.cells, game.position.turn, game.rules, random.Random())
        return {"move": str(setup), "route": None}
    _configure(engine, level=max(round(question.level), _CAREFUL_LEVEL if careful else 0))
    move = _legal(engine.play(game, Limit(time=seconds), timeout=seconds + GRACE_SECONDS))
    if careful and (safe := game.position.safe_moves()) and move not in safe:
        move = random.choice(safe)  # Another engine may never see the danger.
    return {"move": str(move), "route": route_of(game.position, move)}


def analyse(engine: EngineProcess, question: GameFields, request: Request) -> Json:
    """Report the best lines as they change, until stopped or out of time.

    South's `chance` comes from the latest best score that was not a bound.
    """
    game = _game_in_play(question)
    position = game.position
    lines: dict[int, Json] = {}
    state: Json = {"lines": []}

    def on_info(info: Info) -> None:
        if info.pv and info.multipv <= _LINES:
            lines[info.multipv] = write_line(position, info.pv, info.score, info.bound)
            if info.multipv == 1 and not info.bound:
                state["chance"] = lines[1]["score"]["chance"]
            # While a depth is being reported, a move may hold both its new rank and its old one.
            by_move: dict[str, Json] = {}
            for _, line in sorted(lines.items()):
                by_move.setdefault(line["moves"][0], line)
            state.update(lines=list(by_move.values()), depth=info.depth, nodes=info.nodes)
            request.report(state)

    _configure(engine, lines=_LINES, analysing=True)
    limit = Limit(time=MAX_SEARCH_SECONDS)
    result = engine.play(game, limit, timeout=MAX_SEARCH_SECONDS + GRACE_SECONDS, on_info=on_info)
    if not lines:
        line = write_line(position, [_legal(result)], result.score)
        state.update(lines=[line], chance=line["score"] and line["score"]["chance"])
    return state


def review(engine: EngineProcess, question: ReviewedGame, request: Request) -> None:
    """Report the verdict on each move in turn."""
    whole, skipped = read_game(question), min(question.first - 1, len(question.moves))
    record = Record(whole.positions[skipped], whole.moves[skipped:])
    _configure(engine)
    for verdict in review_game(record, engine, Limit(time=question.seconds), stop=request.stop):
        stored = {"text": str(verdict.verdict), "seconds": question.seconds}
        request.report({"ply": skipped + verdict.ply, "verdict": {**stored, **explain(verdict)}})


def _game_in_play(question: GameFields) -> Game:
    game = read_game(question).game()
    if outcome := game.outcome():
        raise GygesError(f"the game is over: {outcome}")
    return game


def _legal(result: PlayResult) -> Move:
    if result.move is None:
        raise EngineError(f"the engine's move is illegal: {result.move_text}")
    return result.move


def _configure(
    engine: EngineProcess, *, level: int = FULL_SKILL, lines: int = 1, analysing: bool = False
) -> None:
    """Set all that an earlier search may have changed, as far as the engine offers it."""
    if skill := find_option(engine, "Skill Level"):
        least, most = skill.min or 0, FULL_SKILL if skill.max is None else skill.max
        engine.set_option(skill.name, round(least + (most - least) * level / FULL_SKILL))
    if multipv := find_option(engine, "MultiPV"):
        engine.set_option(multipv.name, min(lines, multipv.max or lines))
    if mode := find_option(engine, ANALYSE_MODE):
        engine.set_option(mode.name, analysing)
