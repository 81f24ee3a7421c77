"""The games under way, which `gyges serve --watch` shows.

Each local worker has a file in the results folder: a line about its game, and then a line for
each ply. It writes between moves, when no clock runs. The files are no part of the results, so a
failure to write or read one is ignored.
"""

import json
import os
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from gyges_engine.tournament.play.finished_game import Ply
from gyges_engine.tournament.play.schedule import Fixture
from gyges_engine.validation import validate

FOLDER = "games.live"

_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class LiveGame:
    number: int
    south: int
    north: int
    opening: str
    plies: tuple[Ply, ...]


def broadcast(results: Path | None, fixture: Fixture) -> Callable[[Ply], None]:
    """Begin this worker's file anew, if there is a folder. The function returned adds a ply."""

    def write(line: object, mode: str = "a") -> None:
        if results is not None:
            path = results / FOLDER / f"{os.getpid()}.jsonl"
            with suppress(OSError), path.open(mode, encoding="ascii") as file:
                file.write(json.dumps(line) + "\n")

    game = {key: getattr(fixture, key) for key in ("number", "south", "north", "opening")}
    write({"version": _VERSION, "host": platform.node(), "game": game}, "w")
    return write


@contextmanager
def broadcasting(results: Path) -> Iterator[None]:
    """Keep an empty folder for the workers' files, and remove it afterwards."""
    shutil.rmtree(results / FOLDER, ignore_errors=True)
    with suppress(OSError):
        (results / FOLDER).mkdir(exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(results / FOLDER, ignore_errors=True)


def live_games(results: Path) -> list[LiveGame]:
    """Each running worker's latest game, which may have finished, in a steady order."""
    games = []
    for path in sorted((results / FOLDER).glob("*.jsonl")):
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
