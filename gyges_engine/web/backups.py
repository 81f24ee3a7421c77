"""The page's questions that move the whole store as one file."""

import base64
from dataclasses import asdict

from gyges_engine.errors import FileError
from gyges_engine.records import archive
from gyges_engine.records.errors import RecordError
from gyges_engine.store import Store
from gyges_engine.store.backup import restore, write_backup
from gyges_engine.web.limits import MAX_BACKUP_BYTES
from gyges_engine.web.schema import Json, Upload


def download(store: Store) -> Json:
    """The backup in base 64, the `faults` of the files that it lacks, and if `upload` takes it."""
    faults: list[FileError] = []
    data = write_backup(store, faults.append)
    return {
        "data": base64.b64encode(data).decode(),
        "faults": list(map(str, faults)),
        "isRestorable": _is_within_limits(data),
    }


def _is_within_limits(data: bytes) -> bool:
    try:
        next(archive.members(data, "the backup"))
    except RecordError:
        return False
    return len(data) <= MAX_BACKUP_BYTES


def upload(question: Upload, store: Store) -> Json:
    return asdict(restore(store, question.content("backup", MAX_BACKUP_BYTES)))
