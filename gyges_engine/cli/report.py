"""`gyges report`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.tournament.report.page import write_report
from gyges_engine.tournament.report.pool import Pool
from gyges_engine.tournament.report.standings import summarize
from gyges_engine.tournament.report.summary import Summary
from gyges_engine.tournament.statistics.ratings import Anchor

_LARGEST_ANCHOR = 100_000


def command(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="The --out folder of a match, or a PGN file."),
    ],
    anchor: Annotated[
        str | None,
        typer.Option(metavar="NAME=ELO", help="Give this engine this rating [an average of 0]."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The page [report.html, in the folder if there is one]."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the standings; write a page only with --out.")
    ] = False,
) -> None:
    """Write results as a self-contained HTML page, and print its path.

    Several sources are pooled, and their engines joined by name. A match may still be running.
    """
    if out and out.suffix.lower() not in (".html", ".htm"):  # A slip must not overwrite the games.
        raise FileError(f"the report's name must end in .html: {out}")
    fixed = None if anchor is None else _read_anchor(anchor)
    pool = Pool(sources, console.note)
    summary = Summary(pool, fixed)
    page = out or (next(iter(pool.sources)) if pool.is_one_match else Path()) / "report.html"
    if out or not as_json:
        write_report(summary, page)
    if as_json:
        standings = summarize(pool.settings, summary.tally, fixed)
        print(json.dumps(standings if pool.is_one_match else standings | {"seed": None}))
    else:
        print(page)


def _read_anchor(text: str) -> Anchor:
    name, _, elo = text.rpartition("=")
    with suppress(ValueError):
        if name.strip() and abs(float(elo)) <= _LARGEST_ANCHOR:
            return Anchor(name.strip(), float(elo))
    raise GygesError(f"--anchor takes NAME=ELO, such as old=2000, not {quoted(text)}")
