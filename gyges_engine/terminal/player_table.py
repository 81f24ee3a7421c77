"""A player's summary as tables."""

from gyges_engine.analysis import Difficulty, Judgement
from gyges_engine.analysis.player import PlayerSummary, Results
from gyges_engine.terminal.screen import say

_RESULTS = "{:<20} {:>5} {:>5} {:>5} {:>5} {:>10} {:>5}"
_HEADINGS = ("games", "won", "drawn", "lost", "unfinished", "score")
_ERRORS = "{:<20} {:>5} {:>17}"


def show_summary(summary: PlayerSummary) -> None:
    say(summary.name, "bold")
    say()
    say(_RESULTS.format("", *_HEADINGS), "dim")
    for side, results in summary.by_side.items():
        say(_row(f"as {side}", results))
    say(_row("in all", summary.total))
    kinds = {str(kind): summary.errors[kind] for kind in Judgement if kind.is_error}
    tiers = {str(tier): summary.difficulties[tier] for tier in Difficulty}
    for heading, counts in (f"of {summary.moves:,} moves", kinds), ("errors, to see", tiers):
        say()
        say(_ERRORS.format(heading, "count", "in a hundred"), "dim")
        for label, count in counts.items():
            say(_ERRORS.format(label, count, f"{100 * count / (summary.moves or 1):.1f}"))
    if setups := summary.setups():
        say()
        say(_RESULTS.format("set-up", *_HEADINGS), "dim")
        for side, setup, results in setups:
            say(_row(f"{side} {setup}", results))


def _row(label: str, results: Results) -> str:
    counts = results.games, results.wins, results.draws, results.losses, results.unfinished
    score = "" if results.score is None else f"{results.score:.0%}"
    return _RESULTS.format(label, *counts, score).rstrip()
