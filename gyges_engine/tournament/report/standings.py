"""Where a match stands, as plain data: what `--json` prints, and what the tables and pages show."""

from dataclasses import asdict

from gyges_engine.errors import quoted
from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.tally import Standing, Tally
from gyges_engine.tournament.statistics import estimates
from gyges_engine.tournament.statistics.ratings import Anchor, Rating, fit_ratings
from gyges_engine.tournament.statistics.sprt import Sprt


def check_anchor(settings: Settings, anchor: Anchor | None) -> None:
    if anchor and anchor.name not in settings.names:
        known = ", ".join(map(quoted, settings.names))
        raise MatchError(f"no engine is named {quoted(anchor.name)}: choose from {known}")


def summarize(settings: Settings, tally: Tally, anchor: Anchor | None = None) -> JsonObject:
    """A statistic is None until a pair of games has finished."""
    names, counts = settings.names, tally.pentanomial
    check_anchor(settings, anchor)
    ratings = fit_ratings(
        {(names[a], names[b]): counts[a, b] for a, b in settings.pairings}, anchor
    )
    return {
        "games": tally.games,
        "repeated_pairs": tally.repeated_pairs,
        "engines": [
            _engine(name, standing, ratings.get(name, Rating()))
            for name, standing in zip(names, tally.engines, strict=True)
        ],
        "pairings": [
            _pairing([names[a], names[b]], tally.against[a, b], counts[a, b])
            for a, b in settings.pairings
        ],
        "sprt": settings.sprt and _sprt(settings.sprt, counts[0, 1]),
        "terminations": dict(tally.terminations.most_common()),
        "rules": settings.rules,
        "seed": settings.seed,
    }


def _engine(name: str, standing: Standing, rating: Rating) -> JsonObject:
    return {
        "name": name,
        **asdict(standing),
        "rating": rating.elo and rating.elo._asdict(),
        "group": rating.group,
        "in_origin": rating.in_origin,
    }


def _pairing(names: list[str], standing: Standing, counts: list[int]) -> JsonObject:
    played = any(counts)
    return {
        "engines": names,
        "wins": standing.wins,
        "draws": standing.draws,
        "losses": standing.losses,
        "pentanomial": list(counts),
        "elo": estimates.elo(counts)._asdict() if played else None,
        "normalized_elo": estimates.normalized_elo(counts)._asdict() if played else None,
        "superiority": estimates.superiority(counts) if played else None,
        "los": estimates.normal_los(counts) if played else None,
    }


def _sprt(sprt: Sprt, counts: list[int]) -> JsonObject:
    state = {"llr": sprt.llr(counts), "lower": sprt.lower, "upper": sprt.upper}
    return {**asdict(sprt), **state, "verdict": sprt.verdict(counts)}
