"""The settings that a results folder holds, and how they may change.

The log's header keeps the first settings. If they have changed since, as when a match grows, a file
beside the log has the current ones.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from gyges_engine.jobs import JobError, JsonObject, LogFormat, check_same_settings
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.validation import validate

LOG = LogFormat(file_name="games.jsonl", name="gyges match", version=2)
GROWN = LogFormat(file_name="games.settings.json", name="gyges match settings", version=2)
BOOK = "games.openings.txt"
"""A copy of the openings, if they came from a file."""
TUNING_LOG = "tuning.jsonl"
"""A tuning keeps a `BOOK` too, so it cannot share a folder with a match."""

_NAMES_IN_VERSION_1 = {
    "order": "openings_order",
    "start": "openings_start",
    "plies": "openings_plies",
    "proven": "adjudicate",
}


def read_settings(folder: Path) -> list[Settings]:
    """The first settings of the match in `folder`, if any, and then the current ones, if others."""
    if (header := LOG.settings(folder)) is None:
        return []
    first = _parse(header, folder / LOG.file_name)
    if (grown := GROWN.settings(folder)) is None:
        return [first]
    current = _parse(grown, path := folder / GROWN.file_name)
    try:
        check_comparable(folder, first, current)
    except JobError:
        raise MatchError(f"{path} belongs to another match than {LOG.file_name}") from None
    return [first, current]


@contextmanager
def reading(path: Path, part: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise MatchError(f"{path} is damaged in {part}: {error}") from error


def check_comparable(folder: Path, old: Settings, new: Settings) -> None:
    """Only the length, the SPRT and added engines may differ: they change no played game."""
    is_duel = len(old.engines) == 2  # Two engines are both a gauntlet and a round robin.
    shrunk = replace(
        new,
        engines=tuple(map(_comparable, old.engines, new.engines)),
        games=old.games,
        sprt=old.sprt,
        gauntlet=old.gauntlet if is_duel else new.gauntlet,
        retired_games=old.retired_games,
    )
    check_same_settings(folder, asdict(old), asdict(shrunk))


def _comparable(old: Entrant, new: Entrant) -> Entrant:
    """`new` without the differences from `old` that do not matter, such as where it is kept."""
    if old.identity and old.plays_as(new):
        return replace(old, name=new.name)
    # The handshake has refused a rebuilt engine. Here the digest can differ only because the
    # command or an option does, and the message names that.
    return replace(new, id=old.id, digest=old.digest)


def _parse(stored: JsonObject, path: Path) -> Settings:
    with reading(path, "the settings"):
        for table in ("selection", "adjudication"):  # Version 1 kept some fields in these tables.
            for key, value in validate(JsonObject, stored.pop(table, {})).items():
                stored[_NAMES_IN_VERSION_1.get(key, key)] = value
        settings = validate(Settings, stored)
        if len(set(settings.names)) < max(2, len(settings.names)):
            raise ValueError("a match has two or more engines, each with its own name")
        if any(e.replaces not in (None, *range(index)) for index, e in enumerate(settings.engines)):
            raise ValueError("an engine can only replace an earlier one")
    return settings
