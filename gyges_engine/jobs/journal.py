"""A job's folder: one runner at a time, one set of settings, and a log to resume from."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gyges_engine.errors import FileError
from gyges_engine.jobs.errors import JobError
from gyges_engine.jobs.log import JsonObject, LogFormat, LogWriter

_LOCK = ".lock"


class Journal:
    """Holds a folder until `close`, or until the process dies: the system then drops the lock."""

    def __init__(self, folder: Path, log_format: LogFormat, settings: JsonObject) -> None:
        """Begin a job in `folder`, or go on with the one there if it has the same settings."""
        self._folder = folder
        self._format = log_format
        with ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(_locked(folder))
                self._begin(settings)
                writer = LogWriter(folder / log_format.file_name)
            except FileError as error:
                raise JobError(str(error)) from error
            except OSError as error:
                raise JobError(f"cannot write to the folder {folder}: {error.strerror}") from error
            self._writer = stack.enter_context(closing(writer))
            self._held = stack.pop_all()

    @staticmethod
    def check_free(folder: Path) -> None:
        """Refuse a folder that is in use, before the caller spends time on its settings."""
        if (folder / _LOCK).exists():
            with _locked(folder):
                pass

    def records(self) -> Iterator[JsonObject]:
        """What has been logged so far, oldest first."""
        return self._format.records(self._folder)

    def append(self, record: JsonObject) -> None:
        self._writer.append(record)

    def close(self) -> None:
        self._held.close()

    def _begin(self, settings: JsonObject) -> None:
        stored = self._format.settings(self._folder)
        if stored is None:
            self._format.create(self._folder, settings)
        else:
            check_same_settings(self._folder, stored, settings)


def check_same_settings(folder: Path, stored: JsonObject, asked: JsonObject) -> None:
    """Refuse to go on with the job in `folder` under other settings, and name the differences."""
    if differences := list(_differences(*json.loads(json.dumps([stored, asked])))):
        raise JobError(
            f"{folder} holds a run with other settings ({'; '.join(differences)}): "
            "repeat its settings to resume, or choose another folder"
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / _LOCK, timeout=0):
            yield
    except Timeout:
        raise JobError(f"{folder} is in use by another runner") from None


def _differences(old: object, new: object, where: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), f"{where} {key}")
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"the number of{where} was {len(old)}, now {len(new)}"
            return
        for number, (before, now) in enumerate(zip(old, new, strict=True), 1):
            yield from _differences(before, now, f"{where} #{number}")
    elif old != new:
        yield f"{where.strip()} was {_show(old)}, now {_show(new)}"


def _show(value: object) -> str:
    return "not set" if value is None else repr(value)


class NumberSet:
    """A set of task numbers, counted from 1.

    Tasks finish roughly in order, so only the few that ran ahead of a gap take memory.
    """

    def __init__(self) -> None:
        self._contiguous = 0
        self._ahead: set[int] = set()

    def add(self, number: int) -> None:
        if number > self._contiguous:
            self._ahead.add(number)
        while self._contiguous + 1 in self._ahead:
            self._contiguous += 1
            self._ahead.remove(self._contiguous)

    def __contains__(self, number: int) -> bool:
        return 1 <= number <= self._contiguous or number in self._ahead

    def __len__(self) -> int:
        return self._contiguous + len(self._ahead)
