"""`gyges report`."""

from pathlib import Path
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.tournament.report import render_report


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a match.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write this .html file, not DIR/report.html."),
    ] = None,
) -> None:
    """Write a match's results as one self-contained HTML page, and print its path.

    The match may still be running.
    """
    page = out or folder / "report.html"
    if page.suffix.lower() not in (".html", ".htm"):  # A slip must not overwrite the games.
        raise FileError(f"the report's name must end in .html: {page}")
    textfile.write_text(page, render_report(folder))
    print(page)
