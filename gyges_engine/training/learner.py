"""What each network learns from a generation, and the checkpoint of them all."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from gyges_engine.engine.network import Head, Weights
from gyges_engine.training import optimiser
from gyges_engine.training.examples import Stems, mirrored, stems_of, value_rows
from gyges_engine.training.files import loading, saving
from gyges_engine.training.heads import PolicyHead, ValueHead
from gyges_engine.training.replay import Replay
from gyges_engine.training.samples import Harvest, Samples
from gyges_engine.training.settings import Settings
from gyges_engine.training.teacher import Teacher

Figures = dict[str, float]
Judge = Callable[[Tensor], Tensor]
"""From boards' rows to their logits."""

VALUE_PASSES, TEACHER_PASSES = 3, 6
"""How often a root is learned from, on average. With more, the value only learns it by heart."""

_TEACHER_BATCH, _POLICY_BATCH = 1 / 2, 3 / 16
"""As shares of the value's."""
_PROBED_BOARDS = 500
_STEM_THREADS = 2


class Lesson(NamedTuple):
    """Boards and their labels, on the learner's device."""

    rows: Tensor
    labels: Tensor

    def plus(self, other: Lesson) -> Lesson:
        return Lesson(*map(torch.cat, zip(self, other, strict=True)))


class Learner:
    """A head that does not learn stays as it is in `start`."""

    def __init__(self, settings: Settings, start: Weights) -> None:
        # The order of a sum depends on the number of threads, and so would the network.
        torch.set_num_threads(1)
        # Adam's averages for rows that are seldom picked sink to denormals, which are slow.
        torch.set_flush_denormal(True)
        torch.backends.cudnn.benchmark = True
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        random = np.random.default_rng(settings.seed)
        self._settings, self._start = settings, start
        self._optimisers: dict[str, optimiser.Optimiser] = {}
        self._value: ValueHead | None = None
        self._policy: PolicyHead | None = None
        self._teacher: Teacher | None = None
        if settings.heads.has_value:
            self._value = ValueHead(settings.width, start.value, random, self.device)
            self._optimisers["value"] = optimiser.for_value(self._value)
        if settings.heads.has_policy:
            fits = start.policy.width <= settings.policy_width
            given = start.policy if fits else Head()
            self._policy = PolicyHead(settings.policy_width, given, random, self.device)
            self._optimisers["policy"] = optimiser.for_policy(self._policy)
        if settings.teacher_width:
            self._teacher = Teacher(settings.teacher_width, random, self.device)
            self._optimisers["teacher"] = optimiser.for_teacher(self._teacher)

    def weights(self) -> Weights:
        return Weights(
            self._value.to_head() if self._value else self._start.value,
            self._policy.to_head() if self._policy else self._start.policy,
        )

    def learn(
        self, fresh: Harvest, replay: Replay, rate: float, random: np.random.Generator
    ) -> Figures:
        """One generation. Each figure is from fresh samples, before they are learned from."""
        figures: Figures = {}
        threads = ThreadPoolExecutor(_STEM_THREADS)
        try:
            # The policy's examples are made while the value learns.
            stems = threads.map(
                partial(stems_of, self.weights()), self._policy_boards(fresh, random)
            )
            if self._value:
                figures |= self._learn_value(self._value, fresh, replay, rate, random)
            if self._policy:
                figures |= self._learn_policy(self._policy, stems, rate)
        finally:
            threads.shutdown(cancel_futures=True)
        return figures

    def _learn_value(
        self,
        value: ValueHead,
        fresh: Harvest,
        replay: Replay,
        rate: float,
        random: np.random.Generator,
    ) -> Figures:
        roots, batch = self._lesson(fresh.roots), self._settings.batch
        figures = {"value": _loss(value.logits, roots, batch)}

        def with_window(passes: int) -> Lesson:
            return roots.plus(self._lesson(replay.draw((passes - 1) * len(fresh.roots), random)))

        def learn(name: str, logits: Judge, lesson: Lesson, size: int) -> None:
            for rows, labels in _shuffled(lesson, size, random):
                loss = binary_cross_entropy_with_logits(logits(rows), labels)
                self._optimisers[name].step(loss, rate)

        if not (teacher := self._teacher):
            learn("value", value.logits, with_window(VALUE_PASSES), batch)
        else:
            figures["teacher"] = _loss(teacher.judge, roots, batch)
            lesson, size = with_window(TEACHER_PASSES), round(batch * _TEACHER_BATCH)
            # The better of the two labels the inner nodes for the other. So a new teacher first
            # takes over what an old value head knows.
            if figures["teacher"] < figures["value"]:
                learn("teacher", teacher.logits, lesson, size)
                inner = self._labelled_by(teacher.judge, fresh.inner)
                learn("value", value.logits, roots.plus(inner), batch)
            else:
                some = _some(fresh.inner, len(lesson.rows), random)
                inner = self._labelled_by(value.logits, some)
                learn("teacher", teacher.logits, lesson.plus(inner), size)
        value.fit_in_bytes()
        return figures

    def _lesson(self, samples: Samples) -> Lesson:
        arrays = value_rows(samples), samples["label"].copy()
        return Lesson(*(torch.from_numpy(array).to(self.device) for array in arrays))

    def _labelled_by(self, judge: Judge, boards: Samples) -> Lesson:
        rows = self._lesson(boards).rows
        return Lesson(rows, _judged(judge, rows, self._settings.batch).sigmoid())

    def _policy_boards(self, fresh: Harvest, random: np.random.Generator) -> Iterator[Samples]:
        """A few to probe it with, and then its batches."""
        if self._policy:
            boards = _some(fresh.inner, self._settings.policy_samples, random)
            boards = mirrored(boards, random.random(len(boards)) < 0.5)
            yield boards[:_PROBED_BOARDS]
            size = round(self._settings.batch * _POLICY_BATCH)
            yield from np.array_split(boards, -(-len(boards) // size))

    def _learn_policy(self, policy: PolicyHead, batches: Iterator[Stems], rate: float) -> Figures:
        hits, losses = policy.hit_rate(next(batches)), []
        for stems in batches:
            loss = policy.loss(stems)
            losses.append(loss.detach())
            self._optimisers["policy"].step(loss, rate)
        return {"policy": torch.stack(losses).mean().item(), "hits": hits}

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{network}.{name}": tensor
            for network, its_optimiser in self._optimisers.items()
            for name, tensor in its_optimiser.tensors()
        }

    def save(self, path: Path) -> None:
        with saving(path) as file:
            np.savez(file, **{name: each.cpu().numpy() for name, each in self._tensors().items()})

    def restore(self, path: Path) -> None:
        with loading(path) as file:
            saved = np.load(file)
            for name, tensor in self._tensors().items():
                tensor.copy_(torch.from_numpy(saved[name].reshape(tensor.shape)))


def _some(samples: Samples, most: int, random: np.random.Generator) -> Samples:
    return samples.take(random.choice(len(samples), min(most, len(samples)), replace=False))


def _batches(order: Tensor, size: int) -> Tensor:
    """All are of one size, which a compiled network needs: the first items fill up the last."""
    size = min(size, len(order))
    return torch.cat([order, order[: -len(order) % size]]).view(-1, size)


def _shuffled(lesson: Lesson, size: int, random: np.random.Generator) -> Iterator[Lesson]:
    device = lesson.rows.device
    generator = torch.Generator(device).manual_seed(int(random.integers(1 << 63)))
    order = torch.randperm(len(lesson.rows), generator=generator, device=device)
    for chosen in _batches(order, size):
        yield Lesson(lesson.rows[chosen], lesson.labels[chosen])


def _judged(judge: Judge, rows: Tensor, size: int) -> Tensor:
    batches = _batches(torch.arange(len(rows), device=rows.device), size)
    with torch.no_grad():
        return torch.cat([judge(rows[chosen]) for chosen in batches])[: len(rows)]


def _loss(judge: Judge, lesson: Lesson, size: int) -> float:
    """The cross-entropy, above that of the labels themselves."""
    loss = binary_cross_entropy_with_logits(_judged(judge, lesson.rows, size), lesson.labels)
    return float(loss - binary_cross_entropy(lesson.labels, lesson.labels))
