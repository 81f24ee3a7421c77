"""How each network's weights follow their gradient, and the state that a checkpoint must keep."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from gyges_engine.training.heads import PolicyHead, ValueHead
from gyges_engine.training.teacher import Teacher

_PAIR_DECAY = 0.1
"""Pulls the rows of rare pairs back to what their squares say."""
_KERNEL_DECAY = 0.5
"""Keeps the gain of the teacher's layers near 1, so that they need no normalisation."""
_WARM_UP_STEPS = 30


class Optimiser:
    """Each group of `parts` has a `share`: its learning rate, as a multiple of the stage's."""

    def __init__(
        self, named: Mapping[str, Tensor], parts: Sequence[Any], end_step: Callable[[int], None]
    ) -> None:
        self._named, self._parts, self._end_step = named, parts, end_step
        self._steps = torch.zeros((), dtype=torch.int64)

    def step(self, loss: Tensor, rate: float) -> None:
        number = int(self._steps.add_(1))
        loss.backward()
        for part in self._parts:
            for group in part.param_groups:
                group["lr"] = rate * group["share"] * min(1, number / _WARM_UP_STEPS)
            part.step()
            part.zero_grad()
        self._end_step(number)

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        yield "steps", self._steps
        for name, weights in self._named.items():
            yield name, weights.detach()
            for part in self._parts:
                for key, state in part.state.get(weights, {}).items():
                    yield f"{name}.{key}", state


def for_value(head: ValueHead) -> Optimiser:
    return _for_head(head, pair_share=1, share=1, beta=0.995)


def for_policy(head: PolicyHead) -> Optimiser:
    return _for_head(head, pair_share=2, share=4, beta=0.99)


def for_teacher(teacher: Teacher) -> Optimiser:
    group = {"params": list(teacher.kernels.values()), "share": 1}
    muon = torch.optim.Muon([group], weight_decay=_KERNEL_DECAY, adjust_lr_fn="match_rms_adamw")
    for weights in teacher.kernels.values():
        muon.state[weights] = {"momentum_buffer": torch.zeros_like(weights)}
    adam = _adam([{"params": list(teacher.others.values()), "share": 2}], beta=0.99)
    means = {f"mean.{name}": mean for name, mean in teacher.means.items()}
    return Optimiser(teacher.kernels | teacher.others | means, [muon, adam], teacher.end_step)


def _for_head(
    head: ValueHead | PolicyHead, *, pair_share: float, share: float, beta: float
) -> Optimiser:
    others = {"squares": head.hidden.squares, "output": head.output, "bias": head.bias}
    groups = [
        {"params": [head.hidden.pairs], "share": pair_share, "weight_decay": _PAIR_DECAY},
        {"params": list(others.values()), "share": share},
    ]
    named = {"pairs": head.hidden.pairs, **others}
    return Optimiser(named, [_adam(groups, beta)], lambda _: head.keep_in_range())


def _adam(groups: list[dict[str, Any]], beta: float) -> Any:
    adam = torch.optim.AdamW(groups, betas=(0.9, beta), weight_decay=0, fused=True)
    # Made now and not by the first step, so that a checkpoint can be read into them.
    for group in groups:
        for weights in group["params"]:
            adam.state[weights] = {
                "step": weights.new_zeros(()),
                "exp_avg": torch.zeros_like(weights),
                "exp_avg_sq": torch.zeros_like(weights),
            }
    return adam
