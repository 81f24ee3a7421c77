"""`gyges bench`"""

import json
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from gyges_engine.benchmark import report
from gyges_engine.benchmark.measure import measure
from gyges_engine.benchmark.positions import built_in, from_file
from gyges_engine.benchmark.race import Entrant, Plan, Race, open_race
from gyges_engine.benchmark.rivals import DEEPEST
from gyges_engine.benchmark.timer import ChecksumError
from gyges_engine.cli import console, options
from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Rules
from gyges_engine.kernel import api

_SECONDS = 5.0
_LONGEST_TIMEOUT = 86_400
_PROGRESS_LINES = 4


def command(
    file: Annotated[
        str | None,
        typer.Option("--positions", metavar="FILE", help="Time these, not the built-in positions."),
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"{options.RULES_HELP[:-1]} [the first that all play; helios with --stopwatch].",
        ),
    ] = None,
    engines: Annotated[
        list[str] | None,
        typer.Option("--engine", metavar="COMMAND", help="Time its `go perft` beside ours."),
    ] = None,
    stopwatches: Annotated[
        list[str] | None,
        typer.Option("--stopwatch", metavar="COMMAND", help="Time its four loops beside ours."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, max=DEEPEST, help="Of each perft [one that suits the engine]."
        ),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="For each program [5].")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For one of its answers [120].")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Time them on this Dask cluster.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Time move generation, perft and the search, on one thread.

    The last line is the signature: a node count that changes only when the search does.

    With --engine or --stopwatch, which may be repeated, time other move generators beside ours.
    """
    entrants = [*map(Entrant, engines or ()), *(Entrant(each, True) for each in stopwatches or ())]
    if depth is not None and not engines:
        raise GygesError("--depth needs --engine")
    if not entrants:
        if (time, timeout, scheduler) != (None, None, None):
            raise GygesError("--time, --timeout and --scheduler need --engine or --stopwatch")
        _time_ours(file, "classic" if rules is None else rules, as_json=as_json)
        return
    options.check_seconds(time)
    if timeout is not None and not 0 < timeout <= _LONGEST_TIMEOUT:
        raise LimitError(f"--timeout must be above 0, up to {_LONGEST_TIMEOUT:,}, not {timeout:g}")
    wanted = None if rules is None else Rules.parse(rules)
    own = [] if file is None else from_file(file, wanted or "classic")
    plan = Plan(
        entrants=entrants,
        positions=[*map(str, own)],
        rules=wanted,
        depth=depth,
        timeout=timeout or Plan.timeout,
    )
    if scheduler is None:
        api.load("rules", "timing", "perft")
    with open_race(plan, scheduler, console.note) as race:
        try:
            _follow(race, _SECONDS if time is None else time)
        finally:
            results = race.results()
            print(json.dumps(results) if as_json else report.race_table(results))
    if race.faults:
        raise typer.Exit(1)


def _time_ours(file: str | None, rules: str, *, as_json: bool) -> None:
    positions = built_in(rules) if file is None else from_file(file, rules)
    api.load("rules", "timing", "perft", "search")
    try:
        figures = measure(positions)
    except ChecksumError as error:
        console.note(f"gyges: {error}; this is a fault in the kernel")
        raise typer.Exit(1) from None
    print(json.dumps(figures) if as_json else report.table(figures))


def _follow(race: Race, seconds: float) -> None:
    """Run the race, with a bar on a terminal, and elsewhere a few lines."""
    console.note(f"Timing {', '.join(race.names)} beside ours, under {race.rules} rules.")
    screen, shown = Console(stderr=True), 0
    # The bar is redrawn only between rounds, since drawing it would disturb them.
    with Progress(
        console=screen, transient=True, auto_refresh=False, disable=not screen.is_interactive
    ) as bar:
        task = bar.add_task("", total=1)
        for rounds, share in enumerate(race.run(seconds), 1):
            bar.update(task, completed=share, description=f"Round {rounds}", refresh=True)
            if bar.disable and shown < (shown := int(share * _PROGRESS_LINES)):
                console.note(f"Round {rounds}: {share:.0%} done.")
