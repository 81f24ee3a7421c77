"""AdamW on one head, and the state that a checkpoint must keep.

A second-order optimiser in the manner of SOAP learned no faster.
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from gyges_engine.training.heads import FloatHead

_DECAY = 0.1
"""Weight decay pulls the rows of rare patterns back to the sum of their halves' rows."""
_WARM_UP_STEPS = 30


class Optimiser:
    """The patterns' own rows learn at `own_share` times the rate, and the rest at `share`."""

    def __init__(self, head: FloatHead, *, own_share: float, share: float, beta: float) -> None:
        self._head = head
        own = {"pairs": head.hidden.own}  # Checkpoints keep these names for pieces too.
        others = {"squares": head.hidden.halves, **head.output_parameters()}
        self._parameters = own | others
        groups = [
            {"params": list(own.values()), "weight_decay": _DECAY, "share": own_share},
            {"params": list(others.values()), "weight_decay": 0, "share": share},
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
        self._head.clip_output()
        return float(loss.item())

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        for name, weights in self._parameters.items():
            yield name, weights.detach()
            yield from ((f"{name}.{key}", each) for key, each in self._adam.state[weights].items())
