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
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(".+")
_COMMENT = re.compile(r"(?:^|\s)#")


def decode(data: bytes) -> str:
    """The text of a file's bytes, with `\\n` line ends and no byte-order mark."""
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide or "utf-8")
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode(wide or "cp1252", errors="replace")
    return cleaned(text)


def cleaned(text: str) -> str:
    """As `decode`, for text that was pasted. Half of a surrogate pair becomes `?`."""
    text = _SURROGATE.sub("?", _INVISIBLE.sub("", text))
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
    return as_text(read_bytes(path), path)


def read_bytes(path: StrPath) -> bytes:
    """The content of a file. Raises FileError if it is unreadable or too large."""
    try:
        if "\0" in os.fspath(path):
            raise OSError("the name holds a NUL character")
        with Path(path).open("rb") as stream:
            return read_limited(stream, path)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from None


def read_stream(stream: BinaryIO, name: StrPath) -> str:
    """As `read_text`, from an open stream that messages call `name`."""
    return as_text(read_limited(stream, name), name)


def read_limited(stream: BinaryIO, name: StrPath) -> bytes:
    """As `read_bytes`, from an open stream that messages call `name`."""
    most = MAX_FILE_MB * 2**20
    data = stream.read(most + 1)
    if len(data) > most:
        raise FileError(f"{name} is larger than {MAX_FILE_MB} MB")
    return data


def as_text(data: bytes, name: StrPath) -> str:
    """As `decode`, but raises FileError if the file that messages call `name` is not text."""
    text = decode(data)
    if "\0" in text:
        raise FileError(f"{name} is not a text file")
    return text


def read_lines(path: StrPath) -> list[tuple[int, str]]:
    """The numbered lines of a file, stripped, without blank lines and `#` comments."""
    return content_lines(read_text(path), path)


def content_lines(text: str, name: StrPath) -> list[tuple[int, str]]:
    """As `read_lines`, from the text of a file that messages call `name`."""
    lines, number, counted = [], 1, 0
    for found in _LINE.finditer(text):
        number += text.count("\n", counted, found.start())
        line, counted = found[0], found.end()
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


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 with `\\n` line ends, as `replacing` does."""
    write_bytes(path, text.encode("utf-8"))


def write_bytes(path: StrPath, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all. A pipe or a device is written directly.

    A failure raises FileError, which names the file, and leaves the old one as it was.
    """
    target = Path(path)
    try:
        is_special = target.exists() and not target.is_file()
        with target.open("wb") if is_special else _draft_of(target.resolve()) as file:
            yield file
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the target's place, and its permissions, once it is on the disk."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    draft = target.with_name(f"{target.name}.part")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
