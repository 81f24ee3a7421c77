"""The arguments that several commands share."""

import math
import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.cli import console
from gyges_engine.errors import GygesError, IllegalMoveError, InvalidMoveError, LimitError
from gyges_engine.game import Game, Position, read_positions
from gyges_engine.game.move import split_moves
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.game.position_file import parse_positions
from gyges_engine.limits import MAX_HASH_MB, MAX_HISTORY, MAX_THREADS

RulesOption = Annotated[
    str, typer.Option("--rules", metavar="NAME", help="classic, modern or helios.")
]
ThreadsOption = Annotated[
    int, typer.Option("--threads", metavar="N", min=1, max=MAX_THREADS, help="Threads to use.")
]
HashOption = Annotated[
    int, typer.Option("--hash", metavar="MB", min=1, max=MAX_HASH_MB, help="Table size.")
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

# An option, a depth, or the start of a position.
_NOT_A_MOVE = re.compile(rf"--.*|-[a-z]|\d\d?|[\d.]{{6}}[\d./].*|{'|'.join(NAMED_POSITIONS)}", re.I)


def gather_moves(arguments: Sequence[str]) -> list[str]:
    """Join the words after `--moves` into one, for the parser gives an option only one value."""
    gathered: list[str] = []
    for word in arguments:
        if gathered[-2:-1] == ["--moves"] and not _NOT_A_MOVE.fullmatch(word):
            gathered[-1] += f" {word}"
        elif word.startswith("--moves="):
            gathered += word.split("=", maxsplit=1)
        else:
            gathered.append(word)
    return gathered


def read_game(position: list[str] | None, moves: list[str] | None, rules: str) -> Game:
    """The game that POSITION, `--moves` and `--rules` describe."""
    game = Game(Position.parse(" ".join(position or ["standard"]), rules))
    written = split_moves(moves or [])
    if len(written) > MAX_HISTORY:
        raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
    if written:
        console.load_kernel("rules")
    for number, move in enumerate(written, start=1):
        try:
            game.push(move, play_on=True)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise GygesError(f"move {number} of --moves: {error}") from error
    return game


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
