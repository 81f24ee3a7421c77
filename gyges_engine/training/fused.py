"""The value head's layers as one operation of PyTorch, which the kernel runs on the CPU."""

from typing import Any

import torch
from torch import Tensor

from gyges_engine.kernel.api import gradients


class FusedLogits(torch.autograd.Function):  # type: ignore[misc]
    """The SCReLU of each board's row sums, times the output weights for its threat."""

    @staticmethod
    def forward(
        context: Any, hidden: Tensor, output: Tensor, rows: Tensor, threatened: Tensor
    ) -> Tensor:
        context.inputs = hidden.detach(), output.detach(), rows.numpy(), threatened.numpy()
        logits = torch.zeros(len(rows))
        for units in _blocks(hidden):
            gradients.forward(*_block_of(units, *context.inputs), logits.numpy())
        return logits

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        hidden, output = map(torch.empty_like, context.inputs[:2])
        for units in _blocks(hidden):
            sums = [torch.zeros(len(each), gradients.BLOCK) for each in (hidden, output)]
            arrays = (each.contiguous().numpy() for each in (gradient, *sums))
            gradients.backward(*_block_of(units, *context.inputs), *arrays)
            hidden[:, units], output[:, units] = sums
        return hidden, output, None, None


def _blocks(weights: Tensor) -> list[slice]:
    return [slice(at, at + gradients.BLOCK) for at in range(0, weights.shape[1], gradients.BLOCK)]


def _block_of(
    units: slice, hidden: Tensor, output: Tensor, rows: Any, threatened: Any
) -> tuple[Any, Any, Any, Any]:
    """The inputs as the kernel takes them."""
    hidden, output = (each[:, units].contiguous().numpy() for each in (hidden, output))
    return hidden, output, rows, threatened
