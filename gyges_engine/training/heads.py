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

from gyges_engine.kernel.api.inputs import NO_CHILD
from gyges_engine.kernel.api.network_shape import (
    BYTE_STEP,
    BYTE_ZERO,
    HIDDEN_ONE,
    MAX_OUTPUT_WEIGHT,
    OUTPUT_ONE,
    POLICY_OUTPUT_ONE,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
    SITUATIONS,
    TABLES,
)
from gyges_engine.network.weights import MAX_HIDDEN_WEIGHT, Head
from gyges_engine.training.examples import CELLS, IMAGE_ROWS, Stems, value_rows
from gyges_engine.training.hidden_layer import HiddenLayer, dequantised, parameter, quantised
from gyges_engine.training.samples import Samples

TEMPERATURE = 60
"""The points by which a child is better than one that the policy finds e times less likely."""
TOP = 8

_VALUE_BIAS_ONE = OUTPUT_ONE * HIDDEN_ONE**2
_BYTE_ONE = HIDDEN_ONE / BYTE_STEP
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
        """Units beyond those of `start` count for nothing at first. A lone table starts both."""
        if start.is_mirrored:
            table = (np.frombuffer(start.hidden, np.uint8).astype(float) - BYTE_ZERO) / _BYTE_ONE
        else:
            shape, start = (TABLES, ROWS, start.width), Head(*(TABLES * array for array in start))
            table = dequantised(start.hidden, HIDDEN_ONE).reshape(shape)
            for threatened, own in enumerate(table[:, -SITUATIONS:]):
                own[:] = own[threatened::2].repeat(2, axis=0)
        self.hidden = HiddenLayer((TABLES, ROWS, width), table, random, device)
        output, bias = random.normal(0, 0.2, (TABLES, width)), np.zeros(TABLES)
        if start.hidden:
            given = dequantised(start.output, OUTPUT_ONE).reshape(TABLES, -1)
            output = np.pad(given, ((0, 0), (0, width - given.shape[1])))
            bias = np.frombuffer(start.bias, "<i4") / _VALUE_BIAS_ONE
        self.output, self.bias = parameter(output, device), parameter(bias, device)
        self._image_rows = torch.from_numpy(IMAGE_ROWS).to(device)

    def logits(self, samples: Samples) -> Tensor:
        rows = torch.from_numpy(value_rows(samples)).to(self.bias.device)
        units = self.hidden(torch.cat([rows, self._image_rows[rows]]))
        by_table = linear(units, self.output, self.bias).view(2, -1, TABLES).mean(0)
        return torch.where(rows[:, 0] < ROWS, *by_table.T)

    def loss(self, samples: Samples) -> Tensor:
        """The cross-entropy, above that of the labels themselves."""
        logits = self.logits(samples)
        labels = torch.from_numpy(samples["label"].copy()).to(logits.device)
        loss = binary_cross_entropy_with_logits(logits, labels)
        return loss - binary_cross_entropy(labels, labels)

    def keep_in_range(self) -> None:
        limit = MAX_OUTPUT_WEIGHT / OUTPUT_ONE
        self.output.detach().clamp_(-limit, limit)

    def to_head(self) -> Head:
        bias = (self.bias.detach() * _VALUE_BIAS_ONE).round().cpu().numpy().astype("<i4").tobytes()
        output = quantised(self.output, OUTPUT_ONE, MAX_OUTPUT_WEIGHT)
        steps = (self.hidden.table().detach() * _BYTE_ONE).round() + BYTE_ZERO
        return Head(steps.clamp(0, 255).byte().cpu().numpy().tobytes(), output, bias)

    def fit_in_bytes(self) -> None:
        """Too slow for every step, and the weights move little between two calls."""
        self.hidden.clip(-BYTE_ZERO / _BYTE_ONE, (255 - BYTE_ZERO) / _BYTE_ONE)


class PolicyHead:
    def __init__(self, width: int, start: Head, random: np.random.Generator, device: str) -> None:
        """Units beyond those of `start` count for nothing at first."""
        table = dequantised(start.hidden, HIDDEN_ONE)
        self.hidden = HiddenLayer((1, POLICY_ROWS, width), table, random, device)
        output, bias = random.normal(0, 0.1, (POLICY_OUTPUTS, width)), np.zeros(POLICY_OUTPUTS)
        if start.hidden:
            given = dequantised(start.output, _POLICY_WEIGHT_ONE).reshape(POLICY_OUTPUTS, -1)
            output = np.pad(given, ((0, 0), (0, width - given.shape[1])))
            bias = dequantised(start.bias, TEMPERATURE)
        self.output, self.bias = parameter(output, device), parameter(bias, device)

    def logits(self, stems: Stems) -> Tensor:
        """By stem and cell. Each stem is given only the outputs for its size."""
        units = self.hidden(torch.from_numpy(stems.rows).to(self.bias.device)).split(stems.of_size)
        weights, biases = (self.output * _GAIN).split(CELLS), self.bias.split(CELLS)
        return torch.cat(list(map(linear, units, weights, biases)))

    def loss(self, stems: Stems) -> Tensor:
        """The divergence from the softmax of the evaluations, over all of a board's children."""
        logits = self.logits(stems)
        parents = torch.from_numpy(stems.parents).to(logits.device).long()
        scores = torch.from_numpy(stems.scores).to(logits.device).float()
        is_child = (scores - NO_CHILD).clamp_(max=1)

        def by_board(values: Tensor) -> Tensor:
            return values.new_zeros(stems.boards).index_add(0, parents, values.sum(1))

        wanted = scores.clamp_(-_DECISIVE, _DECISIVE).div_(TEMPERATURE)
        shares = wanted.exp().mul_(is_child)
        totals = by_board(shares)
        shares /= totals[parents, None]
        odds = hardtanh(logits, -_FAR, _FAR).exp() * is_child
        # A board without a safe child has no stems.
        normalisers = by_board(odds)[totals > 0].log() - totals[totals > 0].log()
        return (normalisers.sum() + shares.ravel() @ (wanted - logits).ravel()) / stems.boards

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
        return Head(quantised(self.hidden.table(), HIDDEN_ONE, MAX_HIDDEN_WEIGHT), output, bias)
