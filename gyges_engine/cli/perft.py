"""`gyges perft`"""

import sys
from contextlib import closing
from time import perf_counter
from typing import Annotated

import typer

from gyges_engine.benchmark.positions import shipped
from gyges_engine.cli import console, options
from gyges_engine.cli.given_game import read_game
from gyges_engine.engine import perft
from gyges_engine.errors import GygesError
from gyges_engine.game import Position
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH, MAX_HASH_MB


def command(
    depth: Annotated[int, typer.Argument(metavar="DEPTH", min=0, max=MAX_DEPTH, help="Plies.")],
    position: options.PositionArgument = None,
    moves: options.MovesOption = None,
    rules: options.RulesOption = "classic",
    divide: Annotated[
        bool, typer.Option("--divide", help="First print the count below each move.")
    ] = False,
    threads: options.ThreadsOption = 1,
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
    file: options.FileOption = None,
    suite: Annotated[
        bool, typer.Option("--suite", help="Take the built-in set of awkward positions.")
    ] = False,
) -> None:
    """Count the move sequences of exactly DEPTH plies. The last line is the count alone."""
    if engine is not None and (divide or threads > 1 or hash_mb):
        raise GygesError("--engine cannot be combined with --divide, --threads or --hash")
    several = suite or file is not None
    if several and divide:
        raise GygesError("--divide takes one position, so leave out --file and --suite")
    if suite and (file is not None or position or moves):
        raise GygesError("--suite gives the positions, so leave out POSITION, --moves and --file")
    if file is not None:
        positions = options.read_position_file(file, position, moves, rules)
    else:
        positions = (
            shipped("perft-suite", rules) if suite else [read_game(position, moves, rules).position]
        )
    api.load("rules", "perft")
    if engine is not None:
        _compare(engine, positions, depth, rows=several)
    elif several:
        _count_each(positions, depth, threads, hash_mb)
    else:
        _count(positions[0], depth, divide, threads, hash_mb)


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


def _count_each(positions: list[Position], depth: int, threads: int, hash_mb: int) -> None:
    total = 0
    for position in positions:
        count = perft.perft(position, depth, threads=threads, hash_mb=hash_mb)
        print(f"{position}\t{count}", flush=True)
        total += count
    print(total)


def _compare(engine: str, positions: list[Position], depth: int, *, rows: bool) -> None:
    """One bug differs in many positions, so only the first is shown whole."""
    # Imported here so that plain counting does not load the client of other engines.
    from gyges_engine.tournament.compliance.perft_check import compare_each

    total, differing = 0, []
    with closing(compare_each(engine, positions, depth)) as comparisons:
        for position, comparison in zip(positions, comparisons, strict=True):
            total += comparison.count
            if not comparison.agrees:
                differing.append(comparison)
            if rows:
                found = (
                    comparison.count
                    if comparison.agrees
                    else f"differs at depth {comparison.depth}"
                )
                print(f"{position}\t{found}", flush=True)
    if differing:
        if rows:
            print(f"\n{len(differing)} of {len(positions)} positions differ. In the first:")
        print(differing[0])
        raise typer.Exit(1)
    print(f"{comparison.name} agrees at depth {depth} in every position" if rows else comparison)
    print(total)
