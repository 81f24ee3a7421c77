"""Boards with labels, and the file that holds them. docs/training.md describes the format."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gyges_engine.errors import FileError
from gyges_engine.training.files import loading, saving

VERSION = 2
SAMPLE = np.dtype(
    [
        ("lo", "<i8"),
        ("hi", "<i8"),
        ("label", "<f4"),
        ("depth", "<i2"),
        ("rules", "u1"),
        ("bound", "u1"),
    ]
)
"""A board as the kernel holds it, and its mover's winning chance or a bound on that."""

Samples = NDArray[np.void]


def distinct(samples: Samples) -> Samples:
    """Each board once under each rule set: from its deepest search, and the last of those."""
    ranked = samples[np.lexsort([samples[name] for name in ("depth", "lo", "hi", "rules")])]
    boards = ranked[["lo", "hi", "rules"]]
    is_last = np.ones(len(ranked), bool)
    is_last[:-1] = boards[:-1] != boards[1:]
    return ranked[is_last]


def save_samples(path: Path, samples: Samples) -> None:
    with saving(path) as file:
        np.savez(file, version=VERSION, samples=samples)


def load_samples(path: Path) -> Samples:
    with loading(path) as file:
        arrays = np.load(file)
        if (version := arrays["version"].item()) != VERSION:
            raise FileError(
                f"{path} has format version {version!r}, and this program reads version {VERSION}"
            )
        samples: Samples = arrays["samples"]
        if samples.dtype != SAMPLE or samples.ndim != 1 or not samples.size:
            raise ValueError("not samples")
    return samples
