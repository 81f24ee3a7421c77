"""Arrays on disk: written whole or not at all, and refused in one line if they are damaged."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gyges_engine import textfile
from gyges_engine.errors import FileError


def save_arrays(path: Path, **arrays: Any) -> None:
    """NumPy writes to memory first, since its own error for a full disk does not say so."""
    content = io.BytesIO()
    np.savez(content, **arrays)
    textfile.write_bytes(path, content.getvalue())


@contextmanager
def loading_arrays(path: Path) -> Iterator[Any]:
    """The file's arrays by name. An error inside the block says that they are damaged."""
    try:
        content = io.BytesIO(path.read_bytes())
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    try:
        yield np.load(content)
    except (FileError, MemoryError):
        raise
    except Exception:  # NumPy, zipfile and each decompressor have errors of their own.
        raise FileError(f"{path} is cut short or damaged") from None
