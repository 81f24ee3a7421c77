"""Every question that a page may ask, and its handler.

A question is a JSON object with an `id`, the name in `ask`, and its own fields. Its reply has the
same `id` and either `answer` or `error`; a search may first send `progress`, or a `notice`.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from gyges_engine import kernel
from gyges_engine.errors import GygesError
from gyges_engine.game import Rules
from gyges_engine.game.board import SQUARES
from gyges_engine.protocol.client import EngineProcess
from gyges_engine.web import exchange, games, puzzles, routes, searches
from gyges_engine.web.engines import Engines, Request
from gyges_engine.web.fields import Fields, Json
from gyges_engine.web.limits import MAX_UPLOAD_BYTES
from gyges_engine.web.store import Store


class Lane(Enum):
    """The questions of one lane are answered in order, and never wait for another lane."""

    QUICK = auto()
    LOADING = auto()
    SEARCH = auto()
    """A new question here stops the one before it."""


class Handler(NamedTuple):
    lane: Lane
    answer: Callable[[Fields, Request], object]


def handlers(engines: Engines, store: Store) -> dict[str, Handler]:
    def plain(answer: Callable[[Fields], object], lane: Lane = Lane.QUICK) -> Handler:
        return Handler(lane, lambda question, _: answer(question))

    def with_engine(
        answer: Callable[[EngineProcess, Fields, Request], object], lane: Lane = Lane.SEARCH
    ) -> Handler:
        def lend(question: Fields, request: Request) -> object:
            return engines.run(lambda engine: answer(engine, question, request), request)

        return Handler(lane, lend)

    return {
        "hello": plain(lambda _: _hello(engines)),
        "game": plain(games.describe),
        "landings": plain(_landings),
        "import": plain(exchange.import_games),
        "export": plain(exchange.export_game),
        "save": plain(store.save),
        "load": plain(store.load),
        "delete": plain(store.delete),
        "saved": plain(store.latest),
        "puzzles": plain(puzzles.listing),
        "engine": with_engine(searches.describe_engine, Lane.LOADING),
        "solver": plain(puzzles.prepare, Lane.LOADING),
        "best": with_engine(searches.best_move),
        "analyse": with_engine(searches.analyse),
        "review": with_engine(searches.review),
        "judge": Handler(Lane.SEARCH, puzzles.judge),
        "hint": Handler(Lane.SEARCH, puzzles.hint),
        "stop": plain(lambda _: None, Lane.SEARCH),
    }


def _hello(engines: Engines) -> Json:
    parts = ("rules", "search") if engines.command == "self" else ("rules",)
    return {"compiling": not all(map(kernel.is_cached, parts)), "uploadBytes": MAX_UPLOAD_BYTES}


def _landings(question: Fields) -> list[Json]:
    position = question.position("position")
    rule_sets = dict.fromkeys(map(Rules.parse, question.list_of("ruleSets", str)))
    bounces = question.list_of("bounces", int)
    if not all(0 <= square < SQUARES for square in bounces):
        raise GygesError("a piece bounces only on squares")
    return routes.landings(map(position.with_rules, rule_sets), question.get("start", int), bounces)
