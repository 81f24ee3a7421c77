"""Reading a command line with Typer, and calling the command."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Annotated

import typer

from gyges_engine import __version__
from gyges_engine.cli import windows
from gyges_engine.errors import GygesError

_NEGATIVE = re.compile(r"-[0-9][0-9.]*")


def invoke(summaries: Mapping[str, str], name: str, arguments: Sequence[str]) -> int:
    """Run one of the commands, and return its exit status. Bad usage raises GygesError."""
    try:
        app = typer.main.get_command(_build(summaries, name, arguments))
        status = app.main([name, *arguments], "gyges", standalone_mode=False)
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        raise GygesError(error.format_message()) from None
    return status if isinstance(status, int) else 0


def _build(summaries: Mapping[str, str], wanted: str, arguments: Sequence[str]) -> typer.Typer:
    # The parser would take a negative DEPTH for an unknown option, and say only that.
    signed = wanted == "perft" and any(map(_NEGATIVE.fullmatch, arguments))
    settings = {"ignore_unknown_options": signed}
    app = typer.Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [wanted] if wanted in summaries else summaries:
        if name == wanted or wanted == "--":
            module = import_module(f"gyges_engine.cli.{name.replace('-', '_')}")
            function = windows.with_wildcards(module.command)
        else:
            function = _listed_only
        app.command(name, short_help=summaries[name], context_settings=settings)(function)
    return app


def _listed_only() -> None:
    """Stands for a command in `--help`, and in the suggestions for a mistyped name."""


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gyges {__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """An engine for the board game Gygès. Every command has its own --help."""
