"""The record files that a command line names, and the games chosen from them."""

import sys
from collections.abc import Iterator, Sequence

from gyges_engine import textfile
from gyges_engine.cli import console
from gyges_engine.errors import GygesError
from gyges_engine.kernel import api
from gyges_engine.records import Record, RecordError, parse_records, read_records
from gyges_engine.records.reader import OnError


class RecordFiles:
    """Games are numbered from 1 through all the files, bad ones too. `-` is standard input."""

    def __init__(self, files: Sequence[str], rules: str | None, *, strict: bool = False) -> None:
        self._files, self._rules, self._strict = files, rules, strict
        self._number = 0
        self.skipped = 0

    def games(self, *, skip_bad: bool = False) -> Iterator[tuple[int, Record]]:
        """With `skip_bad`, each bad game is reported and counted in `skipped`."""

        def skip(error: RecordError) -> None:
            if not skip_bad:
                raise error
            self.skipped += 1
            console.note(f"gyges: {error}")

        return self._numbered(skip)

    def game(self, wanted: int) -> Record:
        """The game of that number. An error in another game is ignored."""

        def skip(error: RecordError) -> None:
            if self._number == wanted:
                raise error

        for number, record in self._numbered(skip):
            if number == wanted:
                return record
        raise GygesError(f"there is no game {wanted}: the last is game {self._number}")

    def _numbered(self, on_error: OnError) -> Iterator[tuple[int, Record]]:
        def count(error: RecordError) -> None:
            self._number += 1
            on_error(error)

        self._number = 0
        for file in self._files:
            for record in self._open(file, count):
                self._number += 1
                yield self._number, record

    def _open(self, file: str, on_error: OnError) -> Iterator[Record]:
        rules, strict = self._rules, self._strict
        if file == "-":
            name = "standard input"
            data = textfile.read_limited(sys.stdin.buffer, name)
            records = parse_records(data, rules, name=name, on_error=on_error, strict=strict)
        else:
            records = read_records(file, rules, on_error=on_error, strict=strict)
        api.load("rules")
        return records
