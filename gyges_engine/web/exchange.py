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
    return {
        **write_game(record.start, [WrittenMove(move) for move in record.moves]),
        "tags": {**known, "Result": record.result},
        "comments": [record.comments.get(ply + 1, "") for ply in range(len(record.moves))],
    }


def export_game(question: Fields) -> str:
    """PGN, with the question's `tags`, and its `comments`, one for each move."""
    tags = question.get("tags", dict, {})
    if not all(name.isidentifier() and isinstance(value, str) for name, value in tags.items()):
        raise GygesError("a tag has a word for its name, and text for its value")
    record = read_game(question)
    result = tags.pop("Result", record.result)
    if outcome := record.game().outcome():
        result = outcome.result
        tags.setdefault("Termination", str(outcome.termination))
    comments = dict(enumerate(question.list_of("comments", str), start=1))
    return replace(record, result=result, tags=tags, comments=comments).pgn()
