"""The latest generations' samples, in memory and on disk."""

from __future__ import annotations

from collections import deque
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gyges_engine.engine.selfplay import SAMPLE
from gyges_engine.kernel import api
from gyges_engine.kernel.api.network_shape import ACTIVE_ROWS
from training.files import loading, saving

Samples = NDArray[np.void]

_WHOLE_VECTORS = 64


class Replay:
    def __init__(self, folder: Path, generation: int, window: int) -> None:
        """Take up the samples of the `window` generations that end with `generation`."""
        self._folder, self._window = folder, window
        kept = range(max(1, generation - window + 1), generation + 1)
        self._generations: deque[Samples] = deque(
            (_load(self._path(number)) for number in kept), window
        )

    def _path(self, generation: int) -> Path:
        return self._folder / f"samples-{generation}.npy"

    def add(self, generation: int, samples: Samples) -> None:
        with saving(self._path(generation)) as file:
            np.save(file, samples)
        # One more is kept than is needed, in case this generation has to be done again.
        self._path(generation - self._window - 1).unlink(missing_ok=True)
        self._generations.append(samples)

    def draw(self, count: int, random: np.random.Generator) -> Samples:
        each = -(-count // len(self._generations))
        return np.concatenate(
            [samples[random.integers(len(samples), size=each)] for samples in self._generations]
        )


def _load(path: Path) -> Samples:
    with loading(path) as file:
        samples: Samples = np.load(file)
        if getattr(samples, "dtype", None) != SAMPLE or not samples.size:
            raise ValueError("not samples")
    return samples


def examples(
    samples: Samples, random: np.random.Generator
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The rows that each sample picks, and its label; shuffled, and half of them mirrored."""
    samples = samples[random.permutation(len(samples))]
    mirrored = random.random(len(samples)) < 0.5
    rows = np.empty((len(samples), ACTIVE_ROWS), np.int32)
    for rules in np.unique(samples["rules"]):
        for mirror in False, True:
            chosen = np.flatnonzero((samples["rules"] == rules) & (mirrored == mirror))
            padding = (0, -len(chosen) % _WHOLE_VECTORS)
            lo, hi = (np.pad(samples[plane][chosen], padding) for plane in ("lo", "hi"))
            found = np.empty((len(lo), ACTIVE_ROWS), np.int32)
            api.inputs.active_rows(lo, hi, int(rules), mirror, found.ravel())
            rows[chosen] = found[: len(chosen)]
    return rows, np.ascontiguousarray(samples["label"])
