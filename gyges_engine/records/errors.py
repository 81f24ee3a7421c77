"""What is wrong with a record, and where."""

from gyges_engine.errors import FileError


class RecordError(FileError):
    """A game cannot be read. The message names the game, the line and the cause."""


class Fault(Exception):
    """A format's complaint. The reader adds the file and the game, which only it knows."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")
