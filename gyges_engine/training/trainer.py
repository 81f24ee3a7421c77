"""The generations of a training: each is played while the one before it is learned from.

So generation N is played by the network that generation N - 2 left, however fast either side is.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import numpy as np

from gyges_engine.errors import GygesError
from gyges_engine.jobs import open_pool
from gyges_engine.kernel import api
from gyges_engine.network import Weights
from gyges_engine.textfile import write_bytes, write_text
from gyges_engine.training import progress
from gyges_engine.training.folder import NETWORK, Origin, check_origin, open_journal, read_log
from gyges_engine.training.pipeline import Pipeline
from gyges_engine.training.replay import Replay
from gyges_engine.training.selfplay import SelfPlayer
from gyges_engine.training.settings import Device, Hyperparameters, Settings


def train(
    origin: Origin,
    settings: Settings,
    steps: Sequence[Hyperparameters],
    *,
    device: Device,
    concurrency: int | None,
    scheduler: str | None,
    notify: Callable[[str], None],
) -> Path:
    """Make the generations that the folder lacks, and return the path of the latest network."""
    check_origin(origin, settings, steps)
    if origin.generations >= len(steps):
        return origin.folder.parent / NETWORK
    if find_spec("torch") is None:
        raise GygesError('training needs the train extra: pip install ".[train]" in a checkout')
    from gyges_engine.training.learner import Learner, choose_device  # PyTorch imports slowly.

    folder, chosen_device = origin.folder, choose_device(device, notify)
    with (
        closing(open_journal(origin, settings)) as journal,
        open_pool(SelfPlayer, concurrency=concurrency, scheduler=scheduler, notify=notify) as pool,
        closing(Pipeline(pool, settings)) as games,
    ):
        log = read_log(journal, origin, steps)
        done = range(origin.generations + 1, origin.generations + len(log) + 1)
        replay = Replay(folder, done if settings.heads.has_value else range(0), settings.window)

        api.load("inputs", "gradients", *(() if scheduler else ("search", "selfplay")))
        learner = Learner(settings, origin.weights, chosen_device)

        def play_after(generation: int, weights: Weights) -> None:
            if generation + 2 <= len(steps):
                player = origin.weights if settings.fixed_player else weights
                games.submit(generation + 2, player, steps[generation + 1].depth)

        for generation in done.stop - 2, done.stop - 1:
            if generation in done:
                learner.restore(_checkpoint(folder, generation))
                play_after(generation, learner.weights())
            else:  # A policy that has learned nothing would only mislead the search.
                play_after(generation, Weights(learner.weights().value, origin.weights.policy))

        for generation, step in enumerate(steps[done.stop - 1 :], done.stop):
            began = perf_counter()
            fresh = games.collect(generation)
            waiting = perf_counter() - began
            if settings.heads.has_value:
                replay.add(generation, fresh.roots)
            random = np.random.default_rng((settings.seed, generation))
            figures = learner.learn(fresh, replay, step.rate, random)
            weights = learner.weights()
            play_after(generation, weights)

            learner.save(_checkpoint(folder, generation))
            write_bytes(folder / NETWORK, weights.to_bytes())
            record = {
                "step": asdict(step),
                "samples": len(fresh.roots) or len(fresh.inner),
                "figures": figures,
                "waiting": waiting,
                "seconds": perf_counter() - began,
            }
            log.append(record)
            journal.append(record)
            _checkpoint(folder, generation - 2).unlink(missing_ok=True)
            write_text(folder / "curve.svg", progress.curves(log))
            notify(progress.line(record, generation, len(steps)))
    return folder / NETWORK


def _checkpoint(folder: Path, generation: int) -> Path:
    return folder / f"learner-{generation}.npz"
