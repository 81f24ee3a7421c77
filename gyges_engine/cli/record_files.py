"""The record files that a command line names, and the games chosen from them."""

import sys
from collections.abc import Iterator, Sequence

from gyges_engine.cli import console
from gyges_engine.errors import GygesError
from gyges_engine.kernel import api
from gyges_engine.records import Record, RecordError, parse_records
from gyges_engine.records.reader import OnError
from gyges_engine.textfile import read_bytes, read_limited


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
            name = "standard input" if file == "-" else file
            data = read_limited(sys.stdin.buffer, name) if file == "-" else read_bytes(file)
            api.load("rules")
            games = parse_records(data, self._rules, name=name, on_error=count, strict=self._strict)
            for record in games:
                self._number += 1
                yield self._number, record
