"""Turning a request into settings, checked before any game against what the engines support."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from gyges_engine.game import Position, Rules
from gyges_engine.game.board import PIECES_OF_A_SIZE, SIZES
from gyges_engine.tournament.config import Request
from gyges_engine.tournament.config.openings import RANDOM_SETUPS, Openings
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.config.stored import BOOK
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Profile

# An engine that is given a time for the move keeps no reserve, and Helios overshoots by tenths.
_MARGIN_FOR_A_MOVE = 0.5


def resolve_settings(
    request: Request, profiles: Sequence[Profile], seed: int, earlier: Settings | None = None
) -> tuple[Settings, Openings]:
    """Defaults that depend on the field stay as they were in `earlier`, though an engine joins."""
    engines = _named(request.engines, profiles)
    profiles = [replace(p, name=engine.name) for p, engine in zip(profiles, engines, strict=True)]
    rules = _choose_rules(request.rules or (earlier.rules if earlier else None), profiles)
    source = Path(request.openings)
    if earlier and source.name == BOOK and not source.exists():
        openings = Openings(earlier.openings)
    else:
        openings = Openings.load(request.openings, rules, seed, request.selection)
    helios = next((profile.name for profile in profiles if profile.is_helios), None)
    if helios and request.openings != RANDOM_SETUPS:
        _check_for_helios(helios, openings)
    a_move = helios or any(engine.limits.movetime for engine in engines)
    usual_margin = _MARGIN_FOR_A_MOVE if a_move else Settings.margin
    if earlier:
        usual_margin = earlier.margin
    settings = Settings(
        engines=engines,
        rules=rules.name,
        games=request.games,
        seed=seed,
        gauntlet=request.gauntlet,
        openings=openings.description,
        selection=request.selection,
        adjudication=request.adjudication,
        max_plies=request.max_plies,
        margin=usual_margin if request.margin is None else request.margin,
        timeout=request.timeout,
        sprt=request.sprt,
    )
    return settings, openings


def _named(entrants: Sequence[Entrant], profiles: Sequence[Profile]) -> tuple[Entrant, ...]:
    """Engines without a name get their own, numbered if it is taken."""
    taken = {entrant.name for entrant in entrants}
    named = []
    for entrant, profile in zip(entrants, profiles, strict=True):
        candidates = (f"{profile.name} ({n})" if n > 1 else profile.name for n in count(1))
        name = entrant.name or next(name for name in candidates if name not in taken)
        taken.add(name)
        named.append(replace(entrant, name=name))
    return tuple(named)


def _choose_rules(asked: str | None, profiles: Sequence[Profile]) -> Rules:
    """Those asked for, or else the first that everyone plays: with Helios, that is `helios`."""
    known = {profile.name: profile.rules for profile in profiles if profile.rules is not None}
    candidates = (Rules.parse(asked),) if asked else Rules.ALL
    for rules in candidates:
        if all(rules in played for played in known.values()):
            return rules
    obstacles = "; ".join(
        f"{name} plays {' or '.join(map(str, played)) or 'none that we know'}"
        for name, played in known.items()
        if not set(candidates) <= set(played)
    )
    problem = f"not every engine plays {asked} rules" if asked else "the engines share no rules"
    raise MatchError(f"{problem}: {obstacles}")


def _check_for_helios(name: str, openings: Openings) -> None:
    for position in map(Position.parse, openings.positions):
        if position.in_setup:
            raise MatchError(f"{name} cannot set up: its dialect has no set-up phase")
        if sum(map(bool, position.cells)) < PIECES_OF_A_SIZE * len(SIZES):
            raise MatchError(f"{name} needs all twelve pieces, and an opening is {position}")
