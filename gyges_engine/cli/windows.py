"""What a command has to do for itself on Windows: expand wildcards, and recognise a closed pipe."""

import errno
import functools
import glob
import inspect
import os
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gyges_engine.errors import FileError

IS_WINDOWS = os.name == "nt"

_FILE_METAVARS = {"FILE", "FILE...", "PATH", "DIR", "SOURCE..."}


def with_wildcards(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with `*` and `?` expanded wherever its help shows FILE, PATH, DIR or SOURCE.

    Other arguments stay as typed: a move, a name or an engine's command line is no pattern.
    """
    if not IS_WINDOWS:
        return command
    files = [
        name
        for name, parameter in inspect.signature(command, eval_str=True).parameters.items()
        for declared in getattr(parameter.annotation, "__metadata__", ())
        if getattr(declared, "metavar", None) in _FILE_METAVARS
    ]

    @functools.wraps(command)
    def expanding(**arguments: Any) -> None:
        command(**arguments | {name: _expand(arguments[name]) for name in files})

    return expanding


def _expand(value: list[str | Path] | str | Path | None) -> list[str | Path] | str | Path | None:
    if value is None:
        return None
    if isinstance(value, list):
        return [type(pattern)(name) for pattern in value for name in _matches(str(pattern))]
    first, *others = _matches(str(value))
    if others:
        raise FileError(f"{value} matches {len(others) + 1} files, where only one may be given")
    return type(value)(first)


def _matches(pattern: str) -> list[str]:
    """Brackets are no wildcards on Windows, and nor is the `?` of a drive such as `\\\\?\\C:`."""
    drive, rest = os.path.splitdrive(pattern)
    if "*" not in rest and "?" not in rest:
        return [pattern]
    # Path.glob takes no absolute pattern.
    if names := glob.glob(drive + rest.replace("[", "[[]")):  # noqa: PTH207
        return sorted(names, key=str.casefold)
    raise FileError(f"no file matches {pattern}")


def is_closed_pipe(error: OSError) -> bool:
    """Whether standard output has lost its reader. Windows reports that as EINVAL, not EPIPE."""
    if not (IS_WINDOWS and error.errno == errno.EINVAL and error.filename is None):
        return False
    try:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False
