"""The games that people play, kept as one small JSON file each."""

from __future__ import annotations

import contextlib
import json
import re
import threading
from datetime import datetime, timezone
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError, LimitError, quoted
from gyges_engine.records.record import UNFINISHED, WIN_FOR
from gyges_engine.validation import validate
from gyges_engine.web.games import read_game, write_game, written_moves
from gyges_engine.web.limits import LISTED_GAMES, MAX_STORED_GAMES
from gyges_engine.web.schema import (
    Fields,
    GameToStore,
    Json,
    Key,
    PlayedGame,
    StoredGame,
    Versioned,
    parse_object,
)

VERSION = 1

_KEY = re.compile("[0-9a-f]{16}")


class Store:
    """A folder of games. A page names one by a key of hexadecimal digits, never by a path."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writing = threading.Lock()

    def save(self, question: GameToStore) -> None:
        path = self._path(question)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        game = {"version": VERSION, **_terms(question), "result": _result(question), "updated": now}
        try:
            with self._writing:
                if not path.exists() and len(self._files()) >= MAX_STORED_GAMES:
                    raise LimitError(f"{MAX_STORED_GAMES:,} games are stored: delete one first")
                self._folder.mkdir(parents=True, exist_ok=True)
                textfile.write_text(path, json.dumps(game, indent=1) + "\n")
        except (OSError, FileError) as error:
            raise FileError(f"the game could not be stored: {error}") from None

    def load(self, question: Key) -> Json:
        return _read(self._path(question))

    def delete(self, question: Key) -> None:
        try:
            self._path(question).unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"the game could not be deleted: {error.strerror}") from None

    def latest(self, _: Fields) -> list[Json]:
        """The games last played, newest first. A damaged file is passed over, and left alone."""
        games = []
        for path in sorted(self._files(), key=_modified, reverse=True)[:LISTED_GAMES]:
            with contextlib.suppress(FileError):
                games.append(_read(path))
        return sorted(games, key=lambda game: game["updated"], reverse=True)

    def _files(self) -> list[Path]:
        return [path for path in self._folder.glob("*.json") if _KEY.fullmatch(path.stem)]

    def _path(self, question: Key) -> Path:
        key = question.key
        if not _KEY.fullmatch(key):
            raise GygesError(f"{quoted(key)} is not the key of a game")
        return self._folder / f"{key}.json"


def _terms(fields: PlayedGame) -> Json:
    engine, resigned = fields.engine_side, fields.resigned
    return {
        **write_game(fields.start_position(), written_moves(fields)),
        "engineSide": engine and engine.value,
        "level": round(fields.level),
        "seconds": fields.seconds,
        "resigned": resigned and resigned.value,
    }


def _result(fields: PlayedGame) -> str:
    outcome = read_game(fields).game(take_back=True).outcome()
    if fields.resigned:
        return WIN_FOR[fields.resigned.opponent]
    return outcome.result if outcome else UNFINISHED


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # Another tab has just deleted it.
        return 0


def _read(path: Path) -> Json:
    try:
        members = parse_object(path.read_bytes())
        if (version := validate(Versioned, members).version) != VERSION:
            raise GygesError(f"it is of version {version}, and this program reads {VERSION}")
        game = validate(StoredGame, members)
        updated = datetime.fromisoformat(game.updated).isoformat()
        return {**_terms(game), "key": path.stem, "result": game.result, "updated": updated}
    except FileNotFoundError:
        raise FileError("there is no such game") from None
    except (OSError, ValueError) as error:
        raise FileError(f"the game {path.name} cannot be read: {error}") from None
