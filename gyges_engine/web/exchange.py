"""Records on their way into the page, and out of it."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game.move import WrittenMove
from gyges_engine.records import Record, RecordError, parse_records
from gyges_engine.web.fields import Fields, Json
from gyges_engine.web.games import read_game, write_game
from gyges_engine.web.limits import MAX_IMPORTED_GAMES, MAX_PLIES, MAX_UPLOAD_BYTES


def import_games(question: Fields) -> Json:
    """The games of an uploaded record, in order, with an `error` in the place of each bad one."""
    encoded = question.get("data", str)
    try:
        data = base64.b64decode(encoded, validate=True)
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


def read_annotated(question: Fields) -> Record:
    """The game with its `comments` and `marks`: lists by ply, in which 0 is the start."""
    marks = question.list_of("marks", list)
    if not all(type(mark) is int and 0 <= mark < 1000 for each in marks for mark in each):
        raise GygesError("a mark is a number from 0 to 999")
    comments = dict(enumerate(question.list_of("comments", str)))
    return replace(read_game(question), comments=comments, marks=dict(enumerate(marks)))


def export_game(question: Fields) -> str:
    """PGN, with the question's `tags`, `comments` and `marks`."""
    tags = question.get("tags", dict, {})
    if not all(name.isidentifier() and isinstance(value, str) for name, value in tags.items()):
        raise GygesError("a tag has a word for its name, and text for its value")
    record = read_annotated(question)
    result = tags.pop("Result", record.result)
    if outcome := record.game().outcome():
        result = outcome.result
        tags.setdefault("Termination", str(outcome.termination))
    return replace(record, result=result, tags=tags).pgn()
