"""The result of a tuning: its values, their paths, and the match that would confirm them."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, fields

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from gyges_engine import charts, textfile
from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.config.request import command_line
from gyges_engine.tournament.config.settings import BUILT_IN, Settings
from gyges_engine.tournament.config.stored import BOOK
from gyges_engine.tournament.tuning.folder import CHART, Tuning

_MOST_POINTS = 400
_INHERITED = ("margin", "timeout", "max_plies", "adjudicate", "resign", "draw")
"""The confirming match has these settings of the tuning, besides its limits, rules and openings."""


def summarize(tuning: Tuning) -> JsonObject:
    return {
        "values": tuning.rounded,
        "parameters": list(map(asdict, tuning.plan.parameters)),
        "pairs": len(tuning.steps),
        "planned": tuning.plan.pairs,
        "forfeits": sum(step.forfeits for step in tuning.steps),
        "confirm": command_line(*_confirmation(tuning)),
        "chart": str(tuning.folder / CHART),
        "out": str(tuning.folder),
    }


def render(tuning: Tuning) -> RenderableType:
    columns = (Column(name, justify="right") for name in ("Start", "Tuned", "Min", "Max", "Step"))
    table = Table("Option", *columns, box=None, pad_edge=False)
    for each in tuning.plan.parameters:
        numbers = each.start, tuning.values[each.name], each.low, each.high
        table.add_row(Text(each.name), *map(each.text, numbers), f"{each.step:g}")
    summary = summarize(tuning)
    played = "{pairs:,} of {planned:,} pairs are played, with {forfeits:,} games forfeited."
    lines = played.format_map(summary), f"The values' paths are drawn in {summary['chart']}"
    return Group(table, "", *map(Text, lines))


def draw(tuning: Tuning) -> None:
    """Write a chart for each value."""
    count = len(tuning.steps)
    shown = sorted({*range(1, count + 1, 1 + count // _MOST_POINTS), count} - {0})
    panels = []
    for each in tuning.plan.parameters:
        path = [(0, each.start), *((at, tuning.steps[at - 1].values[each.name]) for at in shown)]
        title = f"{each.name}: {each.text(each.start)} to {each.text(path[-1][1])}"
        panels.append(charts.lines({each.name: path}, "Pairs of games", "Value", title))
    textfile.write_text(tuning.folder / CHART, charts.svg(*panels))


def _confirmation(tuning: Tuning) -> Iterator[str]:
    """The words of an SPRT of the tuned engine against the engine as it was, on a new seed."""
    match = tuning.plan.match
    engine = match.engines[0]
    command = engine.command if isinstance(engine.command, str) else shlex.join(engine.command)
    yield from ("gyges", "match", command, command, "--name", "tuned", "--name", "untuned")
    for each in tuning.plan.parameters:
        yield from ("--set", f"1.option.{each.name}={each.text(tuning.values[each.name])}")
    for copy in (1, 2) if engine.folder else ():
        yield from ("--set", f"{copy}.folder={engine.folder}")
    for name, value in engine.options.items():
        yield from ("--option", f"{name}={value}")
    usual = {each.name: each.default for each in fields(Settings)}
    changed = {key: value for key in _INHERITED if (value := getattr(match, key)) != usual[key]}
    book = match.openings if match.openings in BUILT_IN else tuning.folder / BOOK
    for key, value in {
        **vars(engine.limits),
        **changed,
        "rules": match.rules,
        "openings": book,
    }.items():
        if value is not None:
            yield f"--{key.replace('_', '-')}"
            if key in ("resign", "draw"):
                yield ",".join(f"{name}={number}" for name, number in vars(value).items())
            elif value is not True:
                yield str(value)
    yield from ("--sprt", "0", "5")
