"""The network in floating point, and Adam on its cross-entropy.

A pair of squares has 256 patterns, and most are rare. So while it learns, each row is the sum of
a row of its own and one for each of its two squares, which all the pairs with that square share.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from gyges_engine.engine.network import MAX_HIDDEN_WEIGHT, Head, Weights
from gyges_engine.kernel.api.network_shape import (
    ACTIVE_ROWS,
    HIDDEN_ONE,
    MAX_OUTPUT_WEIGHT,
    OUTPUT_ONE,
    PATTERNS,
    ROWS,
)
from training.files import loading, saving

Floats = NDArray[np.float32]
Rows = NDArray[np.int32]
F = TypeVar("F", bound=Callable[..., Any])

_STATES = 16
"""Of one square."""
_MOMENTUM, _MEMORY, _EPSILON = np.float32(0.9), np.float32(0.995), np.float32(1e-4)
_PAIR_DECAY = 0.1
"""Pulls the rows of rare pairs back to what their squares say."""
_POLISHES = 3


def _compiled(function: F) -> F:
    return cast(F, numba.njit(fastmath=True, error_model="numpy", cache=True)(function))


def _square_rows() -> Rows:
    """For each row of the network, the two shared rows that are added to it."""
    pair, pattern = np.divmod(np.arange(ROWS), PATTERNS)
    states = [sum((pattern >> 2 * bit + side & 1) << bit for bit in range(4)) for side in (0, 1)]
    return np.stack(
        [(2 * pair + side) * _STATES + states[side] for side in (0, 1)], 1, dtype=np.int32
    )


_SQUARE_ROWS = _square_rows()


class Learner:
    """Each tensor is stored as three: the weights, and Adam's two running averages."""

    def __init__(self, width: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._pairs = np.zeros((ROWS, 3, width), np.float32)
        self._squares = np.zeros((2 * ACTIVE_ROWS * _STATES, 3, width), np.float32)
        self._output = np.zeros((2, 3, width), np.float32)
        """The output weights; and the bias, spread over a row."""
        self._squares[:, 0] = random.normal(0.005, 0.05, self._squares[:, 0].shape)
        self._output[0, 0] = random.normal(0, 0.1, width)

    def adopt(self, weights: Weights) -> None:
        """Go on from a network. Any further units stay random, and count for nothing at first."""
        hidden, output = (np.frombuffer(raw, np.int16) for raw in weights.value[:2])
        width, bias = len(output), int.from_bytes(weights.value.bias, "little", signed=True)
        pairs, squares = self._pairs[:, 0, :width], self._squares[:, 0, :width]
        pairs[:], squares[:] = hidden.reshape(ROWS, width) / HIDDEN_ONE, 0
        # Median polish gives back to each square what its pairs have in common.
        for shared_rows in [*_SQUARE_ROWS.T] * _POLISHES:
            for shared in np.unique(shared_rows):
                common = np.median(pairs[shared_rows == shared], axis=0)
                pairs[shared_rows == shared] -= common
                squares[shared] += common
        self._output[0, 0] = 0
        self._output[0, 0, :width] = output / OUTPUT_ONE
        self._output[1, 0] = bias / (OUTPUT_ONE * HIDDEN_ONE**2)

    def _hidden(self) -> Floats:
        return cast(Floats, self._pairs[:, 0] + self._squares[:, 0][_SQUARE_ROWS].sum(axis=1))

    def learn(self, rows: Rows, labels: Floats, batch: int, rate: float) -> float:
        """Take one step for each batch, and return the mean loss before the steps."""
        tensors = self._pairs, self._squares, self._output
        return _learn(*tensors, _SQUARE_ROWS, self._hidden(), rows, labels, batch, rate)

    def weights(self) -> Weights:
        hidden = np.clip(self._hidden() * HIDDEN_ONE, -MAX_HIDDEN_WEIGHT, MAX_HIDDEN_WEIGHT)
        output, bias = self._output[:, 0] * OUTPUT_ONE
        arrays = (
            hidden.round().astype(np.int16),
            output.round().astype(np.int16),
            np.int32(round(float(bias.mean()) * HIDDEN_ONE**2)),
        )
        return Weights(Head(*(array.tobytes() for array in arrays)))

    def save(self, path: Path) -> None:
        with saving(path) as file:
            np.savez(file, pairs=self._pairs, squares=self._squares, output=self._output)

    def restore(self, path: Path) -> None:
        tensors = {"pairs": self._pairs, "squares": self._squares, "output": self._output}
        with loading(path) as file:
            saved = np.load(file)
            for name, tensor in tensors.items():
                tensor[:] = saved[name].reshape(tensor.shape)


@_compiled
def _learn(
    pairs: Floats,
    squares: Floats,
    output: Floats,
    square_rows: Rows,
    hidden: Floats,
    rows: Rows,
    labels: Floats,
    batch: int,
    rate: float,
) -> float:
    width, loss = hidden.shape[1], 0.0
    d_hidden, d_squares = np.zeros_like(hidden), np.zeros((len(squares), width), np.float32)
    d_output = np.zeros((2, width), np.float32)
    limit = MAX_OUTPUT_WEIGHT / OUTPUT_ONE
    for first in range(0, len(labels), batch):
        part = slice(first, first + batch)
        loss += _gradients(hidden, output, rows[part], labels[part], d_hidden, d_output)
        for row in range(len(hidden)):
            for shared in square_rows[row]:
                for unit in range(width):
                    d_squares[shared, unit] += d_hidden[row, unit]
        _adam(squares, d_squares, rate, 0.0)
        _adam(pairs, d_hidden, rate, _PAIR_DECAY)
        _adam(output, d_output, rate, 0.0)
        output[0, 0] = np.clip(output[0, 0], -limit, limit)
        for row in range(len(hidden)):
            left, right = square_rows[row]
            for unit in range(width):
                hidden[row, unit] = (
                    pairs[row, 0, unit] + squares[left, 0, unit] + squares[right, 0, unit]
                )
    return loss / len(labels)


@_compiled
def _gradients(
    hidden: Floats, output: Floats, rows: Rows, labels: Floats, d_hidden: Floats, d_output: Floats
) -> float:
    """Add up the gradients of a batch, and return its total loss."""
    width, loss = hidden.shape[1], 0.0
    sums = np.empty(width, np.float32)
    zero, one = np.float32(0), np.float32(1)
    for sample in range(len(labels)):
        sums[:] = zero
        for number in range(ACTIVE_ROWS):
            row = rows[sample, number]
            for unit in range(width):
                sums[unit] += hidden[row, unit]
        logit = output[1, 0, 0]
        for unit in range(width):
            clamped = min(max(sums[unit], zero), one)
            logit += output[0, 0, unit] * clamped * clamped
        chance = one / (one + np.exp(-logit))
        loss -= np.log(chance) - logit * (one - labels[sample])
        error = chance - labels[sample]
        for unit in range(width):
            clamped = min(max(sums[unit], zero), one)
            d_output[0, unit] += error * clamped * clamped
            d_output[1, unit] += error
            slope = clamped + clamped if clamped < one else zero
            sums[unit] = error * output[0, 0, unit] * slope
        for number in range(ACTIVE_ROWS):
            row = rows[sample, number]
            for unit in range(width):
                d_hidden[row, unit] += sums[unit]
    return loss


@_compiled
def _adam(tensor: Floats, gradient: Floats, rate: float, decay: float) -> None:
    """Take a step, and zero the gradient."""
    step, kept = np.float32(rate), np.float32(1 - rate * decay)
    one, tiny = np.float32(1), np.float32(1e-12)  # `tiny` keeps idle rows clear of denormals.
    for row in range(len(tensor)):
        weights, means, squares, slopes = (
            tensor[row, 0],
            tensor[row, 1],
            tensor[row, 2],
            gradient[row],
        )
        for unit in range(len(weights)):
            slope = slopes[unit] + tiny
            means[unit] = mean = _MOMENTUM * means[unit] + (one - _MOMENTUM) * slope
            squares[unit] = square = _MEMORY * squares[unit] + (one - _MEMORY) * slope * slope
            weights[unit] = kept * weights[unit] - step * mean / (np.sqrt(square) + _EPSILON)
            slopes[unit] = 0
