"""Reading the keys that flags and TOML files share. Each value is checked as it is read."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from gyges_engine import textfile
from gyges_engine.errors import FileError, quoted
from gyges_engine.tournament.config import values
from gyges_engine.tournament.config.settings import BUILT_IN, RANDOM, SELF, Budget, Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.validation import InvalidField, between, expecting, one_of, validate

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Table = dict[str, Any]
"""The keys that were given, with their checked values."""


def _fields(model: type, without: Sequence[str] = ()) -> Table:
    annotations = get_type_hints(model, include_extras=True)
    return {name: kind for name, kind in annotations.items() if name not in without}


LIMITS = _fields(Budget)
_SHARED = {**LIMITS, "options": values.Options}
ENGINE_KEYS = {"command": values.Command, "name": values.Text, "folder": values.Text, **_SHARED}
MATCH_KEYS = {
    **_SHARED,
    **_fields(Settings, without=("engines", "sprt", "retired_games")),
    "sprt": Annotated[
        tuple[values.Number, values.Number], expecting("two Elo values, such as [0, 5]")
    ],
    "alpha": values.ErrorRate,
    "beta": values.ErrorRate,
    "sprt_model": Annotated[values.Word, one_of("normalized", "logistic")],
    "out": values.FileName,
    "anchor": values.Text,
    "as_new": values.Switch,
    "protocol_log": values.FileName,
    "concurrency": Annotated[values.Whole, between(1, 100_000, values.WHOLE)],
    "scheduler": values.Text,
    "startup_timeout": values.Seconds,
}

_SPELLINGS = {"option": "options", "engine": "engines", "cmd": "command", "dir": "folder"}
_ASSIGNMENT = re.compile(r"([0-9]{1,9})\.(?:options?\.([^=]+)|([^=]+))=(.*)", re.S | re.I)


def checked(table: Mapping[str, object], keys: Table, where: str) -> Table:
    """`table` in the keys' one spelling. Messages put `where` before the name of a key."""
    given = {}
    for written, value in table.items():
        key = _canonical(written)
        if key not in keys:
            raise MatchError(f"{where}{written} is unknown: {_advice(key, keys)}")
        if key in given:
            raise MatchError(f"{where}{key.replace('_', '-')} is given twice")
        try:
            given[key] = validate(keys[key], value)
        except InvalidField as error:
            raise MatchError(f"{where}{key.replace('_', '-')} {error.problem}") from None
    return given


def overridden(table: Table, changes: Table) -> Table:
    """Options are replaced one by one, and limits as a whole: a time a move replaces a clock."""
    dropped = LIMITS if changes.keys() & LIMITS else ()
    kept = {key: value for key, value in table.items() if key not in dropped}
    options = merged_options(table.get("options", {}), changes.get("options", {}))
    return kept | changes | {"options": options}


def merged_options(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """The names of options are the same in any letter case."""
    changed = {name.casefold() for name in new}
    return {name: value for name, value in old.items() if name.casefold() not in changed} | new


def read_file(path: Path) -> tuple[Table, list[Table]]:
    """The keys of the match in a TOML file, and those of each engine."""
    text = textfile.read_text(path)
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        escape = re.search("Unescaped|hex value|scalar value", str(error))
        hint = "; a Windows path needs 'single quotes'" if escape else ""
        raise FileError(f"{path} is not valid TOML: {error}{hint}") from None
    listed = [written.pop(key) for key in list(written) if _canonical(key) == "engines"]
    if not all(isinstance(tables, list) for tables in listed):
        raise FileError(f"{path}: begin each engine with [[engine]]")
    match = checked(written, MATCH_KEYS, f"{path}: ")
    for key in ("out", "protocol_log", "openings"):
        if key in match and (key != "openings" or match[key] not in BUILT_IN):
            match[key] = _beside(path, match[key])
    tables = (table for tables in listed for table in tables)
    return match, [_read_engine(table, path, number) for number, table in enumerate(tables, 1)]


def read_options(options: Sequence[str]) -> dict[str, str]:
    """The values of --option."""
    table = {}
    for text in options:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise MatchError(f"--option takes NAME=VALUE, such as Hash=64, not {quoted(text)}")
        table[name] = value
    return table


def read_assignments(assignments: Sequence[str], engines: int) -> list[Table]:
    """The keys that --set gives to each engine."""
    changes: list[Table] = [{"options": {}} for _ in range(engines)]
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
        written = {"options": {option: value}} if option else {key: value}
        table, given = changes[number - 1], checked(written, ENGINE_KEYS, f"--set {number}.")
        table |= given | {"options": merged_options(table["options"], given.get("options", {}))}
    return changes


def _read_engine(written: object, path: Path, number: int) -> Table:
    table = written if isinstance(written, dict) else {"command": written}
    engine = checked(table, ENGINE_KEYS, f"{path}, engine {number}: ")
    if "command" not in engine:
        raise FileError(f"{path}, engine {number}: there is no command")
    if "folder" in engine or engine["command"] not in (SELF, RANDOM):
        engine["folder"] = _beside(path, engine.get("folder", os.curdir))
    return engine


def _beside(config: Path, path: str) -> str:
    """A path in a file means the same from whichever folder the match is run."""
    return str(config.absolute().parent.resolve() / os.path.expanduser(path))  # noqa: PTH111


def _canonical(key: str) -> str:
    key = key.strip().lower().replace("-", "_")
    return _SPELLINGS.get(key, key)


def _advice(key: str, keys: Table) -> str:
    if key in MATCH_KEYS:
        return "it is a setting of the whole match, and in a file goes above the first [[engine]]"
    close = get_close_matches(key, keys, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
    return advice.replace("_", "-")
