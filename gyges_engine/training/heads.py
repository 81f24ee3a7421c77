"""The two heads in floating point: each one's loss, and its weights as the kernel takes them."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    hardtanh,
    linear,
)

from gyges_engine.engine.network import Head
from gyges_engine.kernel.api.inputs import NO_CHILD
from gyges_engine.kernel.api.network_shape import (
    HIDDEN_ONE,
    MAX_OUTPUT_WEIGHT,
    OUTPUT_ONE,
    POINTS_PER_LOGIT,
    POLICY_OUTPUT_ONE,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
)
from gyges_engine.kernel.api.selfplay import LOWER, UPPER
from gyges_engine.training.examples import CELLS, Stems, mirrored, value_rows
from gyges_engine.training.hidden_layer import HiddenLayer, dequantised, parameter, quantised
from gyges_engine.training.samples import Samples

Figures = dict[str, float]

MIRROR_PULL = 0.05
"""The weight in the loss of the squared gap between the logits of mirror images."""
TEMPERATURE = 60
"""The points by which a child is better than one that the policy finds e times less likely."""
TOP = 8

_VALUE_BIAS_ONE = OUTPUT_ONE * HIDDEN_ONE**2
_DECISIVE = 1200
"""Children whose evaluations lie beyond this are as good as each other."""
_GAIN = 4
"""Lets the policy's output weights learn faster than its hidden ones."""
_POLICY_WEIGHT_ONE = _GAIN * TEMPERATURE * POLICY_OUTPUT_ONE * 256 / (HIDDEN_ONE**2 // 256)
"""The kernel shifts the activations by 8 bits, so a unit that is fully on is a little under 256."""
_FAR = 60.0
"""A logit whose exponential is still far from the limits of float32."""


class ValueHead:
    def __init__(self, width: int, start: Head, random: np.random.Generator, device: str) -> None:
        """Units beyond those of `start` count for nothing at first."""
        self.hidden = HiddenLayer(ROWS, width, start.hidden, random, device)
        output = random.normal(0, 0.1, width)
        if start.hidden:
            given = dequantised(start.output, OUTPUT_ONE)
            output = np.pad(given, (0, width - len(given)))
        bias = int.from_bytes(start.bias, "little", signed=True) / _VALUE_BIAS_ONE
        self.output, self.bias = parameter(output, device), parameter(np.array([bias]), device)

    def logits(self, samples: Samples) -> Tensor:
        return self.hidden(value_rows(samples)) @ self.output + self.bias

    def loss(self, samples: Samples) -> tuple[Tensor, Figures]:
        """The cross-entropy of each board and its mirror image, above that of the label itself."""
        logits = self.logits(np.concatenate([samples, mirrored(samples)])).view(2, -1)
        labels, bounds = (
            torch.from_numpy(samples[name].copy()).to(logits.device).expand(2, -1)
            for name in ("label", "bound")
        )
        above = logits.detach().sigmoid() > labels
        within_bound = torch.where(above, bounds == LOWER, bounds == UPPER)
        excess = binary_cross_entropy_with_logits(logits, labels, reduction="none")
        excess = excess - binary_cross_entropy(labels, labels, reduction="none")
        loss, gap = excess.masked_fill(within_bound, 0).mean(), logits[0] - logits[1]
        figures = {"value": loss.item(), "mirror": gap.abs().mean().item() * POINTS_PER_LOGIT}
        return loss + MIRROR_PULL * gap.square().mean(), figures

    def keep_in_range(self) -> None:
        limit = MAX_OUTPUT_WEIGHT / OUTPUT_ONE
        self.output.detach().clamp_(-limit, limit)

    def to_head(self) -> Head:
        bias = round(self.bias.item() * _VALUE_BIAS_ONE).to_bytes(4, "little", signed=True)
        output = quantised(self.output, OUTPUT_ONE, MAX_OUTPUT_WEIGHT)
        return Head(self.hidden.to_bytes(), output, bias)


class PolicyHead:
    def __init__(self, width: int, start: Head, random: np.random.Generator, device: str) -> None:
        """Units beyond those of `start` count for nothing at first."""
        self.hidden = HiddenLayer(POLICY_ROWS, width, start.hidden, random, device)
        output, bias = random.normal(0, 0.1, (POLICY_OUTPUTS, width)), np.zeros(POLICY_OUTPUTS)
        if start.hidden:
            given = dequantised(start.output, _POLICY_WEIGHT_ONE).reshape(POLICY_OUTPUTS, -1)
            output = np.pad(given, ((0, 0), (0, width - given.shape[1])))
            bias = dequantised(start.bias, TEMPERATURE)
        self.output, self.bias = parameter(output, device), parameter(bias, device)

    def logits(self, stems: Stems) -> Tensor:
        """By stem and cell. Each stem is given only the outputs for its size."""
        units = self.hidden(stems.rows).split(stems.of_size)
        weights, biases = (self.output * _GAIN).split(CELLS), self.bias.split(CELLS)
        return torch.cat(list(map(linear, units, weights, biases)))

    def loss(self, stems: Stems, boards: int) -> tuple[Tensor, Figures]:
        """The divergence from the softmax of the evaluations, over all of a board's children."""
        logits = self.logits(stems)
        parents = torch.from_numpy(stems.parents).to(logits.device).long()
        scores = torch.from_numpy(stems.scores).to(logits.device).float()
        is_child = (scores - NO_CHILD).clamp_(max=1)

        def by_board(values: Tensor) -> Tensor:
            return values.new_zeros(boards).index_add(0, parents, values.sum(1))

        wanted = scores.clamp_(-_DECISIVE, _DECISIVE).div_(TEMPERATURE)
        shares = wanted.exp().mul_(is_child)
        totals = by_board(shares)
        shares /= totals[parents, None]
        odds = hardtanh(logits, -_FAR, _FAR).exp() * is_child
        # A board without a safe child has no stems.
        normalisers = by_board(odds)[totals > 0].log() - totals[totals > 0].log()
        loss = (normalisers.sum() + shares.ravel() @ (wanted - logits).ravel()) / boards
        return loss, {"policy": loss.item()}

    def keep_in_range(self) -> None:
        limit = ((1 << 15) - 1) / _POLICY_WEIGHT_ONE
        self.output.detach().clamp_(-limit, limit)

    def hit_rate(self, stems: Stems) -> float:
        """The share of boards whose best-looking child is among the policy's first TOP."""
        logits = self.logits(stems).detach().cpu().numpy()
        logits[stems.scores == NO_CHILD] = -np.inf
        hits = []
        for board in np.unique(stems.parents):
            own = stems.parents == board
            hits.append((logits[own] > logits[own].flat[stems.scores[own].argmax()]).sum() < TOP)
        return float(np.mean(hits))

    def to_head(self) -> Head:
        output, bias = quantised(self.output, _POLICY_WEIGHT_ONE), quantised(self.bias, TEMPERATURE)
        return Head(self.hidden.to_bytes(), output, bias)
