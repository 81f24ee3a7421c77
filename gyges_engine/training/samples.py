"""Boards with labels, and the file that holds them. docs/training.md describes the format."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.errors import FileError
from gyges_engine.training.files import loading_arrays, save_arrays

VERSION = 2
SAMPLE = np.dtype([("lo", "<i8"), ("hi", "<i8"), ("label", "<f4"), ("rules", "u1")])
"""A board as the kernel holds it, and its mover's winning chance."""

Samples = NDArray[np.void]


class SelfPlayBatch(NamedTuple):
    """The samples from a number of self-play games."""

    roots: Samples
    inner: Samples
    """The inner nodes of the roots' searches, for the policy. They have no labels."""


def distinct(samples: Samples) -> Samples:
    """Each board once under each rule set, with the mean of its labels."""
    ranked = samples.take(np.lexsort([samples[name] for name in ("lo", "hi", "rules")]))
    boards = ranked[["lo", "hi", "rules"]]
    is_first = np.ones(len(ranked), bool)
    is_first[1:] = boards[:-1] != boards[1:]
    number, merged = is_first.cumsum() - 1, ranked[is_first]
    merged["label"] = np.bincount(number, ranked["label"]) / np.bincount(number)
    return merged


def save_samples(path: Path, samples: Samples) -> None:
    save_arrays(path, version=VERSION, samples=samples)


def load_samples(path: Path) -> Samples:
    with loading_arrays(path) as arrays:
        if (version := arrays["version"].item()) != VERSION:
            raise FileError(
                f"{path} has format version {version!r}, and this program reads version {VERSION}"
            )
        samples: Samples = arrays["samples"]
        if samples.dtype != SAMPLE or samples.ndim != 1 or not samples.size:
            raise ValueError("not samples")
    return samples
