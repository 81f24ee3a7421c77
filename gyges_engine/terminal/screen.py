"""Writing to the terminal. Every string is text: none is read as markup, or sent as an escape."""

from rich.console import Console
from rich.text import Text

from gyges_engine.records.comments import one_line


def say(line: object = "", style: str = "") -> None:
    show(Text(one_line(str(line)), style))


def say_lines(text: str) -> None:
    for line in text.splitlines():
        say(line)


def show(text: Text) -> None:
    _Console(soft_wrap=True).print(text)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Raise the error, as `print` does. Rich would exit by itself."""
        raise BrokenPipeError
