"""From flags and a TOML file to a checked request. Both use the same keys, and flags win."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gyges_engine import textfile
from gyges_engine.errors import FileError, quoted
from gyges_engine.limits import MAX_THREADS
from gyges_engine.tournament.config.openings import BUILT_IN, ENGINES_SET_UP, RANDOM_SETUPS
from gyges_engine.tournament.config.schema import BudgetKeys, EngineKeys, MatchKeys
from gyges_engine.tournament.config.settings import (
    RANDOM,
    SELF,
    Adjudication,
    Budget,
    Entrant,
    Selection,
    Settings,
    TimeControl,
)
from gyges_engine.tournament.config.stored import BOOK, Stored
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.statistics import Sprt
from gyges_engine.validation import InvalidField, validate

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Table = dict[str, Any]

MAX_ENGINES = 256
_DEFAULT_GAMES = 10
_DEFAULT_BUDGET = Budget(tc=TimeControl(seconds=10.0, increment=0.1))

_LIMIT_KEYS = tuple(BudgetKeys.model_fields)
_SPELLINGS = {"option": "options", "engine": "engines", "cmd": "command", "dir": "folder"}
_ASSIGNMENT = re.compile(r"([0-9]{1,9})\.(?:options?\.([^=]+)|([^=]+))=(.*)", re.S | re.I)


@dataclass(frozen=True, kw_only=True)
class Request:
    """A match as it was asked for. Handshakes and the results folder fill in what is left open."""

    engines: tuple[Entrant, ...]
    """An empty name is left to the handshake."""
    games: int | None
    sprt: Sprt | None = None
    rules: str | None = None
    seed: int | None = None
    gauntlet: bool = False
    openings: str = RANDOM_SETUPS
    selection: Selection = Settings.selection
    adjudication: Adjudication = Settings.adjudication
    max_plies: int = Settings.max_plies
    margin: float | None = None
    timeout: float = Settings.timeout
    # The rest may differ when a match is resumed.
    out: str | None = None
    protocol_log: str | None = None
    concurrency: int | None = None
    scheduler: str | None = None
    startup_timeout: float = 120.0


def read_request(
    commands: Sequence[str],
    flags: Mapping[str, object],
    *,
    config: Path | None = None,
    names: Sequence[str] = (),
    options: Sequence[str] = (),
    assignments: Sequence[str] = (),
) -> Request:
    """`flags` holds None for those not given. The last three are --name, --option and --set.

    With no engine at all, the match in the `out` folder supplies whatever is not given.
    """
    match, engines = ({}, []) if config is None else _read_file(config)
    given = {key: value for key, value in flags.items() if value is not None}
    given["options"] = dict(map(_split_option, options))
    _override(match, _checked(given, MatchKeys, "--"))
    typed = [_checked({"command": line}, EngineKeys, "an engine's ") for line in commands]
    engines = typed + engines
    if not engines and "out" in match:
        match, engines = _resumed(match)
    if not 2 <= len(engines) <= MAX_ENGINES:
        adds_one = len(engines) == 1 and "out" in match
        advice = "; to add one to a match, name it after all the others" if adds_one else ""
        raise MatchError(
            f"a match takes from 2 to {MAX_ENGINES} engines, not {len(engines)}{advice}"
        )
    if len(names) > len(engines):
        raise MatchError(f"there are {len(names)} names for {len(engines)} engines")
    for engine, name in zip(engines, names, strict=False):
        engine |= _checked({"name": name}, EngineKeys, "--")
    for index, changes in _read_assignments(assignments, len(engines)).items():
        _override(engines[index], changes)
    return _request(match, engines)


def _resumed(given: Table) -> tuple[Table, list[Table]]:
    """The stored match as if it were typed again, with the changes that are given."""
    folder = Path(given["out"]).expanduser()
    stored = Stored.read(folder)
    if stored is None:
        raise MatchError(f"{folder} holds no match to go on with: name two or more engines")
    settings = stored.current
    plain = ("rules", "games", "seed", "gauntlet", "max_plies", "margin", "timeout")
    match = {key: getattr(settings, key) for key in plain}
    match["openings"] = settings.openings if settings.openings in BUILT_IN else str(folder / BOOK)
    match |= {f"openings_{key}": value for key, value in vars(settings.selection).items()}
    rules = settings.adjudication
    match |= {"adjudicate": rules.proven, "resign": rules.resign, "draw": rules.draw}
    if test := settings.sprt:
        match |= {"sprt": (test.elo0, test.elo1), "sprt_model": test.model}
        match |= {"alpha": test.alpha, "beta": test.beta}
    shared = {key: given[key] for key in (*_LIMIT_KEYS, "options") if key in given}
    engines = []
    for entrant in settings.engines:
        engine = {**vars(entrant), **vars(entrant.limits)}
        del engine["limits"]
        if entrant.command != RANDOM:
            _override(engine, shared)
        engines.append(engine)
    return match | given, engines


def _read_file(path: Path) -> tuple[Table, list[Table]]:
    try:
        written = tomllib.loads(textfile.read_text(path))
    except (ValueError, RecursionError) as error:
        if isinstance(error, FileError):
            raise
        escape = re.search("Unescaped|hex value|scalar value", str(error))
        hint = "; a Windows path needs 'single quotes'" if escape else ""
        raise FileError(f"{path} is not valid TOML: {error}{hint}") from None
    listed = [written.pop(key) for key in list(written) if _canonical(key) == "engines"]
    if not all(isinstance(tables, list) for tables in listed):
        raise FileError(f"{path}: begin each engine with [[engine]]")
    match = _checked(written, MatchKeys, f"{path}: ")
    for key in ("out", "protocol_log", "openings"):
        if key in match and (key != "openings" or match[key] not in BUILT_IN):
            match[key] = _beside(path, match[key])
    tables = (table for tables in listed for table in tables)
    return match, [_read_engine(table, path, number) for number, table in enumerate(tables, 1)]


def _read_engine(written: object, path: Path, number: int) -> Table:
    table = written if isinstance(written, dict) else {"command": written}
    engine = _checked(table, EngineKeys, f"{path}, engine {number}: ")
    if "command" not in engine:
        raise FileError(f"{path}, engine {number}: there is no command")
    if "folder" in engine or engine["command"] not in (SELF, RANDOM):
        engine["folder"] = _beside(path, engine.get("folder", os.curdir))
    return engine


def _beside(config: Path, path: str) -> str:
    """A path in a file means the same from whichever folder the match is run."""
    return str(config.absolute().parent.resolve() / os.path.expanduser(path))  # noqa: PTH111


def _read_assignments(assignments: Sequence[str], engines: int) -> dict[int, Table]:
    changes: dict[int, Table] = {}
    for assignment in assignments:
        match = _ASSIGNMENT.fullmatch(assignment)
        if match is None:
            raise MatchError(
                f"--set takes N.KEY=VALUE, such as 2.movetime=0.5 or 1.option.Hash=64, "
                f"not {quoted(assignment)}"
            )
        number, option, key, value = int(match[1]), match[2], match[3], match[4]
        if not 1 <= number <= engines:
            raise MatchError(f"--set {quoted(assignment)}: the engines are 1 to {engines}")
        table = {"options": {option: value}} if option else {key: value}
        _merge(changes.setdefault(number - 1, {}), _checked(table, EngineKeys, f"--set {number}."))
    return changes


def _split_option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise MatchError(f"--option takes NAME=VALUE, such as Hash=64, not {quoted(text)}")
    return name, value


def _canonical(key: str) -> str:
    key = key.strip().lower().replace("-", "_")
    return _SPELLINGS.get(key, key)


def _checked(table: Mapping[str, object], schema: type[BudgetKeys], where: str) -> Table:
    """The keys that are given, in their one spelling, with their checked values."""
    given = {}
    for written, value in table.items():
        key = _canonical(written)
        if key not in schema.model_fields:
            raise MatchError(f"{where}{written} is unknown: {_advice(key, schema.model_fields)}")
        if key in given:
            raise MatchError(f"{where}{key.replace('_', '-')} is given twice")
        given[key] = value
    try:
        checked = validate(schema, given)
    except InvalidField as error:
        raise MatchError(f"{where}{error.name.replace('_', '-')} {error.problem}") from None
    return {key: getattr(checked, key) for key in given}


def _advice(key: str, keys: Mapping[str, object]) -> str:
    if key in MatchKeys.model_fields:
        return "it is a setting of the whole match, and in a file goes above the first [[engine]]"
    close = get_close_matches(key, keys, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
    return advice.replace("_", "-")


def _merge(table: Table, changes: Table) -> None:
    """Options are replaced one by one, by their names in any letter case."""
    changed = {name.casefold() for name in changes.get("options", {})}
    kept = {k: v for k, v in table.get("options", {}).items() if k.casefold() not in changed}
    table |= changes | {"options": kept | changes.get("options", {})}


def _override(table: Table, changes: Table) -> None:
    """Limits are replaced as a whole: who asks for a time a move does not want a clock too."""
    if changes.keys() & _LIMIT_KEYS:
        for key in _LIMIT_KEYS:
            table.pop(key, None)
    _merge(table, changes)


def _request(match: Table, engines: list[Table]) -> Request:
    shared = {key: match.pop(key) for key in (*_LIMIT_KEYS, "options") if key in match}
    entrants = tuple(_entrant(engine, shared) for engine in engines)
    names = [entrant.name for entrant in entrants if entrant.name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise MatchError(f"two engines are named {quoted(twice)}")
    sprt = _sprt(match)
    if sprt and len(entrants) > 2:
        raise MatchError(f"an SPRT compares two engines, not {len(entrants)}")
    if "scheduler" not in match and match.get("concurrency", 1) > MAX_THREADS:
        raise MatchError(f"one machine plays at most {MAX_THREADS} games at once")
    games = match.pop("games", None if sprt else _DEFAULT_GAMES)
    adjudication = Adjudication(
        proven=match.pop("adjudicate", False),
        resign=match.pop("resign", None),
        draw=match.pop("draw", None),
    )
    selection = _selection(match)
    return Request(
        engines=entrants,
        games=games,
        sprt=sprt,
        selection=selection,
        adjudication=adjudication,
        **match,
    )


def _selection(match: Table) -> Selection:
    source = match.get("openings", RANDOM_SETUPS)
    given = {key: match.pop(f"openings_{key}", usual) for key, usual in vars(Selection()).items()}
    for key, value in given.items():
        applies = source != ENGINES_SET_UP if key == "start" else source not in BUILT_IN
        if value != getattr(Selection, key) and not applies:
            raise MatchError(f"--openings-{key} has no use with --openings {source}")
    return Selection(**given)


def _entrant(engine: Table, shared: Table) -> Entrant:
    if engine["command"] == RANDOM:
        if unused := [key for key in engine if engine[key] and key not in ("command", "name")]:
            raise MatchError(f"random takes only a name, so it has no use for {unused[0]}")
        return Entrant(name=engine.get("name", ""), command=RANDOM)
    table: Table = {"name": "", **shared}
    _override(table, engine)
    limits = {key: table.pop(key) for key in _LIMIT_KEYS if key in table}
    return Entrant(**table, limits=Budget(**limits) if limits else _DEFAULT_BUDGET)


def _sprt(match: Table) -> Sprt | None:
    keys = [key for key in ("alpha", "beta", "sprt_model") if key in match]
    details = {key.removeprefix("sprt_"): match.pop(key) for key in keys}
    if "sprt" in match:
        elo0, elo1 = match.pop("sprt")
        return Sprt(elo0=elo0, elo1=elo1, **details)
    if keys:
        raise MatchError(f"--{keys[0].replace('_', '-')} has no use without --sprt")
    return None
