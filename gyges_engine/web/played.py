"""A played game between the store and the page."""

import contextlib

from gyges_engine.errors import FileError
from gyges_engine.game import Side
from gyges_engine.records.record import WIN_FOR
from gyges_engine.store import PlayedGame, Store, Stored
from gyges_engine.web.games import check_length, write_game, written_moves
from gyges_engine.web.limits import MAX_SEARCH_SECONDS, MIN_SEARCH_SECONDS
from gyges_engine.web.routes import spelt_out
from gyges_engine.web.schema import Json, PlayedFields
from gyges_engine.web.studies import Study


def read_played(fields: PlayedFields, store: Store) -> PlayedGame:
    """The page's moves and ending, with the names and annotations that the store has for them."""
    game = _stored_game(fields, store)
    if game is None:
        game = PlayedGame.new(fields.start_position(), "gyges serve")
        game.assign_players(set(Side) - {fields.engine_side}, fields.engine_name)
        game.skill, game.seconds = round(fields.level), fields.seconds
        game.take_back = fields.take_back
    game.set_moves(written_moves(fields))
    if fields.ending:
        game.end(fields.ending.result, fields.ending.termination)
    return game


def _stored_game(fields: PlayedFields, store: Store) -> PlayedGame | None:
    for key in filter(None, (fields.key, fields.copy_of)):
        with contextlib.suppress(FileError):
            stored = store.games.load(key)
            if stored and stored.content.record.start == fields.start_position():
                return stored.content
    return None


def write_played(stored: Stored[PlayedGame]) -> Json:
    game, record = stored.content, stored.content.record
    check_length(len(record.moves))
    ending = {
        "result": record.result,
        "termination": record.tags.get("Termination", ""),
        "winner": next((side.value for side in Side if WIN_FOR[side] == record.result), None),
    }
    return {
        **write_game(record.start, game.written_moves()),
        "engineSide": game.engine_side and game.engine_side.value,
        "level": game.skill,
        "seconds": min(max(game.seconds, MIN_SEARCH_SECONDS), MAX_SEARCH_SECONDS),
        "takeBack": game.take_back,
        "ending": ending if game.is_over else None,
        "revision": stored.revision,
        "fault": stored.fault,
    }


def summarise_played(stored: Stored[PlayedGame]) -> Json:
    game = stored.content
    return {
        "kind": "game",
        "revision": stored.revision,
        "updated": stored.updated.isoformat(),
        "rules": game.record.rules.name,
        "plies": len(game.record.moves),
        "result": game.record.result,
        "engineSide": game.engine_side and game.engine_side.value,
        "level": game.skill,
    }


def as_study(fields: PlayedFields, store: Store) -> Json:
    game = read_played(fields, store)
    study = Study.of(game.without_routes()).fields(explained=True)
    # A study's list of nodes begins with the root and the main line.
    for node, written in zip(study["nodes"][1:], game.written_moves(), strict=False):
        if written.via:
            node["written"] = spelt_out(written)
    return study
