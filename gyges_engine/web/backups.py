"""The page's questions that move the whole store as one file."""

import base64
from dataclasses import asdict

from gyges_engine.errors import FileError
from gyges_engine.store import Store
from gyges_engine.store.backup import restore, write_backup
from gyges_engine.web.limits import MAX_BACKUP_BYTES
from gyges_engine.web.schema import Json, Upload


def download(store: Store) -> Json:
    """The backup in base 64, and the `faults` of the files that it lacks."""
    faults: list[FileError] = []
    data = write_backup(store, faults.append)
    return {"data": base64.b64encode(data).decode(), "faults": list(map(str, faults))}


def upload(question: Upload, store: Store) -> Json:
    return asdict(restore(store, question.content("backup", MAX_BACKUP_BYTES)))
