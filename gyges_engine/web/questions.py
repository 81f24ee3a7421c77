"""Every question that a page may ask, and its handler.

A question is a JSON object with an `id`, the name in `ask`, and the fields that `schema` lists.
Its reply has the same `id` and either `answer` or `error`; a search may first send `progress`, or a
`notice`.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from gyges_engine.game import Position, Rules
from gyges_engine.kernel import api
from gyges_engine.protocol.client import EngineProcess
from gyges_engine.validation import validate
from gyges_engine.web import exchange, games, puzzles, routes, searches
from gyges_engine.web.engines import Engines, Request
from gyges_engine.web.explorer import LibraryExplorer
from gyges_engine.web.library import Library
from gyges_engine.web.limits import MAX_UPLOAD_BYTES
from gyges_engine.web.schema import (
    EngineTurn,
    Fields,
    GameFields,
    GameToStore,
    Json,
    Key,
    ListRequest,
    Piece,
    PlayedFields,
    ReviewedGame,
    RuleSet,
    ShownGame,
    Solved,
    StudyFields,
    StudyToStore,
    Upload,
)
from gyges_engine.web.studies import Study
from gyges_engine.web.watch import Watched, Watcher

F = TypeVar("F", bound=Fields)


class Lane(Enum):
    """The questions of one lane are answered in order, and never wait for another lane."""

    QUICK = auto()
    LOADING = auto()
    EXPLORER = auto()
    SEARCH = auto()
    """A new question here stops the one before it."""


class Handler(NamedTuple):
    lane: Lane
    answer: Callable[[Json, Request], object]


def handlers(engines: Engines, library: Library, watcher: Watcher) -> dict[str, Handler]:
    def checked(schema: type[F], answer: Callable[[F, Request], object], lane: Lane) -> Handler:
        return Handler(lane, lambda question, request: answer(validate(schema, question), request))

    def plain(schema: type[F], answer: Callable[[F], object], lane: Lane = Lane.QUICK) -> Handler:
        return checked(schema, lambda question, _: answer(question), lane)

    def with_engine(
        schema: type[F],
        answer: Callable[[EngineProcess, F, Request], object],
        lane: Lane = Lane.SEARCH,
    ) -> Handler:
        def lend(question: F, request: Request) -> object:
            return engines.run(lambda engine: answer(engine, question, request), request)

        return checked(schema, lend, lane)

    return {
        "hello": plain(Fields, lambda _: _hello(engines)),
        "game": plain(ShownGame, games.describe),
        "landings": plain(Piece, _landings),
        "import": plain(Upload, exchange.import_games),
        "export": plain(StudyFields, exchange.export_study),
        "check study": plain(StudyFields, lambda question: Study.read(question) and None),
        "save game": plain(GameToStore, library.save_game),
        "save study": plain(StudyToStore, library.save_study),
        "game as study": plain(PlayedFields, library.game_as_study),
        "load": plain(Key, library.load),
        "delete": plain(Key, library.delete),
        "saved": plain(ListRequest, library.latest),
        "solved": plain(Solved, lambda question: library.store.solved_puzzles(question.puzzles)),
        "explore": plain(GameFields, LibraryExplorer(library).explore, Lane.EXPLORER),
        "puzzles": plain(RuleSet, puzzles.listing),
        "watching": plain(Fields, lambda _: watcher.folder is not None),
        "match": plain(Watched, watcher.answer, Lane.LOADING),
        "engine": with_engine(Fields, searches.describe_engine, Lane.LOADING),
        "solver": plain(Fields, puzzles.prepare, Lane.LOADING),
        "best": with_engine(EngineTurn, searches.best_move),
        "analyse": with_engine(GameFields, searches.analyse),
        "review": with_engine(ReviewedGame, searches.review),
        "judge": checked(GameFields, puzzles.judge, Lane.SEARCH),
        "hint": checked(GameFields, puzzles.hint, Lane.SEARCH),
        "stop": plain(Fields, lambda _: None, Lane.SEARCH),
    }


def _hello(engines: Engines) -> Json:
    parts: list[api.Part] = ["rules", "search"] if engines.command == "self" else ["rules"]
    return {"compiling": not all(map(api.is_cached, parts)), "uploadBytes": MAX_UPLOAD_BYTES}


def _landings(question: Piece) -> list[Json]:
    position = Position.parse(question.position, question.rules)
    rule_sets = dict.fromkeys(map(Rules.parse, question.rule_sets))
    return routes.landings(map(position.with_rules, rule_sets), question.start, question.bounces)
