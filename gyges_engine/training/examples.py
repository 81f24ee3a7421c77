"""What the heads read and what they should answer, made from samples by the search's own code."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.kernel.api.inputs import MAX_STEMS, Worker, active_rows, stem_examples
from gyges_engine.kernel.api.network_shape import (
    ACTIVE_ROWS,
    PAIRS,
    PATTERNS,
    POLICY_OUTPUTS,
    ROWS,
    TABLES,
)
from gyges_engine.network import Weights
from gyges_engine.training.samples import Samples

SIZES = 3
CELLS = POLICY_OUTPUTS // SIZES

_WHOLE_VECTORS = 64
_FIRST_FILE = 0x0001010101010100


def mirrored(samples: Samples, which: NDArray[np.bool_] | bool = True) -> Samples:
    """With left and right exchanged, in all of them or in some."""
    images = samples.copy()
    for name in "lo", "hi":
        plane = samples[name]
        image = sum((plane >> file & _FIRST_FILE) << 5 - file for file in range(6))
        images[name] = np.where(which, image, plane)
    return images


def value_rows(samples: Samples) -> NDArray[np.int32]:
    """The rows that each sample picks, of all the tables' rows."""
    rows = np.empty((len(samples), ACTIVE_ROWS), np.int32)
    for rules in np.unique(samples["rules"]):
        chosen = np.flatnonzero(samples["rules"] == rules)
        padding = (0, -len(chosen) % _WHOLE_VECTORS)
        lo, hi = (np.pad(samples[plane][chosen], padding) for plane in ("lo", "hi"))
        found = np.empty((len(lo), ACTIVE_ROWS), np.int32)
        active_rows(lo, hi, int(rules), found.ravel())
        rows[chosen] = found[: len(chosen)]
    return rows


def _image_rows() -> NDArray[np.int32]:
    number, pattern = np.divmod(np.arange(ROWS, dtype=np.int32), PATTERNS)
    pair, row = np.divmod(number, 6)
    swapped = (pattern & 0x55) << 1 | pattern >> 1 & 0x55
    images = (6 * (PAIRS - 1 - pair) + row) * PATTERNS + swapped
    images = np.where(pair < PAIRS, images, np.arange(ROWS))
    return (np.arange(TABLES)[:, None] * ROWS + images).astype(np.int32).ravel()


IMAGE_ROWS = _image_rows()
"""For each row that a board picks, the row that its mirror image picks."""


class Stems(NamedTuple):
    """The stems of some boards that have a safe child, in order of the size in hand."""

    parents: NDArray[np.int32]
    """Each one's board."""
    rows: NDArray[np.int32]
    scores: NDArray[np.int16]
    """By stem and cell: the child's evaluation for the board's mover, or NO_CHILD."""
    of_size: list[int]
    """How many there are of each size."""
    boards: int


def stems_of(weights: Weights, samples: Samples) -> Stems:
    """Evaluate every child of these boards with the value head."""
    room, worker, count = (len(samples) + 1) * MAX_STEMS, Worker(), 0
    parents, sizes = np.empty(room, np.int32), np.empty(room, np.uint8)
    rows, scores = np.empty((room, ACTIVE_ROWS), np.int32), np.empty((room, CELLS), np.int16)
    for rules in np.unique(samples["rules"]):
        chosen = np.flatnonzero(samples["rules"] == rules)
        lo, hi = samples["lo"][chosen], samples["hi"][chosen]
        free = (array[count:].ravel() for array in (parents, sizes, rows, scores))
        end = count + stem_examples(worker, weights.network, lo, hi, int(rules), *free)
        parents[count:end], count = chosen[parents[count:end]], end
    order = np.argsort(sizes[:count], kind="stable")
    of_size = np.bincount(sizes[:count], minlength=SIZES + 1)[1:].tolist()
    return Stems(parents[order], rows.take(order, 0), scores.take(order, 0), of_size, len(samples))
