"""Writing to the terminal. Every string is text: none is read as markup, or sent as an escape."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from gyges_engine.records.comments import one_line


class Screen:
    def __init__(self) -> None:
        self._console = _Console(soft_wrap=True)

    def say(self, line: object = "", style: str = "") -> None:
        self.show(Text(one_line(str(line)), style))

    def show(self, text: Text) -> None:
        self._console.print(text)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Raise the error, as `print` does. Rich would exit by itself."""
        raise BrokenPipeError
