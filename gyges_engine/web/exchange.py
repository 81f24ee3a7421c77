"""Records on their way into the page, and out of it."""

from __future__ import annotations

import base64

from gyges_engine.errors import GygesError, LimitError
from gyges_engine.records import parse_records
from gyges_engine.web.limits import MAX_IMPORTED_GAMES, MAX_UPLOAD_BYTES
from gyges_engine.web.schema import Json, StudyFields, Upload
from gyges_engine.web.studies import Study


def import_games(question: Upload) -> Json:
    """The games of an upload as studies, in order, with an `error` in the place of each bad one."""
    try:
        data = base64.b64decode(question.data, validate=True)
    except ValueError:
        raise GygesError("data must be in base 64") from None
    if len(data) > MAX_UPLOAD_BYTES:
        raise LimitError(f"a record may have at most {MAX_UPLOAD_BYTES // 2**20} MB")
    games: list[Json] = []
    records = parse_records(data, question.rules, on_error=lambda bad: games.append(_error(bad)))
    for record in records:
        try:
            games.append(Study.of(record).fields(explained=True))
        except LimitError as error:
            games.append(_error(error))
        if len(games) > MAX_IMPORTED_GAMES:
            break
    return {"games": games[:MAX_IMPORTED_GAMES], "more": len(games) > MAX_IMPORTED_GAMES}


def _error(error: GygesError) -> Json:
    return {"error": str(error)}


def export_study(question: StudyFields) -> str:
    return Study.read(question).record().pgn()
