"""A match's summary as tables for a terminal. Names go in as `Text`, so they are never markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.statistics import Interval

_VERDICTS = {"H0": "H0 accepted", "H1": "H1 accepted", None: "undecided"}


def render(summary: JsonObject) -> RenderableType:
    parts: list[RenderableType] = [_standings(summary["engines"]), ""]
    if len(summary["engines"]) > 2:
        parts += [_crosstable(summary), ""]
    rows = [*head_to_head(summary), ("Endings", _endings(summary["terminations"]))]
    width = max(len(label) for label, _ in rows)
    facts = (Text.assemble((label.ljust(width), "bold"), "  ", value) for label, value in rows)
    return Group(*parts, *facts)


def head_to_head(summary: JsonObject) -> Iterator[tuple[str, str]]:
    """The statistics of a match between two engines, for the first of them."""
    pairing = summary["pairings"][0]
    if len(summary["engines"]) == 2 and pairing["elo"] is not None:
        first, second = pairing["engines"]
        yield "Elo", f"{Interval(**pairing['elo'])} for {first} against {second}"
        yield "Normalized Elo", str(Interval(**pairing["normalized_elo"]))
        yield "LOS", f"{pairing['los']:.1%}"
        yield "Pentanomial", f"{pairing['pentanomial']} (pairs worth 0, 0.5, 1, 1.5, 2)"
    if (sprt := summary["sprt"]) is not None:
        bounds = f"{sprt['model']} Elo [{sprt['elo0']:g}, {sprt['elo1']:g}]"
        llr = f"LLR {sprt['llr']:.2f} ({sprt['lower']:.2f}, {sprt['upper']:.2f})"
        yield "SPRT", f"{llr}, {bounds}: {_VERDICTS[sprt['verdict']]}"


def _standings(engines: list[JsonObject]) -> Table:
    rated = len(engines) > 2
    keys = ["wins", "draws", "losses"]
    # A rating with its ends is wide, and a terminal may have only 80 columns.
    if not rated or any(engine["forfeits"] for engine in engines):
        keys.append("forfeits")
    headings = ["Games", *map(str.capitalize, keys), "Score"]
    table = _table("Engine", [*headings, "Rating"] if rated else headings)
    table.columns[-1].no_wrap = True
    for engine in ranked(engines) if rated else engines:
        games = engine["wins"] + engine["draws"] + engine["losses"]
        cells = [str(games), *(str(engine[key]) for key in keys)]
        cells.append(f"{(engine['wins'] + engine['draws'] / 2) / games:.1%}" if games else "")
        if rated and engine["rating"]:
            cells.append(str(Interval(**engine["rating"])))
        table.add_row(Text(engine["name"]), *cells)
    return table


def _crosstable(summary: JsonObject) -> Table:
    cells = {}
    for pairing in summary["pairings"]:
        first, second = pairing["engines"]
        cells[first, second] = "{wins}-{draws}-{losses}".format_map(pairing)
        cells[second, first] = "{losses}-{draws}-{wins}".format_map(pairing)
    names = [engine["name"] for engine in ranked(summary["engines"])]
    table = _table("Wins-draws-losses", map(str, range(1, len(names) + 1)))
    for rank, name in enumerate(names, 1):
        table.add_row(Text(f"{rank} {name}"), *(cells.get((name, other), "") for other in names))
    return table


def ranked(engines: list[JsonObject]) -> list[JsonObject]:
    return sorted(engines, key=lambda e: -e["rating"]["value"] if e["rating"] else float("inf"))


def _endings(terminations: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in terminations.items()) or "none yet"


def _table(corner: str, headings: Iterable[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(corner, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    return table
