"""What is wrong with a record, and where."""

from typing import NamedTuple

from gyges_engine.errors import FileError


class Excerpt(NamedTuple):
    """A part of a record's text, and the line on which it begins."""

    text: str
    line: int


class RecordError(FileError):
    """A game cannot be read. The message names the game, the line and the cause."""


class LineError(Exception):
    """What is wrong on one line. The reader adds the names of the file and the game."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")
