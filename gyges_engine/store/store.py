"""The user's folder, and the format of each kind of file in it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timezone
from itertools import islice
from pathlib import Path

from gyges_engine.errors import FileError, GygesError
from gyges_engine.records import parse_records
from gyges_engine.store.folder import Folder
from gyges_engine.store.json_files import Json, format_file, parse_file, stamped
from gyges_engine.store.played_game import PlayedGame
from gyges_engine.store.shelf import Shelf, Stored

SOLVED = "puzzles.json"
_JSON_KEY = re.compile("[0-9a-f]{16}")


def usual_folder() -> Path:
    import platformdirs  # Here, because a browser has no such folder.

    return platformdirs.user_data_path("gyges_engine", appauthor=False) / "games"


class Games(Shelf[PlayedGame]):
    """`KEY.pgn`, with the tag `Revision`. A game in `KEY.json` moves there when it is saved."""

    noun, suffix = "game", ".pgn"

    def _names(self, key: str) -> list[str]:
        return super()._names(key) + ([f"{key}.json"] if _JSON_KEY.fullmatch(key) else [])

    def _parse(self, name: str, text: str, modified: datetime) -> Stored[PlayedGame]:
        if name.endswith(".json"):
            from gyges_engine.store import json_game  # It imports pydantic, which is slow.

            return json_game.parse(text)
        record, *others = islice(parse_records(text), 2)
        if others:
            raise GygesError("it holds several games, so import or load it instead")
        tags = dict(record.tags)
        revision = tags.pop("Revision", "") or modified.isoformat()
        return Stored(PlayedGame(replace(record, tags=tags)), revision, modified)

    def _format(self, content: PlayedGame, revision: str) -> str:
        return replace(content.record, tags={**content.record.tags, "Revision": revision}).pgn()


class Studies(Shelf[Json]):
    """`KEY.json`, whose other members are those of `web.schema.StudyFields`."""

    noun, suffix = "study", ".json"

    def _parse(self, name: str, text: str, modified: datetime) -> Stored[Json]:
        members = parse_file(text)
        return stamped(members, members)

    def _format(self, content: Json, revision: str) -> str:
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        return format_file({**content, "updated": now, "revision": revision})


class Store:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.games = Games(folder)
        self.studies = Studies(folder.subfolder("studies"))

    @classmethod
    def on_disk(cls, path: Path | None = None) -> Store:
        """In that folder, or else in `GYGES_GAMES_DIR`, or else with the user's data."""
        return cls(Folder(Path(path or os.environ.get("GYGES_GAMES_DIR") or usual_folder())))

    def solved_puzzles(self, more: Iterable[str] = ()) -> list[str]:
        """Add to the puzzles that are solved, and return them all."""
        known, new = self._read_solved(), set(more)
        if not new <= known:
            with self.folder.locked("the solved puzzles could not be stored"):
                known = self._read_solved() | new
                self.folder.write(SOLVED, format_file({"puzzles": sorted(known)}))
        return sorted(known)

    def _read_solved(self) -> set[str]:
        if not self.folder.state(SOLVED):
            return set()
        return parse_solved(self.folder.read(SOLVED))


def parse_solved(text: str) -> set[str]:
    try:
        if not isinstance(puzzles := parse_file(text).get("puzzles"), list):
            raise GygesError("it has no list of puzzles")
    except GygesError as error:
        raise FileError(f"{SOLVED} cannot be read: {error}") from None
    return set(map(str, puzzles))
