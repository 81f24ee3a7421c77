"""Finding the command that was asked for, and turning its failures into one line and a status."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from gyges_engine import __version__
from gyges_engine.cli import console, options, windows
from gyges_engine.errors import GygesError

COMMANDS = {
    "serve": "Play, analyse and solve puzzles in the browser.",
    "play": "Play in the terminal.",
    "analyse": "Search a position, or a file of them, for the best move.",
    "review": "Find the mistakes of a recorded game.",
    "solve": "Prove a win or a loss.",
    "verify": "Check a proof.",
    "puzzles": "Mine games for puzzles.",
    "convert": "Write any site's game records as PGN.",
    "diagram": "Draw a position as SVG.",
    "moves": "List the legal moves.",
    "openings": "Show the best set-ups and replies.",
    "perft": "Count the move sequences of a given length.",
    "bench": "Time move generation, perft and the search.",
    "engine": "Speak UCI, UGI or the Helios dialect on standard input and output.",
    "match": "Play engines against each other.",
    "report": "Write a match's results as an HTML page.",
    "check-engine": "Show where an engine departs from the protocol.",
    "warmup": "Compile the kernel now.",
}
"""Each command and its summary. `some-name` is the function `command` of `cli/some_name.py`.

Only the module of the command that runs is imported, so no command slows another's start.
"""

_SPELLINGS = {"analyze": "analyse"}
_NEGATIVE = re.compile(r"-[0-9][0-9.]*")

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    name, *rest = arguments or ["--help"]
    name = _SPELLINGS.get(name, name)
    try:
        app = typer.main.get_command(_build(name, rest))
        status = app.main([name, *options.gather_moves(rest)], "gyges", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        return FAILED  # The reader has all that it wants, as in `gyges moves | head`.
    except typer.TyperException as error:
        return _complain(error.format_message(), BAD_INPUT)
    except GygesError as error:
        return _complain(str(error), BAD_INPUT)
    except OSError as error:
        if windows.is_closed_pipe(error):
            return FAILED
        if error.filename is None:
            return _complain(error.strerror or str(error), FAILED)
        return _complain(f"{error.filename}: {error.strerror}", BAD_INPUT)
    return status if isinstance(status, int) else 0


def _complain(message: str, status: int) -> int:
    console.note(f"gyges: {message}")
    return status


def _build(wanted: str, arguments: Sequence[str]) -> typer.Typer:
    # The parser would take a negative DEPTH for an unknown option, and say only that.
    signed = wanted == "perft" and any(map(_NEGATIVE.fullmatch, arguments))
    settings = {"ignore_unknown_options": signed}
    app = typer.Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        if name == wanted or wanted == "--":
            module = import_module(f"gyges_engine.cli.{name.replace('-', '_')}")
            function = windows.with_wildcards(module.command)
        else:
            function = _listed_only
        app.command(name, short_help=COMMANDS[name], context_settings=settings)(function)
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
