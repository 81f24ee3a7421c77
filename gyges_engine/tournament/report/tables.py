"""The standings as tables for a terminal. Names are given as `Text`, so they are never markup."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.statistics.estimates import Interval

_VERDICTS = {"H0": "H0 accepted", "H1": "H1 accepted", None: "undecided"}
_UNWRAPPED = 10_000
"""Columns of a file or a pipe."""


def show(standings: JsonObject, *, anchored: bool) -> None:
    print_out(render(standings, anchored=anchored))


def print_out(tables: RenderableType) -> None:
    output = Console()
    if not output.is_terminal:
        output.width = _UNWRAPPED
    output.print(tables)


def render(standings: JsonObject, *, anchored: bool = False) -> RenderableType:
    engines = standings["engines"]
    if len(engines) == 2:
        tables = [_engines(engines, rated=anchored)]
    else:
        tables = [_engines(group, rated=True) for group in groups(engines)]
        tables.append(_crosstable(standings))
    endings = ", ".join(f"{name} {count}" for name, count in standings["terminations"].items())
    rows = [
        *head_to_head(standings),
        *remarks(standings, anchored=anchored),
        ("Endings", endings or "none yet"),
    ]
    width = max(len(label) for label, _ in rows)
    facts = (Text.assemble((label.ljust(width), "bold"), "  ", value) for label, value in rows)
    return Group(*(Group(table, "") for table in tables), *facts)


def head_to_head(standings: JsonObject) -> Iterator[tuple[str, str]]:
    """The labelled statistics of a match between two engines, for the first of them."""
    pairing = standings["pairings"][0]
    if len(standings["engines"]) == 2 and pairing["elo"] is not None:
        first, second = pairing["engines"]
        yield "Elo", f"{interval(pairing['elo'])} for {first} against {second}"
        yield "Normalized Elo", interval(pairing["normalized_elo"])
        yield "LOS", f"{pairing['superiority']:.1%}"
        yield "Pentanomial", f"{pairing['pentanomial']} (pairs worth 0, 0.5, 1, 1.5, 2)"
    if (sprt := standings["sprt"]) is not None:
        bounds = f"{sprt['model']} Elo [{sprt['elo0']:g}, {sprt['elo1']:g}]"
        llr = f"LLR {sprt['llr']:.2f} ({sprt['lower']:.2f}, {sprt['upper']:.2f})"
        yield "SPRT", f"{llr}, {bounds}: {_VERDICTS[sprt['verdict']]}"


def remarks(standings: JsonObject, *, anchored: bool = False) -> Iterator[tuple[str, str]]:
    """Labelled sentences about what the ratings leave out."""
    engines = standings["engines"]
    if len(groups(engines)) > 1:
        yield "Groups", "No pair of games connects the groups, so each is ranked apart."
    outside = ", ".join(e["name"] for e in engines if e["rating"] and not e["in_origin"])
    if outside and not anchored:
        yield "Average", f"The average leaves out {outside}: a sweep gives no bound on a rating."
    if repeated := standings["repeated_pairs"]:
        yield "Repeats", f"Pairs that repeat another move for move count in no Elo: {repeated:,}."


def ranked(engines: list[JsonObject]) -> list[JsonObject]:
    """Group by group, the best first. Engines that have not finished a pair come last."""
    return sorted(
        engines,
        key=lambda e: (
            e["group"] or math.inf,
            (e["rating"] and -round(e["rating"]["value"], 6)) or 0,
        ),
    )


def groups(engines: list[JsonObject]) -> list[list[JsonObject]]:
    """The ranking, cut into its groups if there are several."""
    if not any(engine["group"] == 2 for engine in engines):
        return [ranked(engines)]
    return [list(group) for _, group in groupby(ranked(engines), lambda engine: engine["group"])]


def interval(estimate: JsonObject | None) -> str:
    return str(Interval(**estimate)) if estimate else ""


def _engines(engines: list[JsonObject], *, rated: bool) -> Table:
    keys = ["wins", "draws", "losses"]
    # A rating with its interval is wide, and a terminal may have only 80 columns.
    if not rated or any(engine["forfeits"] for engine in engines):
        keys.append("forfeits")
    headings = ["Games", *map(str.capitalize, keys), "Score"]
    table = _table("Engine", [*headings, "Rating"] if rated else headings)
    table.columns[-1].no_wrap = True
    for engine in engines:
        games = engine["wins"] + engine["draws"] + engine["losses"]
        cells = [str(games), *(str(engine[key]) for key in keys)]
        cells.append(f"{(engine['wins'] + engine['draws'] / 2) / games:.1%}" if games else "")
        if rated:
            cells.append(interval(engine["rating"]))
        table.add_row(Text(engine["name"]), *cells)
    return table


def _crosstable(standings: JsonObject) -> Table:
    cells = {}
    for pairing in standings["pairings"]:
        first, second = pairing["engines"]
        cells[first, second] = "{wins}-{draws}-{losses}".format_map(pairing)
        cells[second, first] = "{losses}-{draws}-{wins}".format_map(pairing)
    names = [engine["name"] for engine in ranked(standings["engines"])]
    table = _table("Wins-draws-losses", map(str, range(1, len(names) + 1)))
    for rank, name in enumerate(names, 1):
        table.add_row(Text(f"{rank} {name}"), *(cells.get((name, other), "") for other in names))
    return table


def _table(corner: str, headings: Iterable[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(corner, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    return table
