"""A training's folder: its log, and where a run begins."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from gyges_engine.errors import GygesError
from gyges_engine.jobs import JobError, Journal, JsonObject, LogFormat, check_same_settings
from gyges_engine.network import Weights
from gyges_engine.training.progress import FIGURES
from gyges_engine.training.settings import Settings, Step

LOG = LogFormat("training.jsonl", "gyges-training", 2)
NETWORK = "latest.net"

_OLD_LOG = LogFormat(LOG.file_name, LOG.name, 1)
_OLD_SETTINGS = ("width", "samples", "window", "seed")
_CONTINUED = "continued"


class Origin(NamedTuple):
    folder: Path
    """Where the run writes."""
    weights: Weights
    """Without heads, if it begins from random weights."""
    generations: int
    """Those that an older trainer has made."""


def find_origin(
    folder: Path, start: Path | None, settings: Settings, steps: Sequence[Step]
) -> Origin:
    """A folder of version 1 is only read: the run goes on from its network, in a folder inside."""
    done = 0
    if (stored := _old_settings(folder)) is not None:
        Journal.check_free(folder)
        asked = {name: getattr(settings, name) for name in _OLD_SETTINGS}
        check_same_settings(folder, {name: stored.get(name) for name in asked}, asked)
        records = list(_OLD_LOG.records(folder))
        _check_steps(records, steps, 0, folder)
        if done := len(records):
            start = folder / NETWORK
        folder /= _CONTINUED
    if start is None:
        if not settings.heads.has_value:
            raise GygesError("--heads policy learns from a value head: name one with --start")
        if settings.fixed_player:
            raise GygesError("--fixed-player needs a network to play: name one with --start")
        return Origin(folder, Weights(), done)
    weights = Weights.load(start)
    if settings.heads.has_value and (units := weights.value.width) > settings.width:
        raise GygesError(f"{start} has {units} units, which --width must reach")
    return Origin(folder, weights, done)


def open_journal(origin: Origin, settings: Settings) -> Journal:
    start = b"".join((*origin.weights.value, *origin.weights.policy))
    stored = {**asdict(settings), "start": zlib.crc32(start) if start else None}
    return Journal(origin.folder, LOG, stored)


def read_log(journal: Journal, origin: Origin, steps: Sequence[Step]) -> list[JsonObject]:
    """Refuses a log that these steps cannot go on from."""
    log = list(journal.records())
    for number, record in enumerate(log, 1):
        if not _is_whole(record, log[0]):
            raise JobError(f"{origin.folder / LOG.file_name}, record {number}: it is damaged")
    _check_steps(log, steps, origin.generations, origin.folder)
    return log


def _old_settings(folder: Path) -> JsonObject | None:
    with suppress(JobError):
        return _OLD_LOG.settings(folder)
    return None


def _is_whole(record: JsonObject, first: JsonObject) -> bool:
    figures, samples = record.get("figures"), record.get("samples")
    return (
        isinstance(samples, int)
        and samples > 0
        and isinstance(figures, dict)
        and figures.keys() == first["figures"].keys() <= FIGURES.keys()
        and all(isinstance(figure, float) for figure in figures.values())
    )


def _check_steps(
    records: Sequence[JsonObject], steps: Sequence[Step], before: int, folder: Path
) -> None:
    for number, (record, step) in enumerate(zip(records, steps[before:], strict=False), before + 1):
        if record.get("step") != asdict(step):
            raise JobError(f"generation {number} in {folder} was made by another stage")
