"""`gyges book`"""

import math
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from gyges_engine.book.grower import EMPTY, Grower
from gyges_engine.book.plan import FULL_PASS, Root, whole_book
from gyges_engine.book.searches import Searcher
from gyges_engine.cli import console
from gyges_engine.cli.given_game import read_game
from gyges_engine.cli.options import MovesOption, check_seconds
from gyges_engine.errors import GygesError
from gyges_engine.jobs import open_pool
from gyges_engine.kernel import api

_MOST_NODES, _MOST_PASSES = 10**12, 20
_REPORT_SECONDS = 10.0


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds the book, and the log to resume from.")
    ],
    position: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="POSITION",
            help="startpos (the default), standard, or six rows and the side to move.",
            show_default=False,
        ),
    ] = None,
    moves: MovesOption = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Once for each rule set: all by default, or classic with POSITION or --moves.",
        ),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop after this long.")
    ] = None,
    passes: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            max=_MOST_PASSES,
            help=f"Or after this pass. Pass {FULL_PASS} gives each first reply a full search.",
            show_default=False,
        ),
    ] = _MOST_PASSES,
    nodes: Annotated[
        int, typer.Option(metavar="N", min=1000, max=_MOST_NODES, help="The size of a full search.")
    ] = 128_000_000,
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"A book to begin with, or '{EMPTY}'."),
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes that search.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask cluster to search on.")
    ] = None,
) -> None:
    """Grow the opening book by checking what it recommends, and print the path of the result.

    It goes on until a limit or Ctrl-C. Run the command again to resume, with any other line or
    limits. Set GYGES_BOOK to the result, and the engine, the Explorer and reviews use it.
    """
    check_seconds(time)
    roots = _roots(position, moves, rules)
    if scheduler is None and not api.is_cached("search"):
        console.note("Compiling the kernel first.")
    began = reported = perf_counter()
    workers = open_pool(Searcher, concurrency=concurrency, scheduler=scheduler, notify=console.note)
    with closing(Grower(folder, start)) as grower, workers as pool:
        number = 0
        try:
            for progress in grower.grow(pool, roots, nodes, passes):
                now = perf_counter()
                is_over = now - began >= (math.inf if time is None else time)
                if is_over or progress.number > number or now - reported > _REPORT_SECONDS:
                    number, reported = progress.number, now
                    console.note(
                        f"{now - began:,.0f} s, pass {number}: searches {progress.searches:,},"
                        f" waiting {progress.waiting:,}, positions {progress.positions:,}"
                    )
                if is_over:
                    break
        except KeyboardInterrupt:
            console.note(f"The book is in {grower.path}. Run the same command again to resume.")
            raise
    if not number:
        console.note(f"The book already has all that pass {passes} would add.")
    print(grower.path)


def _roots(
    position: list[str] | None, moves: list[str] | None, rules: list[str] | None
) -> list[Root]:
    if not (position or moves or rules):
        return whole_book()
    games = [read_game(position or ["startpos"], moves, each) for each in rules or ["classic"]]
    for game in games:
        if outcome := game.outcome():
            raise GygesError(f"there is nothing to prepare, since the game is over: {outcome}")
    return list(map(Root, games))
