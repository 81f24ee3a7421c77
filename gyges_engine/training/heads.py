"""The two heads in floating point: each one's loss, and its weights as the kernel takes them."""

from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    hardtanh,
    linear,
    pad,
)

from gyges_engine.kernel.api import architecture
from gyges_engine.network import Head
from gyges_engine.training.embedding import Embedding, Table, parameter, row_sums
from gyges_engine.training.examples import Children, value_rows
from gyges_engine.training.fused import FusedLogits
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
        hidden, output, bias = self._in_floats(start)
        self.hidden = Embedding(shape, width, hidden, random, device)
        if start.width:
            output = np.pad(output.reshape(-1, start.width), ((0, 0), (0, width - start.width)))
        else:
            output = random.normal(0, self.output_deviation, (shape.outputs, width))
            bias = np.zeros(shape.outputs)
        self.output, self.bias = parameter(output, device), parameter(bias, device)

    def _in_floats(self, head: Head) -> list[Table]:
        given = zip(head.arrays, self.shape.quantisations, self._scales, strict=True)
        return [np.frombuffer(raw, kind.item) / scale for raw, kind, scale in given]

    def units(self, rows: Tensor) -> Tensor:
        """SCReLU of the sums of the rows."""
        return hardtanh(row_sums(self.hidden.table(), rows), 0, 1).square()

    def output_parameters(self) -> dict[str, Tensor]:
        return {"output": self.output, "bias": self.bias}

    def output_layer(self) -> tuple[Tensor, Tensor]:
        """The weights and the bias of each of the kernel's outputs."""
        return self.output, self.bias

    def clip_output(self) -> None:
        self.output.detach().clamp_(*(x / self._scales[1] for x in self.shape.output.limits))

    def clip_hidden(self) -> None:
        """This is too slow for every step, and the weights move little between two calls."""
        self.hidden.clip(*(x / self._scales[0] for x in self.shape.hidden.limits))

    def quantised(self) -> Head:
        weights, arrays = (self.hidden.table(), *self.output_layer()), []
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
        if self.bias.is_cuda:
            return self.unfused_logits(samples)
        rows, threatened = map(torch.from_numpy, value_rows(samples, self.shape))
        boards = rows.flatten(0, 1), threatened.repeat_interleave(2)
        both = FusedLogits.apply(self.hidden.table(), self.output, *boards)
        return both.view(-1, 2).mean(1) + self.bias.index_select(0, threatened)

    def unfused_logits(self, samples: Samples) -> Tensor:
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
    """An output is that of its place plus an offset for its pattern, so rare patterns learn too."""

    output_deviation = 0.1
    factors = 1, _GAIN * TEMPERATURE, TEMPERATURE

    def __init__(
        self, shape: architecture.HeadShape, width: int, start: Head, random: Generator, device: str
    ) -> None:
        patterns, places = architecture.TARGET_PATTERNS, architecture.PLACES
        output, bias = (raw[: len(raw) // patterns] for raw in (start.output, start.bias))
        by_place = shape._replace(outputs=places)
        super().__init__(by_place, width, start._replace(output=output, bias=bias), random, device)
        offsets = np.zeros((patterns, places, width + 1))
        if start.width:
            _, weights, biases = self._in_floats(start)
            offsets[..., : start.width] = weights.reshape(patterns, places, -1)
            offsets[..., width] = biases.reshape(patterns, places)
        self.offsets = parameter(offsets - offsets[0], device)
        """By pattern and place: those of the weights, and then that of the bias."""

    def output_parameters(self) -> dict[str, Tensor]:
        return super().output_parameters() | {"offsets": self.offsets}

    def output_layer(self) -> tuple[Tensor, Tensor]:
        weights, biases = self.output + self.offsets[..., :-1], self.bias + self.offsets[..., -1]
        return weights.flatten(0, 1), biases.flatten()

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.bias.device)

    def logits(self, children: Children) -> Tensor:
        units = self.units(self._tensor(children.rows))
        outputs = self._tensor(children.outputs)
        weights, biases = (each.index_select(0, outputs) for each in self.output_layer())
        products = units.index_select(0, self._tensor(children.stems)) * weights
        return products.sum(1) * _GAIN + biases

    def loss(self, children: Children) -> Tensor:
        """The divergence from the softmax of the evaluations, over all of a board's children."""
        parents = self._tensor(children.parents)

        def log_softmax(logits: Tensor) -> Tensor:
            totals = logits.new_zeros(children.boards).index_add(0, parents, logits.exp())
            return logits - totals.index_select(0, parents).log()

        scores = self._tensor(children.scores).clamp(-_DECISIVE, _DECISIVE)
        wanted = log_softmax(scores / TEMPERATURE)
        given = log_softmax(hardtanh(self.logits(children), -_MAX_LOGIT, _MAX_LOGIT))
        return wanted.exp() @ (wanted - given) / children.boards

    def hit_rate(self, children: Children) -> float:
        """The share of boards whose best-looking child is among the policy's first TOP."""
        logits, hits = self.logits(children).detach().cpu().numpy(), []
        for board in np.unique(children.parents):
            own = children.parents == board
            hits.append((logits[own] > logits[own][children.scores[own].argmax()]).sum() < TOP)
        return float(np.mean(hits))
