"""From a command as a person types it to the arguments of a process. No shell is involved."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from gyges_engine.protocol.client.errors import EngineStartError

Folder = str | os.PathLike[str] | None


def self_command() -> list[str]:
    """The command that starts this package's engine with the running interpreter."""
    if getattr(sys, "frozen", False):  # Then `sys.executable` is the program itself.
        raise EngineStartError("a frozen program has no Python to start this package's engine with")
    return [sys.executable, "-m", "gyges_engine.protocol"]


def split_command(text: str) -> list[str]:
    """Split at white space. Quotes group words; a backslash is an ordinary character."""
    # The second try is for a lone apostrophe, as in C:\Users\O'Brien.
    for quotes in ("'\"", '"'):
        lexer = shlex.shlex(text, posix=True)
        lexer.whitespace_split = True
        lexer.commenters = lexer.escape = ""
        lexer.quotes = quotes
        try:
            return list(lexer)
        except ValueError:
            continue
    raise EngineStartError(f"a quote is not closed in the engine command: {text}")


def resolve_command(command: str | Sequence[str], cwd: Folder = None) -> list[str]:
    """The arguments to run, with the program as an absolute path."""
    if cwd is not None and not Path(cwd).is_dir():
        raise EngineStartError(f"the engine's folder does not exist: {os.fspath(cwd)}")
    if command == "self":
        return self_command()
    if isinstance(command, str):
        is_one_path = _find_program(command, cwd) is not None
        words = [command] if is_one_path else split_command(command)
    else:
        words = [os.fspath(word) for word in command]
    if not words:
        raise EngineStartError("the engine command is empty")
    program = _find_program(words[0], cwd)
    if program is None:
        raise EngineStartError(f"cannot start {words[0]}: no such program")
    return [program, *words[1:]]


def _find_program(name: str, cwd: Folder) -> str | None:
    """Look in the engine's folder, on PATH, then in ours. Popen's order varies by platform."""
    if "\0" in name:
        return None
    name = os.path.expanduser(name)  # noqa: PTH111 - Path's raises for a user that it cannot find.
    places = [name, str(Path(name).absolute())]
    if cwd is not None:
        places.insert(0, str(Path(cwd, name).absolute()))
    found = next(filter(None, map(shutil.which, places)), None)
    # A file that may not be run is still the one meant, and the system's refusal says why.
    found = found or next(filter(os.path.isfile, places), None)
    return str(Path(found).absolute()) if found else None
