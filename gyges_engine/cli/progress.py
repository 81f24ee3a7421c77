"""Showing on standard error how far some long work has come."""

from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import TypeVar

from rich import progress
from rich.console import Console

from gyges_engine.cli.console import note

T = TypeVar("T")

_LINE_SECONDS = 10.0


def tracked(
    items: Iterable[T], total: int, noun: str, *, done: int = 0, status: Callable[[], str] = str
) -> Iterator[T]:
    """The items, counted by a bar on a terminal, and elsewhere by a line now and then."""
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=1,  # The engines need the processor more than the bar does.
        speed_estimate_period=600,
        disable=not console.is_interactive,
    )
    task = bar.add_task(status(), total=total, completed=done)
    due = perf_counter() + _LINE_SECONDS
    with bar:
        for count, item in enumerate(items, done + 1):
            yield item
            if console.is_interactive:
                bar.update(task, completed=count, description=status())
            elif perf_counter() >= due:
                note("; ".join(filter(None, [f"{count:,} of {total:,} {noun}", status()])))
                due = perf_counter() + _LINE_SECONDS
