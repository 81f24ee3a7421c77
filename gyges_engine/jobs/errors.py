"""What can go wrong with a job."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gyges_engine.errors import GygesError


class JobError(GygesError):
    """A job's folder, log or cluster cannot be used."""


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn an OSError into a JobError that names the file, as that of a full disk does not."""
    try:
        yield
    except OSError as error:
        raise JobError(f"cannot write {path}: {error.strerror or error}") from error
