"""The settings that a results folder holds, and how they may change.

The log's header keeps the first settings. If they have changed since, as when a match grows, a file
beside the log has the current ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gyges_engine.jobs import JobError, JsonObject, LogFormat, check_same_settings
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.validation import validate

LOG = LogFormat(file_name="games.jsonl", name="gyges match", version=2)
GROWN = LogFormat(file_name="games.settings.json", name="gyges match settings", version=2)
BOOK = "games.openings.txt"
"""A copy of the openings, if they came from a file."""


@dataclass(frozen=True)
class Stored:
    header: JsonObject
    first: Settings
    current: Settings

    @classmethod
    def read(cls, folder: Path) -> Stored | None:
        """None if no match has begun in `folder`."""
        header = LOG.settings(folder)
        if header is None:
            return None
        with reading(folder / LOG.file_name, "the settings"):
            first = current = _parse(header)
        if (grown := GROWN.settings(folder)) is not None:
            with reading(folder / GROWN.file_name, "the settings"):
                current = _parse(grown)
            try:
                _check_comparable(folder, first, current)
            except JobError:
                path = folder / GROWN.file_name
                raise MatchError(f"{path} belongs to another match than {LOG.file_name}") from None
        return cls(header, first, current)


@contextmanager
def reading(path: Path, part: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise MatchError(f"{path} is damaged in {part}: {error}") from error


def check_growth(folder: Path, old: Settings, new: Settings, rounds: int) -> None:
    """Refuse `new` unless it includes every game of `old`, which has begun `rounds` rounds."""
    _check_comparable(folder, old, new)
    least = max(old.games or 0, 2 * rounds)
    if new.games is not None and new.games < least:
        raise MatchError(
            f"{folder} holds a run with other settings (games was {least}, now {new.games}): "
            "a match can only grow"
        )


def _check_comparable(folder: Path, old: Settings, new: Settings) -> None:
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
    check_same_settings(folder, old.to_json(), shrunk.to_json())


def _comparable(old: Entrant, new: Entrant) -> Entrant:
    """`new` without the differences from `old` that do not matter, such as where it is kept."""
    if old.identity and old.plays_as(new):
        return replace(old, name=new.name)
    # A change of the digest alone was refused at the handshake. Any other is named by its cause.
    return replace(new, id=old.id, digest=old.digest)


def _parse(stored: JsonObject) -> Settings:
    settings = validate(Settings, stored)
    if len(set(settings.names)) < max(2, len(settings.names)):
        raise ValueError("a match has two or more engines, each with its own name")
    replaced = {i: e.replaces for i, e in enumerate(settings.engines) if e.replaces is not None}
    if not all(0 <= old < new for new, old in replaced.items()):
        raise ValueError("an engine can only replace an earlier one")
    return settings
