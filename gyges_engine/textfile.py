"""Files as people keep them: read in any common encoding, and never left half written."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gyges_engine.errors import FileError, GygesError
from gyges_engine.limits import MAX_FILE_MB, MAX_LINE

StrPath = str | os.PathLike[str]

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Byte-order marks (also inside files that were joined), zero-width spaces, and DOS's end of file.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_COMMENT = re.compile(r"(?:^|\s)#")


def decode(data: bytes) -> str:
    """The text of a file's bytes, with `\\n` line ends and no byte-order mark."""
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide or "utf-8")
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode(wide or "cp1252", errors="replace")
    return _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    sample = data[:4096]
    even_zeros, odd_zeros = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even_zeros - odd_zeros) <= len(sample) // 8:
        return None
    return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"


def read_text(path: StrPath) -> str:
    """The text of a file. Raises FileError if it is unreadable, too large, or not text."""
    try:
        if "\0" in os.fspath(path):
            raise OSError("the name holds a NUL character")
        with Path(path).open("rb") as stream:
            return read_stream(stream, path)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from None


def read_stream(stream: BinaryIO, name: StrPath) -> str:
    """As `read_text`, from an open stream that messages call `name`."""
    most = MAX_FILE_MB * 2**20
    data = stream.read(most + 1)
    if len(data) > most:
        raise FileError(f"{name} is larger than {MAX_FILE_MB} MB")
    text = decode(data)
    if "\0" in text:
        raise FileError(f"{name} is not a text file")
    return text


def read_lines(path: StrPath) -> list[tuple[int, str]]:
    """The numbered lines of a file, stripped, without blank lines and `#` comments."""
    return content_lines(read_text(path), path)


def content_lines(text: str, name: StrPath) -> list[tuple[int, str]]:
    """As `read_lines`, from the text of a file that messages call `name`."""
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if len(line) > MAX_LINE:
            raise FileError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
        if content := _COMMENT.split(line, maxsplit=1)[0].strip():
            lines.append((number, content))
    return lines


@contextmanager
def at_line(name: StrPath, number: int) -> Iterator[None]:
    """Turn bad input inside the block into a FileError that names the file and the line."""
    try:
        yield
    except GygesError as error:
        raise FileError(f"{name}, line {number}: {error}") from error


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all. A pipe or a device is written directly."""
    target = Path(path)
    is_special = target.exists() and not target.is_file()
    target = target if is_special else target.resolve()
    draft = target if is_special else target.with_name(f"{target.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not is_special:
            draft.replace(target)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if not is_special:
            with suppress(OSError):
                draft.unlink()
