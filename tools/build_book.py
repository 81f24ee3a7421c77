"""Build the set-up book: python tools/build_book.py FOLDER --nodes N

Every pair of set-ups is searched for that many nodes with the shipped network, mirror images once.
The same options give the same book, however many processes search. Run the command again to resume.
"""

from __future__ import annotations

import sys
from contextlib import closing
from operator import index
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from gyges_engine import GygesError, Rules
from gyges_engine.engine.book import Book, Setup
from gyges_engine.jobs import JobError, Journal, LogFormat, open_pool
from gyges_engine.kernel import api
from gyges_engine.textfile import write_bytes
from gyges_engine.training.book_rows import (
    SOUTHS,
    Order,
    RowSearcher,
    fingerprint,
    norths,
    table_of,
)

LOG = LogFormat("rows.jsonl", "gyges-book-rows", 1)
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
    wanted = set(map(Rules.parse, rules)) if rules else Rules.ALL
    if with_options := [each for each in wanted if each.options]:
        raise JobError(f"a book holds only rule sets without options, not {with_options[0]}")
    engine = fingerprint()
    with closing(Journal(folder, LOG, {"nodes": nodes, "engine": engine})) as journal:
        rows: dict[str, dict[Setup, list[int]]] = {each.name: {} for each in Rules.ALL}
        for number, record in enumerate(journal.records(), 1):
            try:
                south, scores = tuple(record["south"]), list(map(index, record["scores"]))
                if south not in SOUTHS or len(scores) != len(norths(south)):
                    raise ValueError("not a row")
                rows[record["rules"]][south] = scores
            except (KeyError, TypeError, ValueError):
                raise JobError(
                    f"{folder / LOG.file_name}, record {number}: it is damaged"
                ) from None
        chosen = [each for each in Rules.ALL if each in wanted]
        orders = [
            Order(each.name, south, nodes, engine)
            for each in chosen
            for south in SOUTHS
            if south not in rows[each.name]
        ]
        if orders and scheduler is None and not api.is_cached("search"):
            print("Compiling the kernel first.", flush=True)
        with open_pool(
            RowSearcher, concurrency=concurrency, scheduler=scheduler, notify=print
        ) as pool:
            began = perf_counter()
            for done, (order, scores) in enumerate(pool.map(RowSearcher.search, orders), 1):
                journal.append({"rules": order.rules, "south": order.south, "scores": scores})
                rows[order.rules][order.south] = scores
                left = (perf_counter() - began) / done * (len(orders) - done)
                print(f"row {done}/{len(orders)}  about {left:.0f} s to go", flush=True)

        book = Book(nodes, {each: table_of(rows[each.name]) for each in chosen})
        path = out or folder / "setups.book"
        write_bytes(path, book.to_bytes())
        print(path)


if __name__ == "__main__":
    try:
        typer.run(main)
    except (GygesError, OSError) as error:
        print(f"build_book: {error}", file=sys.stderr)
        sys.exit(2)
