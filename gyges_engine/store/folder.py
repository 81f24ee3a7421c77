"""A folder on disk. Nothing else in the store touches a file, so `BrowserFolder` replaces this."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gyges_engine import textfile
from gyges_engine.errors import FileError

_LOCK_SECONDS = 10


class FileState(NamedTuple):
    """The facts by which a changed file is recognised without reading it."""

    modified_ns: int
    size: int
    inode: int


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def subfolder(self, name: str) -> Folder:
        return Folder(self.path / name)

    def names(self) -> list[str]:
        return [path.name for path in self.path.glob("*")]

    def state(self, name: str) -> FileState | None:
        """None if there is no such file."""
        try:
            status = (self.path / name).stat()
        except OSError:
            return None
        return FileState(status.st_mtime_ns, status.st_size, status.st_ino)

    def read(self, name: str) -> str:
        return textfile.read_text(self.path / name)

    def write(self, name: str, text: str, modified_ns: int | None = None) -> None:
        """Write the whole file, or leave it as it was."""
        textfile.write_text(self.path / name, text)
        if modified_ns is not None:
            os.utime(self.path / name, ns=(modified_ns, modified_ns))

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def locked(self, failure: str) -> contextlib.AbstractContextManager[None]:
        """Keep other threads and programs from writing. An error begins with `failure`."""
        return _locked(self.path, failure)


@contextlib.contextmanager
def _locked(path: Path, failure: str) -> Iterator[None]:
    from filelock import FileLock  # It imports asyncio, which would delay the first prompt.

    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / ".lock", timeout=_LOCK_SECONDS):
            yield
    except (OSError, FileError) as error:
        raise FileError(f"{failure}: {error}") from None
