"""The `gyges` program: one thin module for each command, listed in `app.COMMANDS`."""

from gyges_engine.cli.program import main

__all__ = ["main"]
