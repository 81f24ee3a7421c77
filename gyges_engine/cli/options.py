"""The arguments that several commands share."""

import math
import sys
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Position, read_positions
from gyges_engine.game.position_file import parse_positions
from gyges_engine.limits import MAX_DEPTH, MAX_HASH_MB, MAX_THREADS

RULES_HELP = "classic, modern or helios; +no-replacement and +two-rows may follow."
RulesOption = Annotated[str, typer.Option("--rules", metavar="NAME", help=RULES_HELP)]
ThreadsOption = Annotated[
    int, typer.Option("--threads", metavar="N", min=1, max=MAX_THREADS, help="Threads to use.")
]
HashOption = Annotated[
    int, typer.Option("--hash", metavar="MB", min=1, max=MAX_HASH_MB, help="Table size.")
]
TimeOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="Stop a search after this long.")
]
DepthOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=MAX_DEPTH, help="Or after this depth.")
]
NodesOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Or after this many nodes.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print each result as JSON.")]
FileOption = Annotated[
    str | None,
    typer.Option("--file", metavar="PATH", help="Take one position a line; - is standard input."),
]
PositionArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="POSITION",
        help="standard (the default), startpos, or six rows and the side to move.",
        show_default=False,
    ),
]
"""A list of words, so that the side to move needs no quotes around the position."""
MovesOption = Annotated[
    list[str] | None,
    typer.Option("--moves", metavar="MOVE...", help="Play these moves from the position first."),
]


def read_position_file(
    file: str, position: list[str] | None, moves: list[str] | None, rules: str
) -> list[Position]:
    """The positions of `--file`."""
    if position or moves:
        raise GygesError("--file gives the positions, so leave out POSITION and --moves")
    if file != "-":
        return read_positions(file, rules)
    name = "standard input"
    return parse_positions(textfile.read_stream(sys.stdin.buffer, name), name, rules)


def check_seconds(time: float | None) -> None:
    if time is not None and not math.isfinite(time):
        raise LimitError(f"--time must be a number of seconds, not {time}")
