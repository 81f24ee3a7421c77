"""`gyges perft`"""

import sys
from time import perf_counter
from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.cli.given_game import read_game
from gyges_engine.cli.options import (
    MovesOption,
    PositionArgument,
    RulesOption,
    ThreadsOption,
)
from gyges_engine.engine import perft
from gyges_engine.errors import GygesError
from gyges_engine.game import Position
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH, MAX_HASH_MB


def command(
    depth: Annotated[int, typer.Argument(metavar="DEPTH", min=0, max=MAX_DEPTH, help="Plies.")],
    position: PositionArgument = None,
    moves: MovesOption = None,
    rules: RulesOption = "classic",
    divide: Annotated[
        bool, typer.Option("--divide", help="First print the count below each move.")
    ] = False,
    threads: ThreadsOption = 1,
    hash_mb: Annotated[
        int,
        typer.Option(
            "--hash", metavar="MB", min=0, max=MAX_HASH_MB, help="Remember counts; 0 is off."
        ),
    ] = 0,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Compare another engine's counts with ours, and find where they part.",
        ),
    ] = None,
) -> None:
    """Count the move sequences of exactly DEPTH plies. The last line is the count alone."""
    if engine is not None and (divide or threads > 1 or hash_mb):
        raise GygesError("--engine cannot be combined with --divide, --threads or --hash")
    start = read_game(position, moves, rules).position
    api.load("rules", "perft")
    if engine is None:
        _count(start, depth, divide, threads, hash_mb)
    else:
        _compare(engine, start, depth)


def _count(position: Position, depth: int, divide: bool, threads: int, hash_mb: int) -> None:
    started = perf_counter()
    if divide and depth:
        counts = perft.divide(position, depth, threads=threads, hash_mb=hash_mb)
        total = sum(counts.values())
        for move in sorted(counts, key=str):
            print(f"{move}: {counts[move]}")
    else:
        total = perft.perft(position, depth, threads=threads, hash_mb=hash_mb)
    if sys.stdout.isatty():
        seconds = perf_counter() - started
        console.note(f"{seconds:.3f} s, {total / seconds:,.0f} sequences a second")
    print(total)


def _compare(engine: str, position: Position, depth: int) -> None:
    # Imported here so that plain counting does not load the client of other engines.
    from gyges_engine.tournament.compliance.perft_check import compare_perft

    comparison = compare_perft(engine, position, depth)
    print(comparison)
    if not comparison.agrees:
        raise typer.Exit(1)
    print(comparison.count)
