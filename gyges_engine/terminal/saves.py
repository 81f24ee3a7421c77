"""Games on disk: those that a player saves, and the copy of each that is kept without asking."""

from __future__ import annotations

import os
from collections import deque
from datetime import datetime
from pathlib import Path

import platformdirs

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.game import Rules
from gyges_engine.records import Record, read_records


def games_folder() -> Path:
    chosen = os.environ.get("GYGES_GAMES_DIR")
    return Path(chosen) if chosen else platformdirs.user_data_path("gyges_engine", False) / "games"


def fresh_path() -> Path:
    """Where to keep a new game. Names sort by age, and two processes never share one."""
    return games_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{os.getpid()}.pgn"


def latest_path() -> Path:
    kept = games_folder().glob("*.pgn")
    path = max(kept, key=lambda path: (path.stat().st_mtime_ns, path.name), default=None)
    if path is None:
        raise FileError(f"there is no game to resume in {games_folder()}")
    return path


def load(path: Path, rules: Rules | str | None = None) -> Record:
    """The last game of a file."""
    return deque(read_records(path, rules), maxlen=1)[0]


def save(record: Record, path: Path) -> None:
    """Write the whole file, or leave it as it was."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        textfile.write_text(path, record.pgn())
    except FileError:
        raise
    except (OSError, ValueError) as error:  # The folder cannot be made, or the name holds a NUL.
        raise FileError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
