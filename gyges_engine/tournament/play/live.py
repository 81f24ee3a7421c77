"""The games under way, which `gyges serve --watch` shows.

Each local worker has a file in the results folder: a line about its game, and then a line for
each ply. It writes between moves, when no clock runs. The files are no part of the results, so a
failure to write or read one is ignored.
"""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import psutil

from gyges_engine.tournament.play.finished_game import Ply
from gyges_engine.tournament.play.schedule import Fixture
from gyges_engine.validation import validate

FOLDER = "games.live"

_FILES = "*.jsonl"
_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class LiveGame:
    number: int
    south: int
    north: int
    opening: str
    plies: tuple[Ply, ...]


class Broadcast:
    """A worker's file. With no results folder, it does nothing."""

    def __init__(self, results: Path | None) -> None:
        self._path = results and results / FOLDER / f"{os.getpid()}.jsonl"
        self._file: BinaryIO | None = None

    def begin(self, fixture: Fixture) -> None:
        if self._path is None:
            return
        with suppress(OSError):
            self._file = self._file or self._path.open("wb", buffering=0)
            self._file.seek(0)
            self._file.truncate()
        game = {key: getattr(fixture, key) for key in ("number", "south", "north", "opening")}
        self.add({"version": _VERSION, "host": platform.node(), "game": game})

    def add(self, line: object) -> None:
        if self._file is not None:
            with suppress(OSError):
                self._file.write(json.dumps(line).encode() + b"\n")

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


@contextmanager
def broadcasting(results: Path) -> Iterator[None]:
    """Keep an empty folder for the workers' files, and remove it afterwards."""
    _remove(results / FOLDER)
    with suppress(OSError):
        (results / FOLDER).mkdir(exist_ok=True)
    try:
        yield
    finally:
        _remove(results / FOLDER)


def live_games(results: Path) -> list[LiveGame]:
    """Each running worker's latest game, which may have finished, in a steady order."""
    games = []
    for path in sorted((results / FOLDER).glob(_FILES)):
        with suppress(OSError, ValueError, LookupError, TypeError):
            about, *plies = map(json.loads, path.read_bytes().split(b"\n")[:-1])
            is_alive = about["host"] != platform.node() or _is_running(int(path.stem))
            if about["version"] == _VERSION and is_alive:
                games.append(validate(LiveGame, {**about["game"], "plies": plies}))
    return games


def _is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.glob(_FILES):
            path.unlink()
        folder.rmdir()
