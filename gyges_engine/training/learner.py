"""AdamW on the heads that learn, and its checkpoint."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gyges_engine.engine.network import Head, Weights
from gyges_engine.training.examples import Teacher, mirrored
from gyges_engine.training.files import loading, saving
from gyges_engine.training.heads import Figures, PolicyHead, ValueHead
from gyges_engine.training.replay import Replay
from gyges_engine.training.samples import Samples
from gyges_engine.training.settings import Settings, units_of

VALUE_BATCH, POLICY_BATCH = 2048, 768
VALUE_PASSES, POLICY_PASSES = 4, 3
"""How often a sample is learned from, on average. Beside the value, the policy makes one pass."""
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

    def step(self, loss: Tensor, rate: float) -> None:
        warmth = min(1, (self._adam.state[self._head.bias]["step"].item() + 1) / _WARM_UP_STEPS)
        for group in self._adam.param_groups:
            group["lr"] = rate * warmth * group["share"]
        self._adam.zero_grad()
        loss.backward()
        self._adam.step()
        self._head.keep_in_range()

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
            fits = units_of(start).policy <= settings.policy_width
            given = start.policy if fits else Head()
            self._policy = PolicyHead(settings.policy_width, given, random, self.device)
            self._optimisers["policy"] = _Optimiser(self._policy, pair_rate=0.5, beta=0.99)

    def weights(self) -> Weights:
        return Weights(
            self._value.to_head() if self._value else self._start.value,
            self._policy.to_head() if self._policy else self._start.policy,
        )

    def learn(
        self, fresh: Samples, replay: Replay, rate: float, random: np.random.Generator
    ) -> Figures:
        """One generation. The figures are from the pass over `fresh`, each before its step."""

        def passes(count: int, batch: int, step: Callable[[Samples], Figures]) -> Figures:
            figures = [step(each) for each in _batches(fresh, batch, random)]
            for _ in range(count - 1):
                for each in _batches(replay.draw(len(fresh), random), batch, random):
                    step(each)
            return {name: float(np.mean([each[name] for each in figures])) for name in figures[0]}

        figures: Figures = {}
        if value := self._value:

            def value_step(samples: Samples) -> Figures:
                loss, figures = value.loss(samples)
                self._optimisers["value"].step(loss, rate)
                return figures

            figures |= passes(VALUE_PASSES, VALUE_BATCH, value_step)
        if policy := self._policy:
            teacher = Teacher(self.weights(), POLICY_BATCH)

            def policy_step(samples: Samples) -> Figures:
                stems = teacher.stems(mirrored(samples, random.random(len(samples)) < 0.5))
                loss, figures = policy.loss(stems, len(samples))
                self._optimisers["policy"].step(loss, POLICY_RATE * rate)
                return figures

            hits = policy.hit_rate(teacher.stems(next(_batches(fresh, _PROBED_BOARDS, random))))
            figures |= passes(1 if value else POLICY_PASSES, POLICY_BATCH, policy_step)
            figures["hits"] = hits
        return figures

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
