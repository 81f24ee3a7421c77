"""Completing the settings from the engines' handshakes, and checking them before any game."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import count

from gyges_engine.errors import quoted
from gyges_engine.game import Position, Rules
from gyges_engine.game.board import PIECES_OF_A_SIZE, SIZES
from gyges_engine.tournament.config.openings import Openings
from gyges_engine.tournament.config.request import Request
from gyges_engine.tournament.config.settings import RANDOM, RANDOM_SETUPS, SELF, Entrant, Settings
from gyges_engine.tournament.config.stored import BOOK
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Profile
from gyges_engine.tournament.play.digest import digest_of

# An engine that is given a time for the move keeps no reserve, and Helios overshoots by tenths.
_MARGIN_FOR_A_MOVE = 0.5
_GO_ON = "Put the old one back, or add --as-new to go on with this one as a new engine"


def resolve_settings(request: Request, profiles: Sequence[Profile]) -> tuple[Settings, Openings]:
    """`profiles` are the handshakes of the request's engines, in their order."""
    settings = resolve_engines(request, profiles)
    if request.earlier and request.book == request.out / BOOK and not request.book.exists():
        openings = Openings(request.earlier.openings)
    else:
        openings = Openings.load(settings, request.book)
    helios = next(
        (name for name, each in _playing(settings, profiles).items() if each.is_helios), ""
    )
    if helios and settings.openings != RANDOM_SETUPS:
        _check_for_helios(helios, openings)
    return replace(settings, openings=openings.description), openings


def resolve_engines(request: Request, profiles: Sequence[Profile]) -> Settings:
    """The settings with the engines' names and identities, and the rules and margin that suit."""
    settings = request.settings
    engines = list(map(_identified, settings.engines, profiles))
    if request.earlier:
        engines = _continued(request.earlier, engines, request)
    settings = replace(settings, engines=_named(engines))
    overshoots = any(p.is_helios for p in profiles) or any(e.limits.movetime for e in engines)
    if "margin" in request.undecided and overshoots:
        settings = replace(settings, margin=_MARGIN_FOR_A_MOVE)
    asked = None if "rules" in request.undecided else settings.rules
    return replace(settings, rules=_choose_rules(asked, _playing(settings, profiles)).name)


def _playing(settings: Settings, profiles: Sequence[Profile]) -> dict[str, Profile]:
    """The profiles by the engines' names."""
    return dict(zip((settings.names[index] for index in settings.lineup), profiles, strict=True))


def _identified(entrant: Entrant, profile: Profile) -> Entrant:
    identity = digest_of([profile.id, profile.digest, asdict(entrant.limits)])
    return replace(entrant, id=profile.id, digest=profile.digest, identity=identity, replaces=None)


def _continued(earlier: Settings, asked: list[Entrant], request: Request) -> list[Entrant]:
    """All the engines of a stored match, with `asked` in the places of those that still play."""
    if len(asked) < len(earlier.lineup):
        raise MatchError(
            f"{request.out} holds a run with other settings (the number of engines was "
            f"{len(earlier.lineup)}, now {len(asked)}): a match can only grow"
        )
    engines = list(earlier.engines)
    for index, new in zip(earlier.lineup, asked, strict=False):
        old = engines[index]
        if new.name in (old.name, engines[earlier.first_build(index)].name):
            new = replace(new, name="")
        if request.as_new and not old.plays_as(new) and new.command != RANDOM:
            engines.append(replace(new, replaces=index))
        elif old.digest and not old.plays_as(new) and _setup(old) == _setup(new):
            raise MatchError(
                f"{old.name} is not the engine that played the games in {request.out}: it was "
                f"{old.id} with digest {old.digest}, and is {new.id} with digest {new.digest}. "
                + ("Test it in a new folder" if request.settings.sprt else _GO_ON)
            )
        else:
            engines[index] = replace(
                new, name=new.name or old.name, identity=old.identity, replaces=old.replaces
            )
    if request.settings.sprt and len(engines) > 2:
        raise MatchError("an SPRT cannot go on with a new engine: test it in a new folder")
    return engines + asked[len(earlier.lineup) :]


def _setup(entrant: Entrant) -> tuple[object, ...]:
    return entrant.command, entrant.folder, entrant.options, entrant.limits


def _named(entrants: Sequence[Entrant]) -> tuple[Entrant, ...]:
    """An engine without a name gets that of its old build or its `id`, numbered if it is taken."""
    taken = {entrant.name for entrant in entrants}
    named: list[Entrant] = []
    for entrant in entrants:
        stem = SELF if entrant.command == SELF else str(entrant.id)
        if entrant.replaces is not None:
            stem = re.sub(r" \([0-9]+\)$", "", named[entrant.replaces].name)
        candidates = (f"{stem} ({n})" if n > 1 else stem for n in count(1))
        name = entrant.name or next(name for name in candidates if name not in taken)
        if any(name == other.name for other in named):
            raise MatchError(f"two engines are named {quoted(name)}")
        taken.add(name)
        named.append(replace(entrant, name=name))
    return tuple(named)


def _choose_rules(asked: str | None, profiles: Mapping[str, Profile]) -> Rules:
    """The rules asked for, or else the first that every engine plays."""
    known = {name: profile.rules for name, profile in profiles.items() if profile.rules is not None}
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
