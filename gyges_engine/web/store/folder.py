"""A folder of small JSON files, each of which is replaced only by a page that has seen it."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Generic, Literal, TypeVar

from filelock import FileLock

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError, LimitError, quoted
from gyges_engine.validation import validate
from gyges_engine.web.limits import MAX_STORED_GAMES
from gyges_engine.web.schema import Json, Revision, Stamped, Versioned, parse_object

T = TypeVar("T")

_KEY = re.compile("[0-9a-f]{16}")
_LOCK_SECONDS = 10


class Folder:
    """A page names a file by a key of hexadecimal digits, never by a path."""

    def __init__(self, path: Path, noun: str, version: int) -> None:
        self._path, self._noun, self._version = path, noun, version

    def save(self, question: Revision, content: Json) -> Literal["saved", "changed", "deleted"]:
        """Write a file, unless another page has changed or deleted it since this one saw it."""
        path = self._file(question.key)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        with writing(self._path, f"the {self._noun} could not be stored"):
            if not path.exists():
                if "" not in question.replaces:
                    return "deleted"
                if len(self._files()) >= MAX_STORED_GAMES:
                    raise LimitError(f"{MAX_STORED_GAMES:,} are stored: delete one first")
            elif self._revision(path) not in (question.revision, *question.replaces):
                return "changed"
            stamp = {"updated": now, "revision": question.revision}
            write_object(path, {"version": self._version, **content, **stamp})
        return "saved"

    def load(self, key: str, read: Callable[[Json], T]) -> T | None:
        """What `read` makes of a file's members, or None if there is no such file."""
        path = self._file(key)
        try:
            members = read_object(path, self._version)
            return read({**members, **_stamp(members), "key": key})
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise FileError(f"the {self._noun} {path.name} cannot be read: {error}") from None

    def delete(self, key: str) -> None:
        if (path := self._file(key)).exists():
            with writing(self._path, f"the {self._noun} could not be deleted"):
                path.unlink(missing_ok=True)

    def states(self) -> dict[str, tuple[int, int, int]]:
        """For each key, the time of its file, and more numbers that change when that does."""
        states = {}
        for path in self._files():
            with contextlib.suppress(OSError):  # Another tab has just deleted it.
                status = path.stat()
                states[path.stem] = status.st_mtime_ns, status.st_size, status.st_ino
        return states

    def _revision(self, path: Path) -> str | None:
        """A damaged file has none, and so is never replaced."""
        try:
            return _stamp(read_object(path, self._version))["revision"]
        except ValueError:
            return None

    def _files(self) -> list[Path]:
        return [path for path in self._path.glob("*.json") if _KEY.fullmatch(path.stem)]

    def _file(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise GygesError(f"{quoted(key)} is not the key of a {self._noun}")
        return self._path / f"{key}.json"


class Index(Generic[T]):
    """What `read` makes of each file of a folder. A file is read again only when it changes."""

    def __init__(self, folder: Folder, read: Callable[[Json], T | None]) -> None:
        self._folder, self._read = folder, read
        self._known: dict[str, tuple[object, T | None]] = {}

    def newest(self) -> Iterator[tuple[str, T]]:
        """With their keys, the latest first. A damaged file is passed over, and left alone."""
        states = self._folder.states()
        self._known = known = {
            key: kept for key, kept in self._known.copy().items() if key in states
        }
        for key in sorted(states, key=states.__getitem__, reverse=True):
            if key not in known or known[key][0] != states[key]:
                known[key] = states[key], self._load(key)
            if (value := known[key][1]) is not None:
                yield key, value

    def _load(self, key: str) -> T | None:
        try:
            return self._folder.load(key, self._read)
        except FileError:
            return None


@contextlib.contextmanager
def writing(folder: Path, failure: str) -> Iterator[None]:
    """Keep other threads, and other servers, from writing in the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=_LOCK_SECONDS):
            yield
    except (OSError, FileError) as error:
        raise FileError(f"{failure}: {error}") from None


def read_object(path: Path, version: int) -> Json:
    members = parse_object(textfile.decode(path.read_bytes()))
    if (found := validate(Versioned, members).version) != version:
        raise GygesError(f"it is of version {found}, and this program reads {version}")
    return members


def write_object(path: Path, members: Json) -> None:
    textfile.write_text(path, json.dumps(members, indent=1) + "\n")


def _stamp(members: Json) -> dict[str, str]:
    """The first release wrote no revision. The time then stands for it."""
    stamp = validate(Stamped, members)
    updated = datetime.fromisoformat(stamp.updated).isoformat()
    return {"updated": updated, "revision": stamp.revision or updated}
