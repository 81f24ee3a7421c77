"""What each head learns from a generation, and their checkpoint."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from gyges_engine.errors import GygesError
from gyges_engine.network import Head, Weights
from gyges_engine.training.examples import children_of, mirrored
from gyges_engine.training.files import loading_arrays, save_arrays
from gyges_engine.training.heads import PolicyHead, ValueHead
from gyges_engine.training.optimiser import Optimiser
from gyges_engine.training.replay import Replay
from gyges_engine.training.samples import Samples, SelfPlayBatch
from gyges_engine.training.settings import Device, Settings

Figures = dict[str, float]

VALUE_BATCHES, VALUE_STEPS = (4096, 32_768), 50
"""Within these bounds, a batch is as large as leaves a pass so many steps. Each step goes over all
the weights, which costs as much as some 20,000 boards do."""
POLICY_BATCH = 768
VALUE_PASSES = 3
"""How often a root is learned from, on average, if the window is as long. More passes overfit."""

_PAIR_POLICY_SHARE = 4
"""A policy of pairs learns at this multiple of the rate, which is too high for one of pieces."""
_PROBED_BOARDS = 500
_SHARPNESS_BOARDS = 200_000


class Learner:
    """A head that does not learn stays as it is in `start`."""

    def __init__(self, settings: Settings, start: Weights, device: str = "cpu") -> None:
        # The order of a sum depends on the number of threads, and so would the network.
        torch.set_num_threads(1)
        # Adam's averages for rows that are seldom picked sink to denormals, which are slow.
        torch.set_flush_denormal(True)
        random = np.random.default_rng(settings.seed)
        self._start, self._passes = start, min(VALUE_PASSES, settings.window)
        self._optimisers: dict[str, Optimiser] = {}
        self._value: ValueHead | None = None
        self._policy: PolicyHead | None = None
        if settings.heads.has_value:
            self._value = ValueHead(settings.width, start.value, random, device)
            self._optimisers["value"] = Optimiser(self._value, own_share=1, share=1, beta=0.995)
        if settings.heads.has_policy:
            fits = start.policy.width <= settings.policy_width
            given = start.policy if fits else Head()
            shape = start.value.policy_shape
            self._policy = PolicyHead(shape, settings.policy_width, given, random, device)
            share = _PAIR_POLICY_SHARE if shape.reads_pairs else 1
            optimiser = Optimiser(self._policy, own_share=share / 2, share=share, beta=0.99)
            self._optimisers["policy"] = optimiser

    def weights(self) -> Weights:
        return Weights(
            self._value.quantised() if self._value else self._start.value,
            self._policy.quantised() if self._policy else self._start.policy,
        )

    def learn(
        self, fresh: SelfPlayBatch, replay: Replay, rate: float, random: np.random.Generator
    ) -> Figures:
        """One generation. Each figure is from fresh samples, before the step that learns them."""
        figures: Figures = {}
        if value := self._value:
            figures["value"] = self._value_pass(value, fresh.roots, rate, random)
            for _ in range(self._passes - 1):
                self._value_pass(value, replay.draw(len(fresh.roots), random), rate, random)
            value.fit_sharpness(next(_batches(fresh.roots, _SHARPNESS_BOARDS, random)))
        if policy := self._policy:
            weights = self.weights()
            probed = children_of(weights, next(_batches(fresh.inner, _PROBED_BOARDS, random)))
            hits, losses = policy.hit_rate(probed), []
            for boards in _batches(fresh.inner, POLICY_BATCH, random):
                children = children_of(weights, mirrored(boards, random.random(len(boards)) < 0.5))
                losses.append(self._optimisers["policy"].step(policy.loss(children), rate))
            figures |= {"policy": fmean(losses), "hits": hits}
        return figures

    def _value_pass(
        self, value: ValueHead, samples: Samples, rate: float, random: np.random.Generator
    ) -> float:
        batches = _batches(samples, np.clip(len(samples) // VALUE_STEPS, *VALUE_BATCHES), random)
        loss = fmean(self._optimisers["value"].step(value.loss(each), rate) for each in batches)
        value.clip_hidden()
        return loss

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{head}.{name}": tensor
            for head, optimiser in self._optimisers.items()
            for name, tensor in optimiser.tensors()
        }

    def save(self, path: Path) -> None:
        save_arrays(path, **{name: each.cpu().numpy() for name, each in self._tensors().items()})

    def restore(self, path: Path) -> None:
        with loading_arrays(path) as saved:
            for name, tensor in self._tensors().items():
                # A checkpoint of version 2 lacks the policy's offsets, and the value's sharpness.
                if name.startswith("policy.offsets") and "policy.offsets" not in saved:
                    continue
                array = saved[name]
                is_output = name.startswith(("value.output", "value.bias")) and array.ndim > 0
                part = tensor[: len(array)] if is_output else tensor
                part.copy_(torch.from_numpy(array.reshape(part.shape)))


def choose_device(asked: Device, notify: Callable[[str], None]) -> str:
    """PyTorch may see a GPU for which it has no code, so the GPU is tried before it is chosen."""
    if asked is Device.CPU or (asked is Device.AUTO and not torch.cuda.is_available()):
        return "cpu"
    try:
        torch.ones(1, device="cuda").add(1).item()
    except (RuntimeError, AssertionError) as error:  # A build without CUDA raises the second.
        cause = "PyTorch cannot use a GPU: " + str(error).strip().partition("\n")[0]
        if asked is Device.CUDA:
            raise GygesError(cause) from None
        notify(f"Learning on the CPU, because {cause}")
        return "cpu"
    notify("Learning on the GPU.")
    return "cuda"


def _batches(samples: Samples, most: int, random: np.random.Generator) -> Iterator[Samples]:
    """Shuffled, and all of about one size."""
    for chosen in np.array_split(random.permutation(len(samples)), -(-len(samples) // most)):
        yield samples[chosen]
