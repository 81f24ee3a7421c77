"""The sections of the page. Each is None when the match has nothing to put in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from urllib.parse import quote
from xml.etree.ElementTree import Element

from gyges_engine.tournament.config.settings import Entrant
from gyges_engine.tournament.play.tally import Standing
from gyges_engine.tournament.report import charts, game_list
from gyges_engine.tournament.report.markup import Child, table, tag
from gyges_engine.tournament.report.summary import Effort, Opening, Summary
from gyges_engine.tournament.statistics import elo_interval, los, normalized_elo_interval

_UNFOLDED_ROWS = 12
_LISTED_OPENINGS = 1000
_NOTHING = "–"
_RECORD = "W–D–L"


def ratings(summary: Summary) -> Element:
    fitted, names = summary.ratings, summary.settings.names
    scale = charts.rating_scale(fitted) if fitted else None
    rows: list[Sequence[Child]] = []
    for engine in _ranking(summary):
        standing, rating = summary.tally.engines[engine], fitted.get(names[engine])
        bar = rating and scale and charts.error_bar(rating, scale)
        figures = (str(rating or _NOTHING), _score(standing), _record(standing))
        rows.append((names[engine], *figures, tag("td", bar or None, class_="plot")))
    if scale:
        rows.append(("", "", "", "", tag("td", charts.rating_axis(scale), class_="plot")))
    anchor = summary.anchor
    origin = f"{anchor.name} at {anchor.elo:g}" if anchor else "an average of 0"
    is_open = any(None in rating for rating in fitted.values())
    return _section(
        "Ratings",
        f"Elo, fitted to all finished pairs of games, with {origin}."
        " The brackets and bars are 95% confidence intervals."
        + (" A lead with no point scored against it has no bound." if is_open else ""),
        table(("Engine", "Rating", "Score", _RECORD, ""), rows, "ratings"),
    )


def crosstable(summary: Summary) -> Element:
    ranking, names = _ranking(summary), summary.settings.names

    def cell(engine: int, opponent: int) -> Child:
        standing = summary.tally.against.get((engine, opponent))
        if standing is None or not standing.games:
            return _NOTHING
        lead = standing.wins - standing.losses
        shade = "ahead" if lead > 0 else "behind" if lead < 0 else ""
        return tag("td", _score(standing), tag("small", _record(standing)), class_=shade)

    rows = ([names[engine], *(cell(engine, other) for other in ranking)] for engine in ranking)
    return _section(
        "Crosstable",
        "The score, and the wins, draws and losses, of each row against each column.",
        table(("", *(names[engine] for engine in ranking)), rows, "cross"),
    )


def pairings(summary: Summary) -> Element | None:
    names = summary.settings.names
    rows = [
        (
            f"{names[a]} against {names[b]}",
            str(elo_interval(counts)),
            str(normalized_elo_interval(counts)),
            f"{los(counts):.1%}",
            ", ".join(map(str, counts)),
        )
        for a, b in summary.settings.pairings
        if any(counts := summary.tally.pentanomial[a, b])
    ]
    if not rows:
        return None
    return _section(
        "Pairings",
        "The lead of the engine named first, with a 95% confidence interval. LOS is the likelihood"
        " that it is the stronger. Pairs of games are counted by its points: 0, ½, 1, 1½ and 2.",
        *_folded(("Pairing", "Elo", "Normalized Elo", "LOS", "Pairs"), rows),
    )


def sprt(summary: Summary) -> Element | None:
    test = summary.settings.sprt
    if test is None:
        return None
    path = summary.sprt_path(test)
    verdict = test.verdict(summary.tally.pentanomial[0, 1])
    first, second = summary.settings.names[:2]
    return _section(
        "SPRT",
        f"H0: {first} leads {second} by {test.elo0:g} {test.model} Elo. H1: by {test.elo1:g}."
        f" Error rates: α = {test.alpha:g}, β = {test.beta:g}.",
        tag(
            "p",
            tag("strong", f"{verdict} accepted." if verdict else "No decision."),
            f" The log-likelihood ratio is {path[-1][1]:.2f} after {path[-1][0]:,} games.",
        ),
        charts.sprt_chart(path, test),
    )


def openings(summary: Summary) -> Element:
    def row(position: str, opening: Opening) -> Sequence[Child]:
        length = f"{opening.plies / opening.south.games:.1f}"
        return tag("code", position), *_results(opening.south), _score(opening.first_engine), length

    played = sorted(summary.openings.items(), key=lambda item: -item[1].south.games)
    south, first = summary.tally.south, summary.settings.names[0]
    shown = f" The {_LISTED_OPENINGS:,} most played of {len(played):,} are listed."
    return _section(
        "Results by opening",
        f"Wins, draws and losses are South's, who scored {_score(south)} in all ({_record(south)})."
        + (shown if len(played) > _LISTED_OPENINGS else ""),
        *_folded(
            ("Opening", "Games", "South", _RECORD, "", first, "Plies"),
            [row(*item) for item in played[:_LISTED_OPENINGS]],
        ),
    )


def setups(summary: Summary) -> Element | None:
    if len(summary.setups) < 2:
        return None
    ranked = sorted(summary.setups.items(), key=lambda item: -item[1].points / item[1].games)
    return _section(
        "Results by set-up",
        "How a side fared with this first row, or with its mirror image.",
        *_folded(
            ("Set-up", "Games", "Score", _RECORD, ""),
            [(tag("code", setup), *_results(standing)) for setup, standing in ranked],
        ),
    )


def lengths(summary: Summary) -> Element:
    counts, games = summary.lengths, summary.tally.games
    ordered = sorted(counts)
    so_far = accumulate(counts[plies] for plies in ordered)
    median = next(plies for plies, seen in zip(ordered, so_far, strict=True) if 2 * seen >= games)
    mean = sum(plies * count for plies, count in counts.items()) / games
    endings = [
        (termination, f"{count:,}", f"{count / games:.1%}")
        for termination, count in summary.tally.terminations.most_common()
    ]
    return _section(
        "Game lengths",
        f"Games lasted from {ordered[0]} to {ordered[-1]} plies;"
        f" the median is {median} and the mean {mean:.1f}.",
        charts.length_chart(counts),
        table(("Ended by", "Games", "Share"), endings),
    )


def forfeits(summary: Summary) -> Element | None:
    listed, names = summary.forfeits, summary.settings.names
    if not listed:
        return None
    total = sum(standing.forfeits for standing in summary.tally.engines)
    rows = [
        (str(game.number), names[game.loser], game.termination, game.reason)
        for game in listed
        if game.loser is not None
    ]
    return _section(
        "Forfeits",
        f"They count as losses. There were {total:,}"
        + (f"; these are the first {len(listed)}." if total > len(listed) else " in all."),
        *_folded(("Game", "Loser", "Fault", "Reason"), rows, "words"),
    )


def efforts(summary: Summary) -> Element:
    def row(name: str, effort: Effort) -> Sequence[Child]:
        return (
            name,
            f"{effort.moves:,}",
            f"{effort.depths / effort.searches:.1f}" if effort.searches else _NOTHING,
            f"{effort.nodes / effort.node_seconds:,.0f}" if effort.node_seconds else _NOTHING,
            f"{effort.seconds / effort.timed:.3f} s" if effort.timed else _NOTHING,
            f"{effort.longest:.3f} s" if effort.timed else _NOTHING,
        )

    names = summary.settings.names
    return _section(
        "Search",
        "Depth is the mean of what an engine reported, where it had no forced result."
        " Speed is the nodes that it reported, over the time that the runner measured.",
        table(
            ("Engine", "Moves", "Depth", "Nodes a second", "Time a move", "Longest"),
            [row(names[engine], summary.efforts[engine]) for engine in _ranking(summary)],
        ),
    )


def games(summary: Summary, appendix: str | None) -> Element:
    """`appendix` names the page beside this one that has all the games, if there is one."""
    listed, total = sorted(summary.listed, key=lambda game: game.number), summary.tally.games
    rows = [game_list.game_row(game, summary.settings) for game in listed]
    shown, folded = rows[:_UNFOLDED_ROWS], rows[_UNFOLDED_ROWS:]
    is_cut = len(listed) < total
    return _section(
        "Games",
        game_list.EXPLANATION + (f" These are {len(listed):,} of {total:,}." if is_cut else ""),
        *shown,
        tag("details", tag("summary", f"{len(folded):,} more"), *folded) if folded else None,
        tag("p", tag("a", f"All {total:,} games", href=quote(appendix))) if appendix else None,
    )


def engines(summary: Summary) -> Element:
    def row(engine: Entrant) -> Sequence[Child]:
        command = engine.command if isinstance(engine.command, str) else " ".join(engine.command)
        options = ", ".join(f"{name}={value}" for name, value in engine.options.items())
        if not command:  # A PGN file tells only the name.
            return engine.name, _NOTHING, _NOTHING, _NOTHING
        return engine.name, str(engine.limits), tag("code", command), options or _NOTHING

    entrants: list[Entrant] = []
    for source in summary.pool.sources.values():
        entrants += (engine for engine in source.settings.engines if engine not in entrants)
    described = {engine.name for engine in entrants if engine.command}
    rows = [row(engine) for engine in entrants if engine.command or engine.name not in described]
    differ = len(rows) > len(summary.settings.engines)
    return _section(
        "Engines",
        "Rows with one name are rated as one engine, though they differ." if differ else "",
        table(("Engine", "Limits", "Command", "Options"), rows, "words"),
    )


def _section(title: str, explanation: str, *content: Child) -> Element:
    note = tag("p", explanation, class_="note") if explanation else None
    return tag("section", tag("h2", title), note, *content, id=title.lower().replace(" ", "-"))


def _folded(
    headings: Sequence[str], rows: Sequence[Sequence[Child]], class_: str = ""
) -> list[Element]:
    """A table that shows its first rows, and the rest on a click."""
    hidden = len(rows) - _UNFOLDED_ROWS
    if hidden <= 0:
        return [table(headings, rows, class_)]
    whole = tag("details", tag("summary", f"All {len(rows):,} rows"), table(headings, rows, class_))
    return [tag("div", table(headings, rows[:_UNFOLDED_ROWS], class_), whole, class_="folded")]


def _ranking(summary: Summary) -> list[int]:
    """The engines by rating, and then those that have none."""
    names = summary.settings.names
    return [names.index(name) for name in dict.fromkeys([*summary.ratings, *names])]


def _results(standing: Standing) -> Sequence[Child]:
    return f"{standing.games:,}", _score(standing), _record(standing), charts.result_bar(standing)


def _score(standing: Standing) -> str:
    return f"{standing.points / standing.games:.1%}" if standing.games else _NOTHING


def _record(standing: Standing) -> str:
    return f"{standing.wins}–{standing.draws}–{standing.losses}"
