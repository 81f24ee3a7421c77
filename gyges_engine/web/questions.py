"""Every question that a page may ask, and its handler.

A question is a JSON object with an `id`, the name in `ask`, and the fields that `schema` lists.
Its reply has the same `id` and either `answer` or `error`; a search may first send `progress`, or a
`notice`.

The same handlers serve `gyges serve` and the static board, which has one thread. So a handler that
takes longer than a moment is a generator, which pauses with `yield` and is stopped by being closed.
Only the quick lane writes to the store, and any question may safely be asked twice.
"""

from collections.abc import Callable, Generator
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import GygesError
from gyges_engine.game import Position
from gyges_engine.kernel import api
from gyges_engine.store import Store
from gyges_engine.validation import validate
from gyges_engine.web import backups, games, lines, review, routes, schema, searches, worths
from gyges_engine.web.engines import AnyEngine, Engines, Request
from gyges_engine.web.explorer import LibraryExplorer
from gyges_engine.web.library import Library
from gyges_engine.web.limits import MAX_BACKUP_BYTES, MAX_UPLOAD_BYTES
from gyges_engine.web.own_errors import OwnErrors
from gyges_engine.web.played import as_study
from gyges_engine.web.puzzles import Attempt, Collection, PuzzleFile, Puzzles
from gyges_engine.web.refitting import Refitted, refit
from gyges_engine.web.schema import Fields, Json
from gyges_engine.web.studies import Study, import_games

F = TypeVar("F", bound=Fields)
_Search = Callable[[AnyEngine, F, Request], object]


class Lane(Enum):
    """The questions of one lane are answered in order, and never wait for another lane."""

    QUICK = auto()
    LOADING = auto()
    EXPLORER = auto()
    SEARCH = auto()
    """A new question here stops the one before it."""


class Handler(NamedTuple):
    lane: Lane
    answer: Callable[[Json, Request], Pausing[object]]


def _steps(work: Callable[[], object]) -> Pausing[object]:
    """Work of either kind, a plain function's or a generator's, as a generator."""
    result = work()
    return (yield from result) if isinstance(result, Generator) else result


def checked(kind: type[F], answer: Callable[[F, Request], object], lane: Lane) -> Handler:
    return Handler(
        lane, lambda question, request: _steps(lambda: answer(validate(kind, question), request))
    )


def plain(kind: type[F], answer: Callable[[F], object], lane: Lane = Lane.QUICK) -> Handler:
    return checked(kind, lambda question, _: answer(question), lane)


def handlers(engines: Engines, store: Store) -> dict[str, Handler]:
    library, puzzles, own_errors = Library(store), Puzzles(store), OwnErrors(store)

    def with_engine(kind: type[F], answer: _Search[F], lane: Lane = Lane.SEARCH) -> Handler:
        def lend(question: F, request: Request) -> object:
            return engines.run(lambda it: _steps(lambda: answer(it, question, request)), request)

        return checked(kind, lend, lane)

    return {
        "hello": plain(Fields, lambda _: _hello(engines)),
        "game": plain(schema.ShownGame, games.describe),
        "landings": plain(schema.Piece, _landings),
        "import": plain(schema.Upload, import_games),
        "export": plain(schema.StudyFields, lambda asked: Study.read(asked).record().pgn()),
        "fit study": plain(Refitted, refit),
        "save game": plain(schema.GameToStore, library.save_game),
        "save study": plain(schema.StudyToStore, library.save_study),
        "game as study": plain(schema.PlayedFields, lambda asked: as_study(asked, store)),
        "load": plain(schema.Key, library.load),
        "delete": plain(schema.Deletion, library.delete),
        "saved": plain(schema.ListRequest, library.latest),
        "solved": plain(schema.Solved, lambda asked: store.solved_puzzles(asked.puzzles)),
        "back up": plain(Fields, lambda _: backups.download(store)),
        "restore": plain(schema.Upload, lambda asked: backups.upload(asked, store)),
        "explore": plain(schema.GameFields, LibraryExplorer(library).explore, Lane.EXPLORER),
        "puzzles": plain(Collection, puzzles.listing),
        "puzzle files": plain(Fields, lambda _: puzzles.files()),
        "add puzzles": plain(PuzzleFile, puzzles.add),
        "remove puzzles": plain(Collection, puzzles.remove),
        "own errors": plain(Fields, lambda _: own_errors.listing(), Lane.EXPLORER),
        "watching": plain(Fields, lambda _: False),
        "match": plain(Fields, _no_match),
        "engine": with_engine(Fields, searches.describe_engine, Lane.LOADING),
        "solver": plain(Fields, lambda _: api.load("proof"), Lane.LOADING),
        "best": with_engine(schema.EngineTurn, searches.best_move),
        "analyse": with_engine(schema.GameFields, lines.analyse),
        "worths": with_engine(worths.PieceInHand, worths.worths),
        "review": with_engine(review.ReviewedGame, review.review),
        "retry": with_engine(review.Retry, review.retry),
        "judge": plain(Attempt, puzzles.judge, Lane.SEARCH),
        "hint": plain(Attempt, puzzles.hint, Lane.SEARCH),
        "stop": plain(Fields, lambda _: None, Lane.SEARCH),
    }


def _hello(engines: Engines) -> Json:
    return {
        "compiling": not all(map(api.is_cached, engines.parts)),
        "uploadBytes": MAX_UPLOAD_BYTES,
        "backupBytes": MAX_BACKUP_BYTES,
    }


def _no_match(_question: Fields) -> None:
    raise GygesError("no match is served: start gyges serve with --watch DIR")


def _landings(question: schema.Piece) -> list[Json]:
    positions = (Position.parse(question.position, rules) for rules in question.rule_sets)
    return routes.landings(dict.fromkeys(positions), question.start, question.bounces)
