"""The store's folder in a browser, where `web/static/local/files.js` keeps it in IndexedDB."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from time import time_ns
from typing import Protocol

from gyges_engine.errors import FileError
from gyges_engine.store.folder import FileState, Folder
from gyges_engine.textfile import cleaned

_NS_PER_MS = 10**6


class File(Protocol):
    text: str
    modified: float
    """In milliseconds."""
    serial: int
    """Each write has a new one."""


class Files(Protocol):
    """Files by their paths. What one question changes is stored whole, or not at all."""

    def names(self, prefix: str) -> Iterable[str]: ...
    def get(self, path: str) -> File | None: ...
    def put(self, path: str, text: str, modified: float) -> None: ...
    def remove(self, path: str) -> None: ...


class BrowserFolder(Folder):
    def __init__(self, files: Files, prefix: str = "") -> None:
        super().__init__(Path(prefix))
        self._files, self._prefix = files, prefix

    def subfolder(self, name: str) -> BrowserFolder:
        return BrowserFolder(self._files, f"{self._prefix}{name}/")

    def names(self) -> list[str]:
        return list(self._files.names(self._prefix))

    def state(self, name: str) -> FileState | None:
        if (file := self._files.get(self._prefix + name)) is None:
            return None
        return FileState(round(file.modified) * _NS_PER_MS, 0, file.serial)

    def read(self, name: str) -> str:
        if (file := self._files.get(self._prefix + name)) is None:
            raise FileError(f"there is no file {name}")
        return cleaned(file.text)

    def write(self, name: str, text: str, modified_ns: int | None = None) -> None:
        self._files.put(self._prefix + name, text, (modified_ns or time_ns()) / _NS_PER_MS)

    def delete(self, name: str) -> None:
        self._files.remove(self._prefix + name)

    def locked(self, failure: str) -> AbstractContextManager[None]:
        """No lock is needed: a question is answered afresh if another tab wrote meanwhile."""
        return nullcontext()
