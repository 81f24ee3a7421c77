"""`gyges report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.cli import console
from gyges_engine.errors import FileError
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.pool import Pool
from gyges_engine.tournament.report.summary import Summary
from gyges_engine.tournament.statistics.ratings import Anchor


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
    by_name: Annotated[
        bool, typer.Option("--by-name", help="Rate engines of one name as one, though they differ.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the standings; write a page only with --out.")
    ] = False,
) -> None:
    """Print the standings, and write a self-contained HTML page. The last line is its path.

    Several sources are pooled, and each game counts once. A match may still be running.
    """
    if out and out.suffix.lower() not in (".html", ".htm"):  # A slip must not overwrite any games.
        raise FileError(f"the report's name must end in .html: {out}")
    fixed = None if anchor is None else Anchor.parse(anchor)
    pool = Pool(sources, by_name=by_name)
    summary = Summary(pool, fixed)
    page = out or _home(pool, sources) / "report.html"
    if out or not as_json:
        # Imported here, so that --json does not wait for the templates and the charts.
        from gyges_engine.tournament.report.page import appendix_of, write_report

        files = [*sources, *(file for source in sources for file in source.glob("games.*"))]
        for output in page, appendix_of(page):
            textfile.refuse_to_overwrite(output, *files)
        write_report(summary, page)
    for note in pool.notes:
        console.note(note)
    if as_json:
        print(json.dumps(summary.standings if pool.folder else summary.standings | {"seed": None}))
    else:
        tables.show(summary.standings, anchored=fixed is not None)
        print(f"\n{page}")


def _home(pool: Pool, sources: list[Path]) -> Path:
    """The match's folder if every source lies in it, and otherwise the current folder."""
    folders = {(source if source.is_dir() else source.parent).resolve() for source in sources}
    return pool.folder.path if pool.folder and len(folders) == 1 else Path()
