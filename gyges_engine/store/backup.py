"""The whole store as one file: a zip archive of its folder, with a list of what that holds."""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from time import time_ns
from typing import Annotated

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError
from gyges_engine.records import archive
from gyges_engine.store.folder import Folder
from gyges_engine.store.json_files import format_file, parse_file
from gyges_engine.store.shelf import KEY
from gyges_engine.store.store import SOLVED, Store, parse_solved
from gyges_engine.validation import between, validate

MANIFEST = "gyges-backup.json"

_SUFFIXES = {"": (".pgn", ".json"), "studies": (".json",), "puzzles": (".txt",)}
"""The files that are carried, by subfolder."""
_PATH = re.compile(rf"(?:(\w+)/)?({KEY.pattern})(\.\w+)")
_NS_PER_MS = 10**6
_LAST_MS = 2**32 * 1000
_NAMED_FAULTS = 20


@dataclass(frozen=True)
class _Manifest:
    files: dict[str, Annotated[int, between(0, _LAST_MS, "a time")]]
    """When each was last written, in milliseconds since 1970. A zip's own times have no zone."""


@dataclass
class Restored:
    added: int = 0
    copies: int = 0
    """Of the added files, those that got a new name because the store has another under theirs."""
    present: int = 0
    solved: int = 0
    """Puzzles that were not yet marked as solved."""
    faults: list[str] = field(default_factory=list)


def write_backup(store: Store, on_error: Callable[[FileError], object]) -> bytes:
    """A damaged file is carried as it is. One that is not even text goes to `on_error`."""
    data, times = io.BytesIO(), {}
    with zipfile.ZipFile(data, "w") as packed:

        def add(path: str, text: str) -> None:
            entry = zipfile.ZipInfo(path, datetime.now().timetuple()[:6])
            packed.writestr(entry, text, zipfile.ZIP_DEFLATED)

        for place in _SUFFIXES:
            folder = _folder(store, place)
            for name, text in _texts(folder, place, on_error):
                if state := folder.state(name):
                    path = f"{place}/{name}".lstrip("/")
                    times[path] = min(max(state.modified_ns // _NS_PER_MS, 0), _LAST_MS)
                    add(path, text)
        add(MANIFEST, format_file({"files": times}))
    return data.getvalue()


def is_backup(data: bytes) -> bool:
    return archive.recognises(data) and MANIFEST.encode() in data


def restore(store: Store, data: bytes) -> Restored:
    """Add a backup's files to the store. Nothing is replaced, and doing it twice adds nothing."""
    restored, members = Restored(), _unpack(data)
    root, manifest = _manifest(members)
    incoming: dict[str, list[tuple[str, str, str, int]]] = {place: [] for place in _SUFFIXES}
    # Someone may have added files to the archive by hand.
    added = (path.removeprefix(root) for path in members if path.startswith(root))
    now = time_ns() // _NS_PER_MS
    unlisted = {path: now for path in added if path not in manifest.files and path != MANIFEST}
    for path, time in (manifest.files | unlisted).items():
        try:
            if (parts := _split(path)) is None:
                raise FileError(f"{path!r:.80} is not a file of the store")
            text = _text(members, root + path)
            if path == SOLVED:
                before = len(store.solved_puzzles())
                restored.solved = len(store.solved_puzzles(parse_solved(text))) - before
            else:
                incoming[parts[0]].append((*parts[1:], text, time))
        except GygesError as error:
            restored.faults.append(str(error))
    for place, files in incoming.items():
        folder = _folder(store, place)
        with folder.locked("the backup could not be restored"):
            present = {text for _, text in _texts(folder, place, lambda _: None)}
            for key, suffix, text, time in files:
                if text in present:
                    restored.present += 1
                    continue
                free = _free_key(folder, place, key, text)
                try:
                    folder.write(free + suffix, text, time * _NS_PER_MS)
                except FileError as error:
                    restored.faults.append(str(error))
                    continue
                restored.added += 1
                restored.copies += free != key
    if (more := len(restored.faults) - _NAMED_FAULTS) > 1:
        restored.faults[_NAMED_FAULTS:] = [f"{more:,} more files could not be restored"]
    return restored


def _unpack(data: bytes) -> dict[str, str | GygesError]:
    """The text of each member, or why it has none."""
    members: dict[str, str | GygesError] = {}
    for name, _, unpack in archive.members(data, "the backup") if archive.recognises(data) else ():
        path = name.replace("\\", "/")
        try:
            members[path] = textfile.decode(unpack(), path)
        except GygesError as error:
            members[path] = error
    return members


def _text(members: dict[str, str | GygesError], path: str) -> str:
    text = members.get(path, FileError(f"{path} is missing from the backup"))
    if isinstance(text, GygesError):
        raise text
    return text


def _manifest(members: dict[str, str | GygesError]) -> tuple[str, _Manifest]:
    """With the folder that it lies in, which a backup gets when it is unpacked and packed again."""
    paths = [path for path in members if path.rpartition("/")[2] == MANIFEST]
    if len(paths) != 1:
        raise FileError(f"this is no backup, which is a zip archive with one {MANIFEST}")
    try:
        manifest = validate(_Manifest, parse_file(_text(members, paths[0])))
    except GygesError as error:
        raise FileError(f"the backup cannot be read: {error}") from None
    return paths[0].removesuffix(MANIFEST), manifest


def _split(path: str) -> tuple[str, str, str] | None:
    """The subfolder, the key and the suffix. None unless such a file is carried."""
    found = _PATH.fullmatch(path)
    if found and path != MANIFEST and found[3] in _SUFFIXES.get(found[1] or "", ()):
        return found[1] or "", found[2], found[3]
    return None


def _folder(store: Store, place: str) -> Folder:
    return store.folder.subfolder(place) if place else store.folder


def _texts(
    folder: Folder, place: str, on_error: Callable[[FileError], object]
) -> Iterator[tuple[str, str]]:
    for name in sorted(folder.names()):
        try:
            if _split(f"{place}/{name}".lstrip("/")):
                yield name, folder.read(name)
        except FileError as error:
            on_error(error)


def _free_key(folder: Folder, place: str, key: str, text: str) -> str:
    """A puzzle file's name is its title, so its copy keeps that. Version 0.1's keys were hex."""
    title = f"{key} " if place == "puzzles" else ""
    while any(folder.state(key + suffix) for suffix in _SUFFIXES[place]):
        key = title + hashlib.sha256(f"{key}{text}".encode()).hexdigest()[: 4 if title else 16]
    return key
