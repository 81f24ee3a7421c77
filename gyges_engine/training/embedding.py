"""The hidden weights that both heads have, in floating point.

Most patterns are rare. So while it learns, each row is the sum of a row of its own and one for each
*half* of its pattern. See `halves`.
"""

from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from gyges_engine.kernel.api import architecture
from gyges_engine.training.halves import half_rows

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


def row_sums(table: Tensor, rows: Tensor) -> Tensor:
    return embedding_bag(rows, table, mode="sum") if rows.is_cuda else RowSums.apply(table, rows)


class Embedding:
    """A head's rows of hidden weights, numbered on through its buckets."""

    def __init__(
        self,
        shape: architecture.HeadShape,
        width: int,
        start: Table,
        random: Generator,
        device: str,
    ) -> None:
        """The first units are those of `start`, if it has any. The others are random."""
        shared, count, picked = half_rows(shape)
        own, halves = np.zeros((len(shared), width)), random.normal(0.008, 0.05, (count, width))
        halves[picked:] = 0
        if start.size:
            given = start.reshape(len(own), -1)
            units = slice(given.shape[1])
            own[:, units], halves[:, units] = given, 0
            _polish(own[:, units], halves[:, units], list(shared.T))
        self.own, self.halves = parameter(own, device), parameter(halves, device)
        self._shared = torch.from_numpy(shared.astype(np.int32)).to(device)

    def table(self) -> Tensor:
        return self.own + row_sums(self.halves, self._shared)

    def clip(self, low: float, high: float) -> None:
        table = self.table().detach()
        self.own.detach().add_(table.clamp(low, high) - table)


def _polish(own: Table, halves: Table, shared: list[NDArray[Any]]) -> None:
    """Median polish: move what the patterns with one half have in common to that half's row."""
    for of_rows in shared * _POLISHES:
        for row in np.unique(of_rows):
            common = np.median(own[of_rows == row], axis=0)
            own[of_rows == row] -= common
            halves[row] += common
