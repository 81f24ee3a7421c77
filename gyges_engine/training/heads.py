"""The two heads in floating point: each one's loss, and its weights as the kernel takes them."""

from typing import ClassVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    hardtanh,
    linear,
    pad,
)

from gyges_engine.kernel.api import architecture
from gyges_engine.kernel.api.inputs import CELLS, NO_CHILD
from gyges_engine.network import Head
from gyges_engine.training.embedding import Embedding, parameter, row_sums
from gyges_engine.training.examples import Stems, value_rows
from gyges_engine.training.samples import Samples

TEMPERATURE = 60
"""A child that is this many points worse than another should be e times less likely."""
TOP = 8

_DECISIVE = 1200
"""Children whose evaluations lie beyond this count as equally good."""
_GAIN = 4
"""The policy's output weights are multiplied by this, so they learn faster than its hidden ones."""
_LEVELS = architecture.SHARPEST - architecture.CALMEST + 1
_RIDGE = 1.0
_MAX_LOGIT = 60.0
"""The exponential of this is still far from the limits of float32."""


class FloatHead:
    """A head of any `HeadShape`, as parameters that PyTorch can learn."""

    factors: ClassVar[tuple[float, ...]] = 1, 1, 1
    """The arrays of the kernel's `Head` are these multiples of the parameters."""
    output_deviation: ClassVar[float]
    """The standard deviation of random output weights."""

    def __init__(
        self, shape: architecture.HeadShape, width: int, start: Head, random: Generator, device: str
    ) -> None:
        """Without a `start` the weights are random. Units beyond its width begin with no effect."""
        self.shape = shape
        self._scales = [k.one * f for k, f in zip(shape.quantisations, self.factors, strict=True)]
        given = zip(start.arrays, shape.quantisations, self._scales, strict=True)
        hidden, output, bias = (np.frombuffer(raw, k.item) / by for raw, k, by in given)
        self.hidden = Embedding(shape, width, hidden, random, device)
        if start.width:
            output = np.pad(output.reshape(-1, start.width), ((0, 0), (0, width - start.width)))
        else:
            output = random.normal(0, self.output_deviation, (shape.outputs, width))
            bias = np.zeros(shape.outputs)
        self.output, self.bias = parameter(output, device), parameter(bias, device)

    def units(self, rows: Tensor) -> Tensor:
        """SCReLU of the sums of the rows."""
        return hardtanh(row_sums(self.hidden.table(), rows), 0, 1).square()

    def clip_output(self) -> None:
        self.output.detach().clamp_(*(x / self._scales[1] for x in self.shape.output.limits))

    def clip_hidden(self) -> None:
        """This is too slow for every step, and the weights move little between two calls."""
        self.hidden.clip(*(x / self._scales[0] for x in self.shape.hidden.limits))

    def quantised(self) -> Head:
        weights, arrays = (self.hidden.table(), self.output, self.bias), []
        for each, kind, scale in zip(weights, self.shape.quantisations, self._scales, strict=True):
            rounded = (each.detach() * scale).round().clamp(*kind.limits)
            arrays.append(rounded.cpu().numpy().astype(kind.item).tobytes())
        hidden, output, bias = arrays
        return Head(
            self.output.shape[1], hidden, output, bias, self.shape == architecture.PAIR_VALUE
        )


class ValueHead(FloatHead):
    output_deviation = 0.2

    def __init__(self, width: int, start: Head, random: Generator, device: str) -> None:
        super().__init__(start.value_shape, width, start, random, device)

    def logits(self, samples: Samples) -> Tensor:
        """The mean for each board and its mirror image, from the output for its threat."""
        return self._logits(*self._mean_units(samples))

    def _mean_units(self, samples: Samples) -> tuple[Tensor, Tensor]:
        """With 1 for each board whose mover is threatened."""
        arrays = value_rows(samples, self.shape)
        rows, threatened = (torch.from_numpy(each).to(self.bias.device) for each in arrays)
        return self.units(rows.flatten(0, 1)).view(len(samples), 2, -1).mean(1), threatened.long()

    def _logits(self, units: Tensor, threatened: Tensor) -> Tensor:
        return linear(units, self.output, self.bias).gather(1, threatened[:, None]).squeeze(1)

    def fit_sharpness(self, samples: Samples) -> None:
        """By ridge regression on the units as they are, so it takes nothing from the evaluation.

        A search that settled every board would move a chance p by 2p(1 - p) on average. The share
        of that by which the labels differ from the evaluations is the sharpness.
        """
        with torch.no_grad():
            units, threatened = self._mean_units(samples)
            chances = self._logits(units, threatened).sigmoid()
            moved = (chances.new_tensor(samples["label"].copy()) - chances).abs()
            most = 2 * chances * (1 - chances)
            wanted = _LEVELS * moved + (architecture.CALMEST - 0.5) * most
            terms = pad(units, (0, 1), value=1)
            for threat in 0, 1:
                own = terms * (threatened == threat)[:, None]
                output = architecture.SHARPNESS_OUTPUT + threat
                ridge = _RIDGE * torch.eye(own.shape[1], device=own.device)
                fitted = torch.linalg.solve(own.T * most @ own + ridge, own.T @ wanted)
                self.output[output], self.bias[output] = fitted[:-1], fitted[-1]
        self.clip_output()

    def loss(self, samples: Samples) -> Tensor:
        """The cross-entropy, less that of the labels themselves."""
        logits = self.logits(samples)
        labels = torch.from_numpy(samples["label"].copy()).to(logits.device)
        loss = binary_cross_entropy_with_logits(logits, labels)
        return loss - binary_cross_entropy(labels, labels)


class PolicyHead(FloatHead):
    output_deviation = 0.1
    factors = 1, _GAIN * TEMPERATURE, TEMPERATURE

    def __init__(self, width: int, start: Head, random: Generator, device: str) -> None:
        super().__init__(architecture.POLICY, width, start, random, device)

    def logits(self, stems: Stems) -> Tensor:
        """By stem and cell. Each stem is given only the outputs for its size."""
        units = self.units(torch.from_numpy(stems.rows).to(self.bias.device)).split(stems.of_size)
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
        odds = hardtanh(logits, -_MAX_LOGIT, _MAX_LOGIT).exp() * is_child
        # A board without a safe child has no stems.
        normalisers = by_board(odds)[totals > 0].log() - totals[totals > 0].log()
        return (normalisers.sum() + shares.ravel() @ (wanted - logits).ravel()) / stems.boards

    def hit_rate(self, stems: Stems) -> float:
        """The share of boards whose best-looking child is among the policy's first TOP."""
        logits = self.logits(stems).detach().cpu().numpy()
        logits[stems.scores == NO_CHILD] = -np.inf
        hits = []
        for board in np.unique(stems.parents):
            own = stems.parents == board
            hits.append((logits[own] > logits[own].flat[stems.scores[own].argmax()]).sum() < TOP)
        return float(np.mean(hits))
