"""A job's folder: one runner at a time, one set of settings, and a log to resume from."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import perf_counter

from filelock import FileLock, Timeout

from gyges_engine.errors import FileError
from gyges_engine.jobs.errors import JobError, writing
from gyges_engine.jobs.log import JsonObject, LogFormat, encode, repair_last_line

_LOCK = ".lock"
# Every record reaches the system at once, which is enough to outlive the process. Forcing it to
# the disk only guards against a power cut, and is too slow to do for each small task.
_SYNC_SECONDS = 1.0


class Journal:
    """Holds a folder until `close`, or until the process dies: the system then drops the lock."""

    def __init__(self, folder: Path, log_format: LogFormat, settings: JsonObject) -> None:
        """Begin a job in `folder`, or go on with the one there if it has the same settings."""
        self._format = log_format
        self._path = folder / log_format.file_name
        with ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(_locked(folder))
                if (stored := log_format.settings(folder)) is None:
                    log_format.create(folder, settings)
                else:
                    check_same_settings(folder, stored, settings)
            except FileError as error:
                raise JobError(str(error)) from error
            except OSError as error:
                raise JobError(f"cannot write to the folder {folder}: {error.strerror}") from error
            with writing(self._path):
                repair_last_line(self._path)
                self._file = self._path.open("ab")
            self._lock = stack.pop_all()
        self._synced = perf_counter()

    @staticmethod
    def check_free(folder: Path) -> None:
        """Refuse a folder that is in use, before the caller spends time on its settings."""
        if (folder / _LOCK).exists():
            with _locked(folder):
                pass

    def records(self) -> Iterator[JsonObject]:
        """What has been logged so far, oldest first."""
        return self._format.records(self._path.parent)

    def append(self, record: JsonObject) -> None:
        with writing(self._path):
            self._file.write(encode(record))
            self._file.flush()
            if perf_counter() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = perf_counter()

    def close(self) -> None:
        with self._lock, writing(self._path), self._file:
            os.fsync(self._file.fileno())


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
