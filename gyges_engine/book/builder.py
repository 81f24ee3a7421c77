"""Building the set-up book from rows, with a log to resume from."""

from collections.abc import Callable, Collection
from contextlib import closing
from operator import index
from pathlib import Path
from time import perf_counter

from gyges_engine.book.rows import SOUTHS, RowSearcher, RowTask, fingerprint, norths, table_of
from gyges_engine.book.setup_book import Book, Setup
from gyges_engine.game import Rules
from gyges_engine.jobs import JobError, Journal, LogFormat, open_pool
from gyges_engine.kernel import api

LOG = LogFormat("rows.jsonl", "gyges-book-rows", 1)


def build_book(
    folder: Path,
    nodes: int,
    rule_sets: Collection[Rules],
    *,
    concurrency: int | None,
    scheduler: str | None,
    notify: Callable[[str], None],
) -> Book:
    """Search the rows that the log in `folder` lacks."""
    if with_options := [each for each in rule_sets if each.options]:
        raise JobError(f"a book holds only rule sets without options, not {with_options[0]}")
    chosen, engine = [each for each in Rules.ALL if each in rule_sets], fingerprint()
    with closing(Journal(folder, LOG, {"nodes": nodes, "engine": engine})) as journal:
        rows = _logged_rows(journal, folder)
        tasks = [
            RowTask(each.name, south, nodes)
            for each in chosen
            for south in SOUTHS
            if south not in rows[each.name]
        ]
        if tasks and scheduler is None and not api.is_cached("search"):
            notify("Compiling the kernel first.")
        with open_pool(
            RowSearcher, concurrency=concurrency, scheduler=scheduler, notify=notify
        ) as pool:
            began = perf_counter()
            for done, (task, scores) in enumerate(pool.map(RowSearcher.search, tasks), 1):
                journal.append({"rules": task.rules, "south": task.south, "scores": scores})
                rows[task.rules][task.south] = scores
                left = (perf_counter() - began) / done * (len(tasks) - done)
                notify(f"row {done}/{len(tasks)}  about {left:.0f} s to go")
    return Book(nodes, {each: table_of(rows[each.name]) for each in chosen})


def _logged_rows(journal: Journal, folder: Path) -> dict[str, dict[Setup, list[int]]]:
    rows: dict[str, dict[Setup, list[int]]] = {each.name: {} for each in Rules.ALL}
    for number, record in enumerate(journal.records(), 1):
        try:
            south, scores = tuple(record["south"]), list(map(index, record["scores"]))
            if south not in SOUTHS or len(scores) != len(norths(south)):
                raise ValueError("not a row")
            rows[record["rules"]][south] = scores
        except (KeyError, TypeError, ValueError):
            raise JobError(f"{folder / LOG.file_name}, record {number}: it is damaged") from None
    return rows
