"""The generations of a training: play with the latest network, then learn from the recent games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import numpy as np

from gyges_engine.engine.network import Weights
from gyges_engine.errors import GygesError
from gyges_engine.game import Rules
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.jobs import Pool, open_pool
from gyges_engine.kernel import api
from gyges_engine.textfile import write_bytes, write_text
from gyges_engine.training import progress
from gyges_engine.training.folder import NETWORK, find_origin, open_journal, read_log
from gyges_engine.training.replay import Replay
from gyges_engine.training.samples import Harvest, distinct
from gyges_engine.training.selfplay import Order, SelfPlayer
from gyges_engine.training.settings import Heads, Settings, Step

ORDERS = (
    *[Rules.CLASSIC] * 7,
    *[Rules.MODERN, Rules.HELIOS] * 4,
    Rules.CLASSIC.with_options(NO_REPLACEMENT),
)
"""A generation's tasks. The two rule sets about edges share their inputs, and so their half."""


def train(
    folder: Path,
    settings: Settings,
    steps: Sequence[Step],
    *,
    start: Path | None,
    concurrency: int | None,
    scheduler: str | None,
    notify: Callable[[str], None],
) -> Path:
    """Make the generations that `folder` lacks, and return the path of the latest network."""
    origin = find_origin(folder, start, settings, steps)
    if origin.generations >= len(steps):
        return folder / NETWORK
    if find_spec("torch") is None:
        raise GygesError('training needs the train extra: pip install ".[train]" in a checkout')
    folder = origin.folder
    with (
        closing(open_journal(origin, settings)) as journal,
        open_pool(SelfPlayer, concurrency=concurrency, scheduler=scheduler, notify=notify) as pool,
    ):
        log = read_log(journal, origin, steps)
        done = range(origin.generations + 1, origin.generations + len(log) + 1)
        replay = Replay(folder, done if settings.heads.has_value else range(0), settings.window)

        from gyges_engine.training.learner import Learner  # PyTorch is slow to import.

        api.load("inputs", *(() if scheduler else ("search", "selfplay")))
        learner = Learner(settings, origin.weights)
        if learner.device != "cpu":
            notify(f"Learning on {learner.device}.")
        if done:
            learner.restore(_checkpoint(folder, done[-1]))
            weights = learner.weights()
        else:  # A policy that has learned nothing would only mislead the search.
            weights = Weights(learner.weights().value, origin.weights.policy)

        for generation, step in enumerate(steps[done.stop - 1 :], done.stop):
            began = perf_counter()
            fresh = _play(pool, settings, generation, weights, step.depth)
            playing = perf_counter() - began
            if settings.heads.has_value:
                replay.add(generation, fresh.roots)
            random = np.random.default_rng((settings.seed, generation))
            figures = learner.learn(fresh, replay, step.rate, random)
            weights = learner.weights()

            learner.save(_checkpoint(folder, generation))
            write_bytes(folder / NETWORK, weights.to_bytes())
            record = {"step": asdict(step), "samples": max(map(len, fresh)), "figures": figures}
            log.append({**record, "playing": playing, "seconds": perf_counter() - began})
            journal.append(log[-1])
            _checkpoint(folder, generation - 1).unlink(missing_ok=True)
            write_text(folder / "curve.svg", progress.curves(log))
            notify(progress.line(log[-1], generation, len(steps)))
    return folder / NETWORK


def _checkpoint(folder: Path, generation: int) -> Path:
    return folder / f"learner-{generation}.npz"


def _play(
    pool: Pool[SelfPlayer], settings: Settings, generation: int, weights: Weights, depth: float
) -> Harvest:
    share = -(-settings.samples // len(ORDERS))
    orders = (
        Order(
            seed=(settings.seed, generation, number),
            weights=weights,
            rules=rules.flags,
            depth=depth,
            roots=share if settings.heads.has_value else 0,
            inner={Heads.VALUE: 0, Heads.BOTH: share // 2, Heads.POLICY: share}[settings.heads],
        )
        for number, rules in enumerate(ORDERS, 1)
    )
    played = dict(pool.map(SelfPlayer.play, orders))
    parts = zip(*(played[task] for task in sorted(played)), strict=True)
    return Harvest(*(distinct(np.concatenate(part)) for part in parts))
