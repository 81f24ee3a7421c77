"""What `gyges match` shows on standard error while it plays."""

from collections.abc import Callable
from time import perf_counter

from rich import progress
from rich.console import Console, Group
from rich.live import Live

from gyges_engine.cli.console import note
from gyges_engine.tournament.play.runner import Match
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.standings import summarize
from gyges_engine.tournament.statistics.ratings import Anchor

# The engines need the processor more than the table does.
_REDRAW_SECONDS = 0.5
_LINE_SECONDS = 10.0
_MOST_OF_THE_TIME = 0.1
"""The share that the table may take: fitting the ratings of a large field is slow."""


def follow(match: Match, anchor: Anchor | None) -> None:
    """Play the match, with a live table on a terminal, and elsewhere a line now and then."""
    _introduce(match)
    console = Console(stderr=True)
    if not console.is_interactive:
        _play(match, lambda: note(_status_line(match)), every=_LINE_SECONDS)
        return
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        speed_estimate_period=600,
    )
    task = bar.add_task("games", total=match.settings.total_games, completed=match.tally.games)
    with Live(console=console, transient=True, refresh_per_second=1) as live:

        def redraw() -> None:
            bar.update(task, completed=match.tally.games)
            standings = summarize(match.settings, match.tally, anchor)
            table = tables.render(standings, anchored=anchor is not None)
            live.update(Group(table, "", bar), refresh=True)

        redraw()
        _play(match, redraw, every=_REDRAW_SECONDS)


def _introduce(match: Match) -> None:
    settings = match.settings
    length = f"{settings.total_games:,} games" if settings.total_games else "An SPRT"
    note(f"{length}, {settings.rules} rules, seed {settings.seed}.")
    for number, index in enumerate(settings.lineup, 1):
        engine = settings.engines[index]
        note(f"  {number}  {engine.name}: {engine.limits}")
    note(f"The games are kept in {match.folder}")
    if match.tally.games:
        note(f"Resuming after {match.tally.games:,} games.")
    if unknown := [engine.name for engine in settings.engines if engine.identity is None]:
        note(f"The log does not say which builds played the first games of {', '.join(unknown)}.")


def _play(match: Match, show: Callable[[], None], *, every: float) -> None:
    due = perf_counter() + every
    for game in match.play():
        if game.is_forfeit and game.loser is not None:
            loser = match.settings.engines[game.loser].name
            note(f"Game {game.number}: {loser} loses by {game.termination}: {game.reason}")
        if (now := perf_counter()) >= due:
            show()
            due = now + max(every, (perf_counter() - now) / _MOST_OF_THE_TIME)


def _status_line(match: Match) -> str:
    leader = match.settings.lineup[0]
    first, total = match.tally.engines[leader], match.settings.total_games
    facts = dict(tables.head_to_head(summarize(match.settings, match.tally)))
    parts = [
        f"{match.tally.games:,}" + (f" of {total:,}" if total else "") + " games",
        f"{match.settings.names[leader]} +{first.wins} ={first.draws} -{first.losses}",
        *(f"{label} {facts[label]}" for label in ("Elo", "SPRT") if label in facts),
    ]
    return "; ".join(parts)
