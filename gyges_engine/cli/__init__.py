"""The `gyges` program: one thin module for each command, listed in `app.COMMANDS`."""

import io
import os
import sys
from typing import NoReturn

from gyges_engine.cli import console
from gyges_engine.kernel import api


def main() -> NoReturn:
    """Set up the process around a command, and run it."""
    arguments = sys.argv[1:]
    if arguments == ["engine"]:
        # A client is waiting for the handshake, and importing the parser would double its wait.
        from gyges_engine.protocol.server import serve

        serve()

    from gyges_engine.cli.app import run

    for stream in (sys.stdout, sys.stderr):
        # A console or a pipe may lack a character of a user's file name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    api.on_compile(console.note)
    status = run(arguments)
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would print the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
