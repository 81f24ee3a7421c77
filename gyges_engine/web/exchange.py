"""Records on their way into the page, and out of it."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game.move import WrittenMove
from gyges_engine.records import Record, RecordError, parse_records
from gyges_engine.web.games import read_game, write_game
from gyges_engine.web.limits import MAX_IMPORTED_GAMES, MAX_PLIES, MAX_UPLOAD_BYTES
from gyges_engine.web.schema import (
    AnnotatedGame,
    ExportedGame,
    Json,
    Upload,
)


def import_games(question: Upload) -> Json:
    """The games of an uploaded record, in order, with an `error` in the place of each bad one."""
    try:
        data = base64.b64decode(question.data, validate=True)
    except ValueError:
        raise GygesError("data must be in base 64") from None
    if len(data) > MAX_UPLOAD_BYTES:
        raise LimitError(f"a record may have at most {MAX_UPLOAD_BYTES // 2**20} MB")
    games = list(islice(_entries(data), MAX_IMPORTED_GAMES + 1))
    return {"games": games[:MAX_IMPORTED_GAMES], "more": len(games) > MAX_IMPORTED_GAMES}


def _entries(data: bytes) -> Iterator[Json]:
    errors: list[RecordError] = []
    for record in parse_records(data, on_error=errors.append):
        yield from ({"error": str(error)} for error in errors)
        errors.clear()
        yield _entry(record)
    yield from ({"error": str(error)} for error in errors)


def _entry(record: Record) -> Json:
    if len(record.moves) > MAX_PLIES:
        return {"error": f"a game of {len(record.moves):,} plies: the most is {MAX_PLIES:,}"}
    known = {name: value for name, value in record.tags.items() if value.strip("?.")}
    plies = range(len(record.moves) + 1)
    return {
        **write_game(record.start, [WrittenMove(move) for move in record.moves]),
        "tags": {**known, "Result": record.result},
        "comments": [record.comments.get(ply, "") for ply in plies],
        "marks": [record.marks.get(ply, ()) for ply in plies],
    }


def read_annotated(question: AnnotatedGame) -> Record:
    comments, marks = (
        dict(enumerate(question.comments)),
        dict(enumerate(map(tuple, question.marks))),
    )
    return replace(read_game(question), comments=comments, marks=marks)


def export_game(question: ExportedGame) -> str:
    """PGN, with the question's `tags`, `comments` and `marks`."""
    tags = dict(question.tags)
    record = read_annotated(question)
    result = tags.pop("Result", record.result)
    if outcome := record.game().outcome():
        result = outcome.result
        tags.setdefault("Termination", str(outcome.termination))
    return replace(record, result=result, tags=tags).pgn()
