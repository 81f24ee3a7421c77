"""The report as an HTML page, which has no script and loads nothing."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gyges_engine import __version__, charts, textfile
from gyges_engine.game import Side
from gyges_engine.jobs import JsonObject
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.pgn_file import ply_comment
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.summary import Summary
from gyges_engine.tournament.statistics.sprt import Sprt

_MOST_COLUMNS = 60


def appendix_of(page: Path) -> Path:
    """The second page, which has all the games if the first has no room for them."""
    return page.with_stem(f"{page.stem}-games")


def write_report(summary: Summary, page: Path) -> None:
    facts = {"summary": summary, "settings": summary.settings, "tally": summary.tally}
    appendix = None
    if len(summary.listed) < summary.tally.games:
        appendix = appendix_of(page)
        games = islice(summary.pool.games(), summary.tally.games)
        _write("games.html", appendix, games=games, **facts)
    _write("report.html", page, appendix=appendix, **facts)


def _write(template: str, path: Path, **facts: object) -> None:
    """The page is streamed, since there may be more games than the memory holds."""
    with textfile.replacing(path) as file:
        _TEMPLATES.get_template(template).stream(facts).dump(file, encoding="utf-8")


def _legible(value: object) -> object:
    """Spell out control characters and lone surrogates, which a page would hide or cannot hold."""
    if isinstance(value, Markup) or not isinstance(value, str) or value.isprintable():
        return value
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in value)


def _movetext(game: FinishedGame) -> Iterator[str]:
    first = Side.NORTH if game.opening.endswith(" n") else Side.SOUTH
    for count, ply in enumerate(game.plies, 1):
        yield f"{move_number(first, count)} {ply.move} {{{ply_comment(ply)}}}".removesuffix(" {}")
    yield game.result


def _rating_range(engines: Sequence[JsonObject]) -> tuple[float, float]:
    """A range that holds every rating and every end, with a little room on each side."""
    ratings = [engine["rating"] for engine in engines if engine["rating"]]
    marks = [r[key] for r in ratings for key in ("low", "value", "high") if r[key] is not None]
    low, high = min(marks, default=0), max(marks, default=0)
    return low - (high - low) / 12 - 1, high + (high - low) / 12 + 1


def _sprt_chart(path: Sequence[tuple[int, float]], sprt: Sprt) -> Markup:
    games = max(path[-1][0], 8)
    lines = {
        "Log-likelihood ratio": path,
        f"H1 accepted at {sprt.upper:.2f}": [(0, sprt.upper), (games, sprt.upper)],
        f"H0 accepted at {sprt.lower:.2f}": [(0, sprt.lower), (games, sprt.lower)],
    }
    return Markup(charts.svg(charts.lines(lines, "Games", "LLR")))


def _length_chart(lengths: Mapping[int, int]) -> Markup:
    """A column holds one length, or an even number of them, since South wins on odd plies."""
    longest = max(*lengths, 10)
    span = 1 if longest < _MOST_COLUMNS else 2 * math.ceil((longest + 1) / _MOST_COLUMNS / 2)
    columns = Counter(dict.fromkeys(range(0, longest + 1, span), 0))
    for plies, games in lengths.items():
        columns[plies - plies % span] += games
    return Markup(charts.svg(charts.histogram(columns, "Plies", "Games")))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_legible,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    fmt=format, thousands="{:,}".format, interval=tables.interval, movetext=_movetext
)
_TEMPLATES.globals.update(
    version=__version__,
    tables=tables,
    rating_range=_rating_range,
    sprt_chart=_sprt_chart,
    length_chart=_length_chart,
)
