"""Zip archives, which are unpacked in memory, one file at a time."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial

from gyges_engine.errors import quoted
from gyges_engine.limits import MAX_ARCHIVED_FILES, MAX_FILE_MB
from gyges_engine.records.errors import RecordError

_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)
# Python unpacks the other methods without a bound on the output.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_IGNORED = re.compile(
    r"""/$ | \.(?:png|jpe?g|gif|svg|webp|pdf)$  # Folders and pictures.
      | (?:^|/)(?:\._|thumbs\.db$|desktop\.ini$|\.git/)  # What macOS, Windows and Git add.
      | (?:^|/)\.(?![^/]*\.(?:pgn|sgf|json|txt)$)[^/]*$  # Hidden files that are no records.""",
    re.IGNORECASE | re.VERBOSE,
)


def recognises(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def members(data: bytes, name: str) -> Iterator[tuple[str, str, Callable[[], bytes]]]:
    """Each file's path, what messages call it, and a function to unpack it or raise RecordError.

    Raises RecordError, before any file is unpacked, for an archive that is damaged or too large.
    """
    if data.count(_DIRECTORY_ENTRY) > MAX_ARCHIVED_FILES:  # Listing them would take much memory.
        raise RecordError(f"{name} holds more than {MAX_ARCHIVED_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise RecordError(f"{name} is a damaged zip archive, or one that is cut short") from None
    with archive:
        files = [file for file in archive.infolist() if not _IGNORED.search(file.filename)]
        if sum(max(file.file_size, file.compress_size) for file in files) > MAX_FILE_MB * 2**20:
            raise RecordError(f"{name} is larger than {MAX_FILE_MB} MB when unpacked")
        for file in files:
            label = f"{name}, file {quoted(file.filename)}"
            yield file.filename, label, partial(_unpacked, archive, file, label)


def _unpacked(archive: zipfile.ZipFile, file: zipfile.ZipInfo, label: str) -> bytes:
    if file.flag_bits & _ENCRYPTED:
        raise RecordError(f"{label} needs a password: unpack it first")
    if file.compress_type not in _METHODS:
        raise RecordError(f"{label} is compressed by an unusual method: unpack it first")
    try:
        with archive.open(file) as stream:
            content = stream.read(file.file_size + 1)
    except _DAMAGE:
        raise RecordError(f"{label} is damaged") from None
    if recognises(content):
        raise RecordError(f"{label} is an archive too: unpack it first")
    return content
