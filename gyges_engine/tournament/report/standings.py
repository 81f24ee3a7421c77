"""Where a match stands, as plain data: what `--json` prints, and what the tables show."""

from __future__ import annotations

from dataclasses import asdict

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament import statistics
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.play.tally import Tally
from gyges_engine.tournament.statistics.ratings import Anchor, rating_intervals


def ratings_of(
    settings: Settings, tally: Tally, anchor: Anchor | None = None
) -> dict[str, statistics.Interval]:
    """The engines that have a rating, the best first."""
    names, counts = settings.names, tally.pentanomial
    pairings = {(names[a], names[b]): counts[a, b] for a, b in settings.pairings}
    return rating_intervals(pairings, anchor)


def summarize(settings: Settings, tally: Tally, anchor: Anchor | None = None) -> JsonObject:
    """A statistic is None until it has a pair of games to go by."""
    names, ratings = settings.names, ratings_of(settings, tally, anchor)
    return {
        "games": tally.games,
        "engines": [
            {"name": name, **asdict(standing), "rating": _estimate(ratings.get(name))}
            for name, standing in zip(names, tally.engines, strict=True)
        ],
        "pairings": [_pairing(settings, tally, *pairing) for pairing in settings.pairings],
        "sprt": _sprt(settings.sprt, tally.pentanomial[0, 1]),
        "terminations": dict(tally.terminations.most_common()),
        "rules": settings.rules,
        "seed": settings.seed,
    }


def _pairing(settings: Settings, tally: Tally, first: int, second: int) -> JsonObject:
    standing, counts = tally.against[first, second], tally.pentanomial[first, second]
    played = any(counts)
    return {
        "engines": [settings.engines[first].name, settings.engines[second].name],
        "wins": standing.wins,
        "draws": standing.draws,
        "losses": standing.losses,
        "pentanomial": list(counts),
        "elo": _estimate(statistics.elo_interval(counts) if played else None),
        "normalized_elo": _estimate(statistics.normalized_elo_interval(counts) if played else None),
        "los": statistics.los(counts) if played else None,
    }


def _sprt(sprt: statistics.Sprt | None, counts: list[int]) -> JsonObject | None:
    if sprt is None:
        return None
    state = {"llr": sprt.llr(counts), "lower": sprt.lower, "upper": sprt.upper}
    return {**asdict(sprt), **state, "verdict": sprt.verdict(counts)}


def _estimate(estimate: statistics.Interval | None) -> JsonObject | None:
    return None if estimate is None else estimate._asdict()
