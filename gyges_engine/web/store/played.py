"""The file of a game that was played in the browser."""

from __future__ import annotations

from dataclasses import replace

from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED, WIN_FOR
from gyges_engine.validation import validate
from gyges_engine.web.games import legal_part, read_game, write_game, written_moves
from gyges_engine.web.schema import Json, PlayedGame, StoredGame

VERSION = 1


def content(game: PlayedGame) -> Json:
    outcome = read_game(game).game(take_back=True).outcome()
    result = outcome.result if outcome else UNFINISHED
    return {**_terms(game), "result": WIN_FOR[game.resigned.opponent] if game.resigned else result}


def opened(members: Json) -> Json:
    """The game for a page. If it has an illegal move, it ends before that, and `fault` says why."""
    stored = validate(StoredGame, members)
    game, fault = legal_part(stored)
    facts = {"key": members["key"], "revision": members["revision"], "result": stored.result}
    resigned = {"resigned": None} if fault else {}
    return {**_terms(game), **facts, **resigned, "fault": fault}


def summary(members: Json) -> Json:
    game = validate(StoredGame, members)
    return {
        "kind": "game",
        "key": members["key"],
        "updated": members["updated"],
        "rules": game.start_position().rules.name,
        "plies": len(game.moves),
        "result": game.result,
        "engineSide": game.engine_side and game.engine_side.value,
        "level": round(game.level),
    }


def record(members: Json) -> Record:
    game = validate(StoredGame, members)
    return replace(read_game(game), result=game.result)


def _terms(game: PlayedGame) -> Json:
    engine, resigned = game.engine_side, game.resigned
    return {
        **write_game(game.start_position(), written_moves(game)),
        "engineSide": engine and engine.value,
        "level": round(game.level),
        "seconds": game.seconds,
        "resigned": resigned and resigned.value,
    }
