"""The files that a player names at the prompt."""

import contextlib
from collections import deque
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError
from gyges_engine.records import Record, read_records


def typed_path(command: str, name: str) -> Path:
    """No shell has read the name, so its quotes and `~` are still there."""
    path = Path(name.strip("\"'"))
    if not path.name:
        raise GygesError(f"`{command}` needs a file's name, as in `{command} game.pgn`")
    with contextlib.suppress(RuntimeError, ValueError):
        path = path.expanduser()
    return path


def last_game(path: Path, rules: str | None = None) -> Record:
    return deque(read_records(path, rules), maxlen=1)[0]


def save(record: Record, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        textfile.write_text(path, record.pgn())
    except FileError:
        raise
    except (OSError, ValueError) as error:  # The folder cannot be made, or the name holds a NUL.
        raise FileError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
