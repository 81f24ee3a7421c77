"""`gyges check-engine`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.game import Rules
from gyges_engine.kernel import api
from gyges_engine.tournament.compliance import Row, examine

_TITLES = {"uci": "UCI", "ugi": "UGI", "helios": "Helios dialect", None: "No dialect"}
_COLOURS = {"pass": "green", "fail": "red", "warn": "yellow", "skip": None}


def command(
    engine: Annotated[
        str, typer.Argument(metavar="COMMAND", help="The engine's command line, or self.")
    ],
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Hold it to these rules, not the first that it offers."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Run the engine in this folder.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for each answer.")
    ] = 10.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rows as JSON.")] = False,
) -> None:
    """Show, row by row, where an engine departs from the protocol.

    FAIL would break a match or a GUI, and makes the exit status 1. WARN is a departure that this
    package's client puts up with. SKIP is something optional that the engine lacks.
    """
    wanted = None if rules is None else Rules.parse(rules)
    api.load("rules")
    with closing(examine(engine, cwd=folder, rules=wanted, timeout=timeout)) as examination:
        rows = list(examination if as_json else _shown(examination))
    counts = Counter[str](row.status for row in rows)
    if as_json:
        print(json.dumps({"passed": not counts["fail"], "rows": list(map(asdict, rows))}, indent=2))
    else:
        print(", ".join(f"{counts[status]} {status}" for status in _COLOURS))
    if counts["fail"]:
        raise typer.Exit(1)


def _shown(rows: Iterable[Row]) -> Iterator[Row]:
    """Print each row as it comes: an engine that is silent makes the next one wait."""
    for dialect, group in groupby(rows, key=lambda row: row.dialect):
        typer.secho(_TITLES[dialect], bold=True)
        for row in group:
            status = typer.style(row.status.upper(), fg=_COLOURS[row.status])
            typer.echo(f"  {status}  {row.check:<22}{row.detail}".rstrip())
            for line in row.transcript:
                typer.secho(f"          {line}", dim=True)
            yield row
        print()
