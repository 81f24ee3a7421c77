"""The hidden layer that both heads have, in floating point.

A pair of squares has 256 patterns, and most are rare. So while it learns, each row is the sum of
a row of its own and one for each of its two squares, which all the pairs with that square share.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag, hardtanh

from gyges_engine.kernel.api import architecture

_STATES = 1 << architecture.PLANES_PER_GROUP
"""The states of one square."""
_POLISHES = 3

Table = NDArray[np.float64]


def parameter(values: NDArray[Any], device: str) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device, requires_grad=True)


class RowSums(torch.autograd.Function):  # type: ignore[misc]
    """`embedding_bag` with a gradient of our own, since PyTorch's is far slower on one core."""

    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor) -> Tensor:
        context.rows, context.table_rows = rows.numpy(), len(table)
        return embedding_bag(rows, table.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        picked = context.rows.astype(np.uint16).ravel()  # NumPy sorts 16 bits by radix.
        pickers = np.argsort(picked, kind="stable") // context.rows.shape[1]
        counts = np.bincount(picked, minlength=context.table_rows)
        bags, offsets = map(torch.from_numpy, (pickers, counts.cumsum() - counts))
        return embedding_bag(bags, gradient.contiguous(), offsets, mode="sum"), None


def _row_sums(table: Tensor, rows: Tensor) -> Tensor:
    return embedding_bag(rows, table, mode="sum") if rows.is_cuda else RowSums.apply(table, rows)


class HiddenLayer:
    def __init__(
        self, shape: tuple[int, int, int], start: Table, random: np.random.Generator, device: str
    ) -> None:
        """`shape` is the number of buckets, and the rows and the units of each.

        The first units are those of `start`, if it has any. The others are random.
        """
        buckets, each, width = shape
        rows = buckets * each
        bucket, row = np.divmod(np.arange(rows), each)
        pair, pattern = np.divmod(row, architecture.PATTERNS)
        pair += bucket * architecture.ACTIVE_ROWS
        states = np.array([architecture.square_states(n) for n in range(architecture.PATTERNS)])
        shared = [(2 * pair + side) * _STATES + states[pattern, side] for side in (0, 1)]
        pairs = np.zeros((rows, width))
        squares = random.normal(
            0.008, 0.05, (buckets * 2 * architecture.ACTIVE_ROWS * _STATES, width)
        )
        if start.size:
            given = start.reshape(rows, -1)
            units = slice(given.shape[1])
            pairs[:, units], squares[:, units] = given, 0
            _polish(pairs[:, units], squares[:, units], shared)
        self.pairs, self.squares = parameter(pairs, device), parameter(squares, device)
        self._shared = torch.from_numpy(np.stack(shared, axis=1).astype(np.int32)).to(device)

    def table(self) -> Tensor:
        return self.pairs + _row_sums(self.squares, self._shared)

    def __call__(self, rows: Tensor) -> Tensor:
        """SCReLU of the sums of the rows."""
        return hardtanh(_row_sums(self.table(), rows), 0, 1).square()

    def clip(self, low: float, high: float) -> None:
        table = self.table().detach()
        self.pairs.detach().add_(table.clamp(low, high) - table)


def _polish(pairs: Table, squares: Table, shared: list[NDArray[Any]]) -> None:
    """Median polish: move what the pairs with one square have in common to that square's row."""
    for square_rows in shared * _POLISHES:
        for row in np.unique(square_rows):
            common = np.median(pairs[square_rows == row], axis=0)
            pairs[square_rows == row] -= common
            squares[row] += common
