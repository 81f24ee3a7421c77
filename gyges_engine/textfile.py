"""Files as people keep them: read in any common encoding, and never left half written."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gyges_engine.errors import FileError, GygesError
from gyges_engine.limits import MAX_FILE_MB, MAX_LINE

StrPath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# Byte-order marks (also inside files that were joined), zero-width spaces, and DOS's end of file.
_INVISIBLE = re.compile("\xef\xbb\xbf|[\ufeff\u200b\x1a]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(".+")
_COMMENT = re.compile(r"(?:^|\s)#")


def decode(data: bytes, name: StrPath = "the file") -> str:
    """Bytes as `cleaned` text. Raises FileError, which calls them `name`, if they are not text."""
    from charset_normalizer import from_bytes  # Here, so that the engine starts without it.

    # Records look less like a language than the library expects, so no reading is ruled out for
    # that, and UTF-8, which we write ourselves, is preferred.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = next((r for r in readings if r.encoding == "utf_8" and 0 not in data), readings.best())
    if best is None or "\0" in str(best):
        raise FileError(f"{name} is not a text file")
    return cleaned(str(best))


def cleaned(text: str) -> str:
    """Text with `\\n` line ends, no byte-order mark, and `?` for half of a surrogate pair."""
    text = _SURROGATE.sub("?", _INVISIBLE.sub("", text))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath) -> str:
    """The text of a file. Raises FileError if it is unreadable, too large, or not text."""
    return decode(read_bytes(path), path)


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
    return decode(read_limited(stream, name), name)


def read_limited(stream: BinaryIO, name: StrPath) -> bytes:
    """As `read_bytes`, from an open stream that messages call `name`."""
    most = MAX_FILE_MB * 2**20
    data = stream.read(most + 1)
    if len(data) > most:
        raise FileError(f"{name} is larger than {MAX_FILE_MB} MB")
    return data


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


def refuse_to_overwrite(output: StrPath | None, *inputs: StrPath | None) -> None:
    """Raise FileError if `output` is one of the input files, by any name. `-` is standard input."""
    if output is None:
        return
    for source in filter(None, inputs):
        try:
            read = os.fstat(0) if source == "-" else Path(source).stat()
            is_same = Path(output).is_file() and os.path.samestat(read, Path(output).stat())
        except (OSError, ValueError):  # Reading or writing will give the better message.
            continue
        if is_same:
            raise FileError(f"{output} is an input too, and would be lost: write to another file")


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
        with target.open("wb") if is_special else _temporary_for(target.resolve()) as file:
            yield file
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _temporary_for(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the target's place, and its permissions, once it is on the disk."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    # Each writer has a file of its own. `tempfile` would ignore the umask.
    temporary = target.with_name(f"{target.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        with temporary.open("wb") as file:
            with suppress(OSError):
                temporary.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()
