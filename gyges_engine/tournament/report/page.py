"""The page around the sections."""

from __future__ import annotations

from importlib.resources import files
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from gyges_engine import __version__, textfile
from gyges_engine.tournament.report import game_list, sections
from gyges_engine.tournament.report.markup import tag
from gyges_engine.tournament.report.pool import Pool
from gyges_engine.tournament.report.summary import Summary

_FIELD = (sections.ratings, sections.crosstable)
_HEAD_TO_HEAD = (sections.pairings, sections.sprt)
_GAMES = (sections.openings, sections.setups, sections.lengths, sections.forfeits, sections.efforts)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render_report(folder: Path) -> str:
    """The page for the games so far. Raises a GygesError if `folder` holds no readable match."""
    return _render(Summary(Pool([folder])), appendix=None)


def write_report(summary: Summary, page: Path) -> None:
    """If the page has no room for every game, they go into a second one beside it."""
    appendix = None
    if len(summary.listed) < summary.tally.games:
        appendix = f"{page.stem}-games{page.suffix}"
        _write_games(summary, page.with_name(appendix))
    textfile.write_text(page, _render(summary, appendix))


def _render(summary: Summary, appendix: str | None) -> str:
    if summary.tally.games:
        is_duel = len(summary.settings.engines) == 2  # Then the difference is the headline.
        strength = (*_HEAD_TO_HEAD, *_FIELD) if is_duel else (*_FIELD, *_HEAD_TO_HEAD)
        results = [section(summary) for section in (*strength, *_GAMES)]
        results += [sections.engines(summary), sections.games(summary, appendix)]
    else:
        results = [tag("p", "No game has finished yet."), sections.engines(summary)]
    return _page(_title(summary), _conditions(summary), *results)


def _write_games(summary: Summary, path: Path) -> None:
    """One game at a time, since there may be more than the memory holds."""
    frame = _page(f"{_title(summary)}: the games", game_list.EXPLANATION)
    before, end, after = frame.rpartition("</main>")
    with textfile.replacing(path) as file:
        file.write(before.encode())
        for game in islice(summary.pool.games(), summary.tally.games):
            file.write(_html(game_list.game_row(game, summary.settings)).encode())
        file.write((end + after).encode())


def _page(title: str, note: str, *content: Element | None) -> str:
    style = Element("style")
    style.text = (files(__package__) / "report.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="generator", content=f"gyges_engine {__version__}"),
        tag("title", title),
        style,
    )
    header = tag("header", tag("h1", title), tag("p", note, class_="note"))
    body = tag("body", tag("main", header, *content))
    return f"<!DOCTYPE html>\n{_html(tag('html', head, body, lang='en'))}\n"


def _html(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def _title(summary: Summary) -> str:
    first, *others = summary.settings.names
    if len(others) == 1:
        return f"{first} against {others[0]}"
    if summary.settings.gauntlet:
        return f"{first} against {len(others)} engines"
    return f"{'Round robin' if summary.pool.is_one_match else 'Pool'} of {1 + len(others)} engines"


def _conditions(summary: Summary) -> str:
    settings, played = summary.settings, summary.tally.games
    planned = "" if settings.total_games in (None, played) else f" of {settings.total_games:,}"
    limits = {str(engine.limits) for engine in settings.engines}
    sources = {
        "random": "random set-ups",
        "varied": "varied openings",
        "engines": "the engines' own set-ups",
    }
    days = sorted(summary.days)
    conditions = [
        limits.pop() if len(limits) == 1 else "limits differ",
        sources.get(settings.openings, "openings from a file"),
        f"seed {settings.seed}",
    ]
    if not summary.pool.is_one_match:
        conditions = [f"from {', '.join(map(str, summary.pool.sources))}"]
    facts = (
        f"{played:,}{planned} games",
        f"{settings.rules} rules",
        *conditions,
        " to ".join(dict.fromkeys(days[:1] + days[-1:])),
    )
    return " · ".join(filter(None, facts))
