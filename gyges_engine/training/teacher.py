"""The teacher: a convolutional network, far too slow to play, that labels boards for the value.

The value head has weights of its own for every square, so it needs far more labels than a search
can afford. The teacher shares its weights among the squares, and learns more from the same labels.
It then judges the searches' inner nodes, which are many and cost nothing.
"""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv2d, linear, relu, rms_norm

from gyges_engine.kernel.api.network_shape import PAIRS, PATTERNS, ROWS, SITUATIONS, TABLES
from gyges_engine.training.examples import CELLS
from gyges_engine.training.hidden_layer import STATES, parameter

Parameters = dict[str, Tensor]

_BLOCKS = 6
_SIDE = 6
_PLANES = 64
"""One for each state of a square, each situation and each square, and four to round them up."""
_KEPT, _UNITS = 16, 256
"""The channels of each square that reach the last hidden layer, and that layer's units."""
_AVERAGED_STEPS = 300


class Teacher:
    """It answers with a running mean of its weights, which is free of the last steps' noise."""

    def __init__(self, width: int, random: np.random.Generator, device: str) -> None:
        def weights(outputs: int, inputs: int, gain: float = 1) -> Tensor:
            return parameter(random.normal(0, gain / inputs**0.5, (outputs, inputs)), device)

        def zeros(*shape: int) -> Tensor:
            return parameter(np.zeros(shape), device)

        self.kernels: Parameters = {}
        for block in range(_BLOCKS):
            self.kernels[f"into{block}"] = weights(width, 9 * width)
            self.kernels[f"out_of{block}"] = weights(width, 9 * width, 0.2)
        self.others = {
            "planes": weights(width, _PLANES, 3),
            "biases": zeros(_BLOCKS, width),
            "kept": weights(_KEPT, width),
            "last": weights(_UNITS, CELLS * _KEPT),
            "last_bias": zeros(_UNITS),
            "output": weights(1, _UNITS, 0.2),
            "bias": zeros(1),
        }
        self._latest = self.kernels | self.others
        self.means = {name: each.detach().clone() for name, each in self._latest.items()}
        # The compiler fuses the steps between the convolutions, but needs a C compiler on the CPU.
        self._logits = _logits if device == "cpu" else torch.compile(_logits, dynamic=False)

    def logits(self, rows: Tensor) -> Tensor:
        return self._logits(self._latest, rows)

    def judge(self, rows: Tensor) -> Tensor:
        return self._logits(self.means, rows)

    def end_step(self, number: int) -> None:
        share = max(1 / _AVERAGED_STEPS, 10 / (number + 9))
        for name, mean in self.means.items():
            mean.lerp_(self._latest[name].detach(), share)


def planes(rows: Tensor) -> Tensor:
    """By board, file, row and plane. Every second board is mirrored."""
    table, row = rows // ROWS, rows % ROWS
    patterns = (row[:, :-1] % PATTERNS).view(-1, PAIRS, _SIDE)
    sides = [sum((patterns >> 2 * bit + side & 1) << bit for bit in range(4)) for side in (0, 1)]
    states = torch.stack(sides, 2).view(-1, _SIDE, _SIDE, 1)
    is_odd = torch.arange(len(rows), device=rows.device).view(-1, 1, 1, 1) % 2 == 1
    states = torch.where(is_odd, states.flip(1), states)
    situations = (row[:, -1] % PATTERNS + SITUATIONS * table[:, -1]).view(-1, 1, 1, 1)
    squares = torch.arange(CELLS, device=rows.device).view(_SIDE, _SIDE, 1) + TABLES * SITUATIONS
    plane = torch.arange(_PLANES, device=rows.device)
    return (plane == states) | (plane == STATES + situations) | (plane == STATES + squares)


def _logits(weights: Parameters, rows: Tensor) -> Tensor:
    width = len(weights["planes"])

    def convolve(squares: Tensor, name: str) -> Tensor:
        kernel = weights[name].view(width, 3, 3, width).permute(0, 3, 1, 2)
        return conv2d(squares.permute(0, 3, 1, 2), kernel, padding=1).permute(0, 2, 3, 1)

    with torch.autocast(rows.device.type, torch.bfloat16, enabled=rows.is_cuda):
        squares = linear(planes(rows).float(), weights["planes"])
        for block, bias in enumerate(weights["biases"].to(squares.dtype)):
            inside = relu(convolve(squares, f"into{block}") + bias)
            squares = squares + convolve(inside, f"out_of{block}")
        kept = relu(linear(rms_norm(squares, (width,)), weights["kept"]))
        units = relu(linear(kept.flatten(1), weights["last"], weights["last_bias"]))
    return linear(units.float(), weights["output"], weights["bias"]).squeeze(1)
