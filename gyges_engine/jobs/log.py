"""An append-only log: a header line, then one JSON object a line.

A kill can only tear the last line. No part of a JSON object is itself valid JSON, so a torn line
is never mistaken for a record: readers skip it, and the next writer cuts it off.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gyges_engine import textfile
from gyges_engine.jobs.errors import JobError

JsonObject = dict[str, Any]


@dataclass(frozen=True)
class LogFormat:
    """One kind of log: its file name in a job's folder, and what its header must say."""

    file_name: str
    name: str
    version: int
    """The version that is written. Every earlier one is read too."""

    def settings(self, folder: Path) -> JsonObject | None:
        """The settings in the header, or None if no job has begun in this folder."""
        path = folder / self.file_name
        if not path.exists():
            return None
        header = next((record for _, record in _read(path)), {})
        if header.get("format") != self.name or not isinstance(header.get("settings"), dict):
            raise JobError(f"{path} is not a {self.name} log")
        if header.get("version") not in range(1, self.version + 1):
            raise JobError(
                f"{path} has format version {header.get('version')!r}, "
                f"and this program reads up to version {self.version}"
            )
        return dict(header["settings"])

    def records(self, folder: Path) -> Iterator[JsonObject]:
        """The whole records, oldest first. A writer may be at work meanwhile."""
        return (record for _, record in self.records_from(folder, 0))

    def records_from(self, folder: Path, offset: int) -> Iterator[tuple[int, JsonObject]]:
        """Each record after `offset`, with the offset at which the next one begins."""
        lines = _read(folder / self.file_name, offset)
        if not offset:
            next(lines, None)
        yield from lines

    def create(self, folder: Path, settings: JsonObject) -> None:
        """Begin a log. It appears with its whole header, or not at all."""
        header = {"format": self.name, "version": self.version, "settings": settings}
        textfile.write_bytes(folder / self.file_name, encode(header))


def encode(record: JsonObject) -> bytes:
    return json.dumps(record, separators=(",", ":"), allow_nan=False).encode("ascii") + b"\n"


def _decode(line: bytes) -> JsonObject | None:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _read(path: Path, offset: int = 0) -> Iterator[tuple[int, JsonObject]]:
    counted_from = f" after byte {offset}" if offset else ""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            for number, line in enumerate(file, 1):
                offset += len(line)
                if (record := _decode(line)) is not None:
                    yield offset, record
                elif not line.endswith(b"\n"):
                    return
                elif line.strip():
                    where = f"{path}, line {number}{counted_from}"
                    raise JobError(f"{where}: not a record; the log is damaged")
    except OSError as error:
        raise JobError(f"cannot read {path}: {error.strerror}") from error


def repair_last_line(path: Path) -> None:
    """End the last line if it is a whole record, and remove it if it is torn."""
    with path.open("r+b") as file:
        last = next((line for line in file if not line.endswith(b"\n")), None)
        if last is None:
            return
        size = file.seek(0, os.SEEK_END)
        if _decode(last) is None:
            file.truncate(size - len(last))
        else:
            file.write(b"\n")
