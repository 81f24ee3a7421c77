"""The files of one kind, each of which is replaced only by a writer that has seen it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Generic, Literal, TypeVar

from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.store.folder import FileState, Folder

T = TypeVar("T")
S = TypeVar("S")

NO_FILE = ""
"""The revision of a key that has no file."""

KEY = re.compile(r"\w[\w-]*(?:[ .][\w-]+)*")
"""A file's name without its suffix. No key can name another folder."""


@dataclass(frozen=True)
class Stored(Generic[T]):
    content: T
    revision: str
    updated: datetime
    fault: str | None = None
    """Why `content` is only the first part of the file."""


class Shelf(ABC, Generic[T]):
    """Each save has a random revision, and names the revisions that it may replace.

    So a writer that is behind overwrites nothing, and a save that is sent twice does no harm.
    """

    noun: str
    suffix: str

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @abstractmethod
    def _parse(self, name: str, text: str, modified: datetime) -> Stored[T]: ...

    @abstractmethod
    def _format(self, content: T, revision: str) -> str: ...

    def _names(self, key: str) -> list[str]:
        """The files that may hold a key. The first is written, and is read if it exists."""
        if not KEY.fullmatch(key):
            raise GygesError(f"{quoted(key)} is not the key of a {self.noun}")
        return [key + self.suffix]

    def load(self, key: str) -> Stored[T] | None:
        """None if there is no such file. Raises FileError if it is damaged."""
        for name in self._names(key):
            if state := self.folder.state(name):
                modified = datetime.fromtimestamp(state.modified_ns / 1e9, timezone.utc)
                try:
                    return self._parse(name, self.folder.read(name), modified)
                except (GygesError, ValueError) as error:
                    if not self.folder.state(name):  # Another program has just deleted it.
                        return self.load(key)
                    raise FileError(f"the {self.noun} {name} cannot be read: {error}") from None
        return None

    def save(
        self, key: str, content: T, revision: str, replaces: Collection[str]
    ) -> Literal["saved", "changed", "deleted"]:
        """Write a file, unless another writer has changed or deleted it, or it is damaged."""
        name, *older_names = self._names(key)
        with self.folder.locked(f"the {self.noun} could not be stored"):
            try:
                present = self.load(key)
            except FileError:
                return "changed"
            if present is None and NO_FILE not in replaces:
                return "deleted"
            if present and (present.fault or present.revision not in (revision, *replaces)):
                return "changed"
            self.folder.write(name, self._format(content, revision))
            for older in older_names:
                self.folder.delete(older)
        return "saved"

    def delete(self, key: str, revision: str | None = None) -> bool:
        """With a `revision`, a file that now has another is kept, and False is returned."""
        if names := list(filter(self.folder.state, self._names(key))):
            with self.folder.locked(f"the {self.noun} could not be deleted"):
                if revision and (present := self.load(key)) and present.revision != revision:
                    return False
                for name in reversed(names):
                    self.folder.delete(name)
        return True

    def latest_key(self) -> str | None:
        return next(iter(self.states()), None)

    def states(self) -> dict[str, FileState]:
        """The state of each key's file, the latest first."""
        states = {}
        for name in self.folder.names():
            key = name.rpartition(".")[0]
            names = self._names(key) if KEY.fullmatch(key) else []
            if name in names and (state := next(filter(None, map(self.folder.state, names)), None)):
                states[key] = state
        latest_first = sorted(states, key=lambda key: (states[key].modified_ns, key), reverse=True)
        return {key: states[key] for key in latest_first}


class Index(Generic[S]):
    """A summary of each file of a shelf. A file is read again only when it has changed."""

    def __init__(self, shelf: Shelf[T], summarise: Callable[[Stored[T]], S]) -> None:
        def read(key: str) -> S | FileError | None:
            try:
                return None if (stored := shelf.load(key)) is None else summarise(stored)
            except FileError as error:
                return error
            except GygesError as error:
                return FileError(f"the {shelf.noun} {key}{shelf.suffix} cannot be read: {error}")

        self._states, self._read = shelf.states, read
        self._known: dict[str, tuple[FileState, S | FileError | None]] = {}

    def newest(
        self, on_error: Callable[[FileError], object] = lambda _: None
    ) -> Iterator[tuple[str, S]]:
        """The keys and summaries, the latest first. A damaged file goes to `on_error`."""
        states = self._states()
        self._known = known = {
            key: kept for key, kept in self._known.copy().items() if kept[0] == states.get(key)
        }
        for key, state in states.items():
            if key not in known:
                known[key] = state, self._read(key)
            summary = known[key][1]
            if isinstance(summary, FileError):
                on_error(summary)
            elif summary is not None:
                yield key, summary
