"""Build the set-up book: python tools/build_book.py FOLDER --nodes N

Every pair of set-ups is searched for that many nodes with the shipped network, mirror images once.
The same options give the same book, however many processes search. Run the command again to resume.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from script import errors_in_one_line

from gyges_engine import Rules
from gyges_engine.book.builder import build_book
from gyges_engine.textfile import write_bytes

MOST_NODES = 10**12


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the log to resume from, and the book.")],
    nodes: Annotated[int, typer.Option(min=1, max=MOST_NODES, help="For each pair of set-ups.")],
    rules: Annotated[
        list[str] | None, typer.Option(help="Once for each rule set; all by default.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write this, not FOLDER/setups.book.")] = None,
    concurrency: Annotated[int | None, typer.Option(min=1, help="Processes that search.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask cluster to search on.")] = None,
) -> None:
    """Search all pairs of set-ups. The engine plays from gyges_engine/data/setups.book."""
    book = build_book(
        folder,
        nodes,
        list(map(Rules.parse, rules)) if rules else Rules.ALL,
        concurrency=concurrency,
        scheduler=scheduler,
        notify=lambda line: print(line, flush=True),
    )
    path = out or folder / "setups.book"
    write_bytes(path, book.to_bytes())
    print(path)


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)
