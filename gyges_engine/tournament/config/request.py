"""A match as it is asked for: the given keys, laid over the defaults or over a stored match."""

import os
import secrets
import shlex
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import platformdirs

from gyges_engine import textfile
from gyges_engine.errors import quoted
from gyges_engine.limits import MAX_THREADS
from gyges_engine.tournament.config import keys
from gyges_engine.tournament.config.keys import Table
from gyges_engine.tournament.config.settings import (
    BUILT_IN,
    ENGINES_SET_UP,
    MAX_ENGINES,
    RANDOM,
    Budget,
    Entrant,
    Settings,
    TimeControl,
)
from gyges_engine.tournament.config.stored import BOOK, read_settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.statistics.sprt import Sprt

_DEFAULT_GAMES = 10
_DEFAULT_BUDGET = Budget(tc=TimeControl(seconds=10.0, increment=0.1))
_SEEDS = 10**9

_SELECTION = ("openings_order", "openings_start", "openings_plies")
_INHERITED = ("rules", "seed", "margin", "openings", *_SELECTION)
"""A stored match keeps these when its engines are typed again, since their defaults can change."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The settings, before the engines have been started, and what belongs to this run alone."""

    settings: Settings
    undecided: frozenset[str]
    """Those of `rules` and `margin` that are left to the engines' handshakes."""
    earlier: Settings | None
    """The match that `out` already holds."""
    book: Path | None
    out: Path
    as_new: bool = False
    """Whether an engine that has changed goes on as a new engine, or is refused."""
    anchor: str | None = None
    protocol_log: str | None = None
    concurrency: int | None = None
    scheduler: str | None = None
    startup_timeout: float = 120.0


def _stored_match(folder: Path) -> Settings | None:
    return next(reversed(read_settings(folder)), None)


def read_request(
    commands: Sequence[str],
    flags: Mapping[str, object],
    *,
    config: Path | None = None,
    names: Sequence[str] = (),
    options: Sequence[str] = (),
    assignments: Sequence[str] = (),
    stored: Callable[[Path], Settings | None] = _stored_match,
    fewest: int = 2,
) -> Request:
    """`flags` win over the `config` file. The three lists are --name, --option and --set.

    With no engine at all, what `stored` finds in the `out` folder supplies whatever is not given.
    Otherwise there must be at least `fewest` engines.
    """
    given, tables = ({}, []) if config is None else keys.read_file(config)
    typed = {key: value for key, value in flags.items() if value is not None}
    typed["options"] = keys.read_options(options)
    given = keys.overridden(given, keys.checked(typed, keys.MATCH_KEYS, "--"))
    tables[:0] = (keys.checked({"command": c}, keys.ENGINE_KEYS, "an engine's ") for c in commands)

    folder = given.pop("out", None)
    out = Path(folder) if folder else _new_folder()
    earlier = stored(out)
    if tables or not folder:
        base = _new_match(tables, given, earlier, fewest)
    elif earlier:
        base = replace(earlier, engines=tuple(earlier.engines[index] for index in earlier.lineup))
        tables = [{} for _ in base.engines]
    else:
        raise MatchError(f"{out} holds no match to go on with: name two or more engines")

    if len(names) > len(tables):
        raise MatchError(f"there are {len(names)} names for {len(tables)} engines")
    for table, name in zip(tables, names, strict=False):
        table |= keys.checked({"name": name}, keys.ENGINE_KEYS, "--")
    own = map(keys.overridden, tables, keys.read_assignments(assignments, len(tables)))
    engines = tuple(_entrant(*each, given) for each in zip(base.engines, own, strict=True))
    changes = _fields_of(Settings, given)
    changes["sprt"] = _sprt(base.sprt, given)
    settings = replace(base, engines=engines, **changes)
    _check(settings, given, earlier)
    book = Path(given["openings"]) if "openings" in given else out / BOOK
    textfile.refuse_to_overwrite(given.get("protocol_log"), book, config)
    return Request(
        settings=settings,
        undecided=frozenset(() if earlier else {"rules", "margin"} - given.keys()),
        earlier=earlier,
        book=None if settings.openings in BUILT_IN else book,
        out=out,
        **_fields_of(Request, given),
    )


def command_line(*words: str | Path) -> str:
    """The words as they must be typed in this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(map(str, words))


def _new_folder() -> Path:
    """Where a match without --out is kept."""
    chosen = os.environ.get("GYGES_MATCHES_DIR")
    matches = Path(chosen or platformdirs.user_data_path("gyges_engine", False) / "matches")
    return matches / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}"


def _new_match(
    tables: list[Table], given: Table, earlier: Settings | None, fewest: int
) -> Settings:
    """The default settings for these engines."""
    if not fewest <= len(tables) <= MAX_ENGINES:
        adds_one = earlier and len(tables) == 1
        advice = "; to add one to a match, name it after all the others" if adds_one else ""
        raise MatchError(
            f"a match takes from {fewest} to {MAX_ENGINES} engines, not {len(tables)}{advice}"
        )
    defaults = Settings(
        engines=tuple(Entrant(command=each["command"], limits=_DEFAULT_BUDGET) for each in tables),
        rules="classic",
        games=None if "sprt" in given else _DEFAULT_GAMES,
        seed=secrets.randbelow(_SEEDS),
    )
    return replace(defaults, **{key: getattr(earlier, key) for key in _INHERITED if earlier})


def _entrant(base: Entrant, own: Table, shared: Table) -> Entrant:
    """An engine's own keys win over those of the whole match, which win over `base`."""
    if own.get("command", base.command) == RANDOM:
        if unused := [key for key in own if own[key] and key not in ("command", "name")]:
            raise MatchError(f"random takes only a name, so it has no use for {unused[0]}")
        return Entrant(name=own.get("name", base.name), command=RANDOM)
    given = keys.overridden(shared, own)
    limits = _fields_of(Budget, given)
    changes = _fields_of(Entrant, own)
    changes["options"] = keys.merged_options(base.options, given["options"])
    return replace(base, **changes, limits=Budget(**limits) if limits else base.limits)


def _sprt(base: Sprt | None, given: Table) -> Sprt | None:
    details = [key for key in ("alpha", "beta", "sprt_model") if key in given]
    if "sprt" in given:
        elo0, elo1 = given["sprt"]
        base = replace(base, elo0=elo0, elo1=elo1) if base else Sprt(elo0, elo1)
    elif details and base is None:
        raise MatchError(f"--{details[0].replace('_', '-')} has no use without --sprt")
    return base and replace(base, **{key.removeprefix("sprt_"): given[key] for key in details})


def _check(settings: Settings, given: Table, earlier: Settings | None) -> None:
    """Refuse keys that are valid alone and do not fit together."""
    names = [name for name in settings.names if name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise MatchError(f"two engines are named {quoted(twice)}")
    if settings.sprt and len(settings.engines) > 2:
        raise MatchError(f"an SPRT compares two engines, not {len(settings.engines)}")
    if "scheduler" not in given and given.get("concurrency", 1) > MAX_THREADS:
        raise MatchError(f"one machine plays at most {MAX_THREADS} games at once")
    if given.get("as_new") and earlier is None:
        raise MatchError("--as-new has no use without a match to go on with, in --out DIR")
    source = settings.openings
    for key in _SELECTION:
        applies = source != ENGINES_SET_UP if key == "openings_start" else source not in BUILT_IN
        if key in given and given[key] != getattr(Settings, key) and not applies:
            raise MatchError(f"--{key.replace('_', '-')} has no use with --openings {source}")


def _fields_of(model: Any, given: Table) -> Table:
    """The keys that are named as fields of this dataclass."""
    return {each.name: given[each.name] for each in fields(model) if each.name in given}
