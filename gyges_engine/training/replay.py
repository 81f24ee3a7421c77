"""The latest generations' samples, in memory and on disk."""

from collections import deque
from pathlib import Path

import numpy as np

from gyges_engine.training.samples import Samples, load_samples, save_samples


class Replay:
    def __init__(self, folder: Path, done: range, window: int) -> None:
        """Take up the samples of the last `window` of the generations that are done."""
        self._folder, self._window = folder, window
        self._generations = deque((load_samples(self._path(n)) for n in done[-window:]), window)

    def _path(self, generation: int) -> Path:
        return self._folder / f"samples-{generation}.npz"

    def add(self, generation: int, samples: Samples) -> None:
        save_samples(self._path(generation), samples)
        # One more is kept than is needed, in case this generation has to be done again.
        self._path(generation - self._window - 1).unlink(missing_ok=True)
        self._generations.append(samples)

    def draw(self, count: int, random: np.random.Generator) -> Samples:
        each = -(-count // len(self._generations))
        return np.concatenate([random.choice(samples, each) for samples in self._generations])
