"""A training's folder: its log, and where a run begins."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from gyges_engine.errors import GygesError
from gyges_engine.jobs import JobError, Journal, JsonObject, LogFormat, check_same_settings
from gyges_engine.network import DEFAULT_FILE, Head, Weights
from gyges_engine.training.progress import FIGURES
from gyges_engine.training.settings import Hyperparameters, Settings

LOG = LogFormat("training.jsonl", "gyges-training", 3)
NETWORK = "latest.net"

_OLD_LOG = LogFormat(LOG.file_name, LOG.name, 1)
_OLD_SETTINGS = ("width", "samples", "window", "seed")
_CONTINUED = "continued"
_BY_PIECE = {"value_inputs": "pieces"}
"""A log of version 3 has this setting, unless its heads read pairs as in earlier ones."""


class Origin(NamedTuple):
    """What a run goes on from."""

    folder: Path
    """Where the run writes."""
    weights: Weights
    """Without heads, if it begins from random weights."""
    settings: JsonObject
    """The settings of the run that the folder holds, if any."""
    old_records: list[JsonObject] | None
    """The log of a folder of version 1."""

    @property
    def generations(self) -> int:
        """The generations that the trainer of version 1 has made."""
        return len(self.old_records or ())

    def width(self, setting: str, at_least: int) -> int:
        """A default that loses nothing: the folder's own, or one that holds the starting head."""
        stored = self.settings.get(setting)
        head = self.weights.value if setting == "width" else self.weights.policy
        return stored if isinstance(stored, int) else max(at_least, head.width)


def find_origin(folder: Path, start: Path | None) -> Origin:
    """A folder of version 1 is only read: the run goes on from its network, in a folder inside."""
    old_records = None
    if (settings := _old_settings(folder)) is not None:
        Journal.check_free(folder)
        if old_records := list(_OLD_LOG.records(folder)):
            start = folder / NETWORK
        folder /= _CONTINUED
    else:
        settings = LOG.settings(folder) or {}
    weights, began_with = Weights.load(start) if start else Weights(), settings.get("start")
    is_upgraded = start == DEFAULT_FILE and began_with not in (None, weights.checksum)
    if is_upgraded and not settings.get("fixed_player") and (folder / NETWORK).exists():
        # The run began from the network of another release. Its own latest network stands in.
        latest = Weights.load(folder / NETWORK)
        weights = Weights(latest.value, latest.policy, began_with)
    if settings and not start and not _BY_PIECE.items() <= settings.items():
        weights = Weights(Head(reads_pairs=True))
    return Origin(folder, weights, settings, old_records)


def check_origin(origin: Origin, settings: Settings, steps: Sequence[Hyperparameters]) -> None:
    """Refuse settings that cannot go on from there."""
    if origin.old_records is not None:
        folder, asked = origin.folder.parent, {n: getattr(settings, n) for n in _OLD_SETTINGS}
        check_same_settings(folder, {name: origin.settings.get(name) for name in asked}, asked)
        _check_steps(origin.old_records, steps, 0, folder)
    if (origin.folder / NETWORK).exists() and not (origin.folder / LOG.file_name).exists():
        raise GygesError(f"{origin.folder / NETWORK} would be overwritten: choose another folder")
    units = origin.weights.value.width
    if not units and not settings.heads.has_value:
        raise GygesError("--heads policy learns from a value head: name one with --start")
    if not units and settings.fixed_player:
        raise GygesError("--fixed-player needs a network to play: name one with --start")
    if settings.heads.has_value and units > settings.width:
        raise GygesError(f"the starting network has {units} units, which --width must reach")


def open_journal(origin: Origin, settings: Settings) -> Journal:
    stored = {**asdict(settings), "start": origin.weights.checksum or None}
    return Journal(
        origin.folder, LOG, stored | ({} if origin.weights.value.reads_pairs else _BY_PIECE)
    )


def read_log(
    journal: Journal, origin: Origin, steps: Sequence[Hyperparameters]
) -> list[JsonObject]:
    """The log's records. A log that is damaged, or was made by other stages, is refused."""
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
    records: Sequence[JsonObject], steps: Sequence[Hyperparameters], before: int, folder: Path
) -> None:
    for number, (record, step) in enumerate(zip(records, steps[before:], strict=False), before + 1):
        if record.get("step") != asdict(step):
            raise JobError(f"generation {number} in {folder} was made by another stage")
