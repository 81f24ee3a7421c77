"""AdamW on the heads that learn, and its checkpoint."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from gyges_engine.engine.network import Head, Weights
from gyges_engine.training.examples import Teacher, mirrored
from gyges_engine.training.files import loading, saving
from gyges_engine.training.heads import PolicyHead, ValueHead
from gyges_engine.training.replay import Replay
from gyges_engine.training.samples import Harvest, Samples
from gyges_engine.training.settings import Settings

Figures = dict[str, float]

VALUE_BATCH, POLICY_BATCH = 4096, 768
VALUE_PASSES = 3
"""How often a root is learned from, on average. More passes only learn it by heart."""
POLICY_RATE = 4
"""The policy's learning rate, as a multiple of the stage's."""

_PAIR_DECAY = 0.1
"""Pulls the rows of rare pairs back to what their squares say."""
_WARM_UP_STEPS = 30
_PROBED_BOARDS = 500


class _Optimiser:
    def __init__(self, head: ValueHead | PolicyHead, pair_rate: float, beta: float) -> None:
        self._head = head
        others = {"squares": head.hidden.squares, "output": head.output, "bias": head.bias}
        self._parameters = {"pairs": head.hidden.pairs, **others}
        groups = [
            {"params": [head.hidden.pairs], "weight_decay": _PAIR_DECAY, "share": pair_rate},
            {"params": list(others.values()), "weight_decay": 0, "share": 1},
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, beta), fused=True)
        # Made now and not by the first step, so that a checkpoint can be read into them.
        for weights in self._parameters.values():
            self._adam.state[weights] = {
                "step": weights.new_zeros(()),
                "exp_avg": torch.zeros_like(weights),
                "exp_avg_sq": torch.zeros_like(weights),
            }

    def step(self, loss: Tensor, rate: float) -> float:
        warmth = min(1, (self._adam.state[self._head.bias]["step"].item() + 1) / _WARM_UP_STEPS)
        for group in self._adam.param_groups:
            group["lr"] = rate * warmth * group["share"]
        self._adam.zero_grad()
        loss.backward()
        self._adam.step()
        self._head.keep_in_range()
        return float(loss.item())

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        for name, weights in self._parameters.items():
            yield name, weights.detach()
            yield from ((f"{name}.{key}", each) for key, each in self._adam.state[weights].items())


class Learner:
    """A head that does not learn stays as it is in `start`."""

    def __init__(self, settings: Settings, start: Weights) -> None:
        # The order of a sum depends on the number of threads, and so would the network.
        torch.set_num_threads(1)
        # Adam's averages for rows that are seldom picked sink to denormals, which are slow.
        torch.set_flush_denormal(True)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        random = np.random.default_rng(settings.seed)
        self._start = start
        self._optimisers: dict[str, _Optimiser] = {}
        self._value: ValueHead | None = None
        self._policy: PolicyHead | None = None
        if settings.heads.has_value:
            self._value = ValueHead(settings.width, start.value, random, self.device)
            self._optimisers["value"] = _Optimiser(self._value, pair_rate=1, beta=0.995)
        if settings.heads.has_policy:
            fits = start.policy.width <= settings.policy_width
            given = start.policy if fits else Head()
            self._policy = PolicyHead(settings.policy_width, given, random, self.device)
            self._optimisers["policy"] = _Optimiser(self._policy, pair_rate=0.5, beta=0.99)

    def weights(self) -> Weights:
        return Weights(
            self._value.to_head() if self._value else self._start.value,
            self._policy.to_head() if self._policy else self._start.policy,
        )

    def learn(
        self, fresh: Harvest, replay: Replay, rate: float, random: np.random.Generator
    ) -> Figures:
        """One generation. Each figure is from fresh samples, before the step that learns them."""
        figures: Figures = {}
        if value := self._value:
            figures["value"] = self._value_pass(value, fresh.roots, rate, random)
            for _ in range(VALUE_PASSES - 1):
                self._value_pass(value, replay.draw(len(fresh.roots), random), rate, random)
        if policy := self._policy:
            teacher = Teacher(self.weights(), POLICY_BATCH)
            probed = teacher.stems(next(_batches(fresh.inner, _PROBED_BOARDS, random)))
            hits, losses = policy.hit_rate(probed), []
            for boards in _batches(fresh.inner, POLICY_BATCH, random):
                stems = teacher.stems(mirrored(boards, random.random(len(boards)) < 0.5))
                loss = policy.loss(stems, len(boards))
                losses.append(self._optimisers["policy"].step(loss, POLICY_RATE * rate))
            figures |= {"policy": fmean(losses), "hits": hits}
        return figures

    def _value_pass(
        self, value: ValueHead, samples: Samples, rate: float, random: np.random.Generator
    ) -> float:
        batches = _batches(samples, VALUE_BATCH, random)
        loss = fmean(self._optimisers["value"].step(value.loss(each), rate) for each in batches)
        value.fit_in_bytes()
        return loss

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{head}.{name}": tensor
            for head, optimiser in self._optimisers.items()
            for name, tensor in optimiser.tensors()
        }

    def save(self, path: Path) -> None:
        with saving(path) as file:
            np.savez(file, **{name: each.cpu().numpy() for name, each in self._tensors().items()})

    def restore(self, path: Path) -> None:
        with loading(path) as file:
            saved = np.load(file)
            for name, tensor in self._tensors().items():
                tensor.copy_(torch.from_numpy(saved[name].reshape(tensor.shape)))


def _batches(samples: Samples, most: int, random: np.random.Generator) -> Iterator[Samples]:
    """Shuffled, and all of about one size."""
    for chosen in np.array_split(random.permutation(len(samples)), -(-len(samples) // most)):
        yield samples[chosen]
