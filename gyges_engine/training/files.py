"""Arrays on disk: written whole or not at all, and refused in one line if they are damaged."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import BinaryIO
from zipfile import BadZipFile

from gyges_engine import textfile
from gyges_engine.errors import FileError

_DAMAGE = ValueError, EOFError, LookupError, RuntimeError, TokenError, BadZipFile
"""What NumPy and zipfile raise for bytes that they cannot read."""


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """NumPy writes to memory first, since its own error for a full disk does not say so."""
    content = io.BytesIO()
    yield content
    textfile.write_bytes(path, content.getvalue())


@contextmanager
def loading(path: Path) -> Iterator[BinaryIO]:
    """A ValueError inside the block says that the content is wrong."""
    try:
        content = io.BytesIO(path.read_bytes())
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    try:
        yield content
    except FileError:
        raise
    except _DAMAGE:
        raise FileError(f"{path} is cut short or damaged") from None
