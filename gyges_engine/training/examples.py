"""The heads' inputs and the policy's targets, which the kernel makes from samples."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.kernel.api import architecture, inputs
from gyges_engine.network import Weights
from gyges_engine.training.samples import Samples


def mirrored(samples: Samples, which: NDArray[np.bool_]) -> Samples:
    """A copy, with left and right exchanged in the chosen samples."""
    images, lo, hi = samples.copy(), samples["lo"][which], samples["hi"][which]
    inputs.mirror_boards(lo, hi)
    images["lo"][which], images["hi"][which] = lo, hi
    return images


def value_rows(
    samples: Samples, shape: architecture.HeadShape
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each sample, the rows of its board and of its mirror image, and 1 if it is threatened."""
    write, count = inputs.rows_by_piece, inputs.ROWS_BY_PIECE
    if shape.reads_pairs:
        write, count = inputs.rows_by_pair, inputs.ROWS_BY_PAIR
    rows, threatened = (
        np.empty((len(samples), 2, count), np.int32),
        np.empty(len(samples), np.int32),
    )
    for rules in np.unique(samples["rules"]):
        chosen = np.flatnonzero(samples["rules"] == rules)
        padding = (0, -len(chosen) % inputs.LANES)
        lo, hi = (np.pad(samples[plane][chosen], padding) for plane in ("lo", "hi"))
        found, threats = np.empty((len(lo), 2, count), np.int32), np.empty(len(lo), np.int32)
        write(lo, hi, int(rules), found.ravel(), threats)
        rows[chosen], threatened[chosen] = found[: len(chosen)], threats[: len(chosen)]
    return rows, threatened


class Children(NamedTuple):
    """The safe children of some boards. The first four arrays have an item for each."""

    parents: NDArray[np.int64]
    """The number of its board."""
    stems: NDArray[np.int64]
    """The number of its stem."""
    outputs: NDArray[np.int64]
    scores: NDArray[np.int16]
    """Its evaluation, for the board's mover."""
    rows: NDArray[np.int32]
    """The policy's, by stem."""
    boards: int


def children_of(weights: Weights, samples: Samples) -> Children:
    """Evaluate every child of these boards with the value head."""
    room, worker, count = (len(samples) + 1) * inputs.MAX_STEMS, inputs.Worker(), 0
    picked = inputs.ROWS_BY_PAIR if weights.value.reads_pairs else inputs.STEM_ROWS_BY_PIECE
    parents, rows = np.empty(room, np.int32), np.empty((room, picked), np.int32)
    outputs, scores = np.empty((2, room, inputs.CELLS), np.int16)
    for rules in np.unique(samples["rules"]):
        chosen = np.flatnonzero(samples["rules"] == rules)
        lo, hi = samples["lo"][chosen], samples["hi"][chosen]
        free = (array[count:].ravel() for array in (parents, rows, outputs, scores))
        end = count + inputs.stem_examples(worker, weights.network, lo, hi, int(rules), *free)
        parents[count:end], count = chosen[parents[count:end]], end
    stems, cells = np.nonzero(scores[:count] != inputs.NO_CHILD)
    return Children(
        parents=parents[stems].astype(np.int64),
        stems=stems,
        outputs=outputs[stems, cells].astype(np.int64),
        scores=scores[stems, cells],
        rows=rows[:count],
        boards=len(samples),
    )
