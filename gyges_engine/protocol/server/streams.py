"""Lines in and lines out."""

import codecs
import contextlib
import io
import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

from gyges_engine.limits import MAX_LINE

_writing = threading.Lock()


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """The lines of a stream, whatever its line ends, encoding or stray bytes.

    A line longer than `MAX_LINE` comes as soon as that is known, cut to one character more, and
    the rest of it is skipped.
    """
    # On Windows, a pipe that the client has closed may fail, with EINVAL, instead of ending.
    with contextlib.suppress(OSError):
        # Windows PowerShell saves a script of commands as UTF-16.
        head = cast(io.BufferedReader, stream).peek(2)
        is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = io.TextIOWrapper(stream, "utf-16" if is_wide else "utf-8", "replace")
        starts_a_line = True
        while piece := text.readline(MAX_LINE + 1):
            if starts_a_line:
                yield piece.removesuffix("\n")
            starts_a_line = piece.endswith("\n")


def write_lines(stream: BinaryIO, on_closed: Callable[[], object], *lines: str) -> None:
    """Whole lines from any thread. Each call is one write, as some clients read raw chunks."""
    try:
        with _writing:
            stream.write("".join(f"{line}\n" for line in lines).encode("utf-8", "replace"))
            stream.flush()
    except OSError:
        on_closed()
