"""The page around the sections."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from gyges_engine import __version__
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.report import sections
from gyges_engine.tournament.report.markup import tag
from gyges_engine.tournament.report.summary import Summary

_FIELD = (sections.ratings, sections.crosstable)
_HEAD_TO_HEAD = (sections.pairings, sections.sprt)
_GAMES = (sections.openings, sections.setups, sections.lengths, sections.forfeits)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render_report(folder: Path) -> str:
    """The page for the games so far. Raises a GygesError if `folder` holds no readable match."""
    summary = Summary(Results(folder))
    title = _title(summary)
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
    if summary.tally.games:
        is_duel = len(summary.settings.engines) == 2  # Then the difference is the headline.
        strength = (*_HEAD_TO_HEAD, *_FIELD) if is_duel else (*_FIELD, *_HEAD_TO_HEAD)
        results = [section(summary) for section in (*strength, *_GAMES)]
    else:
        results = [tag("p", "No game has finished yet.")]
    header = tag("header", tag("h1", title), tag("p", _conditions(summary), class_="note"))
    body = tag("body", tag("main", header, *results, sections.engines(summary)))
    page = tostring(tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n"


def _title(summary: Summary) -> str:
    first, *others = summary.settings.names
    if len(others) == 1:
        return f"{first} against {others[0]}"
    if summary.settings.gauntlet:
        return f"{first} against {len(others)} engines"
    return f"Round robin of {1 + len(others)} engines"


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
    facts = (
        f"{played:,}{planned} games",
        f"{settings.rules} rules",
        limits.pop() if len(limits) == 1 else "limits differ",
        sources.get(settings.openings, "openings from a file"),
        f"seed {settings.seed}",
        " to ".join(dict.fromkeys(days[:1] + days[-1:])),
    )
    return " · ".join(filter(None, facts))
