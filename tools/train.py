"""Train a network by self-play, from nothing: python tools/train.py FOLDER

Each generation plays games with the latest network, then learns from the recent ones. The same
options give the same network, however many processes play. Run the command again to resume, or
with more stages to go on. FOLDER/latest.net is the result, and FOLDER/curve.svg the curve.
"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from time import perf_counter
from typing import Annotated

import numpy as np
import typer
from training import curve
from training.learner import Learner
from training.replay import Replay, Samples, examples

from gyges_engine import GygesError, Rules
from gyges_engine.engine.network import MAX_WIDTH, Weights
from gyges_engine.engine.selfplay import Order, SelfPlayer
from gyges_engine.jobs import JobError, Journal, LogFormat, Pool, open_pool
from gyges_engine.kernel.api.network_shape import BLOCK
from gyges_engine.textfile import write_bytes, write_text

LOG = LogFormat("training.jsonl", "gyges-training", 1)
STAGES = ["50:1:0.002", "70:2:0.001", "120:2:0.0003", "60:3:0.0002", "30:3:0.00002"]

BATCH = 4096
REUSE = 5
"""How often each sample is learned from, on average."""
EXPLORATION, DECAY, ODD_STARTS = 0.15, 0.7, 0.04
ORDERS = (Rules.CLASSIC, Rules.MODERN, Rules.CLASSIC, Rules.HELIOS) * 4
"""A generation's tasks. The two rule sets about edges share their inputs, and so their half."""


@dataclass(frozen=True)
class Step:
    """What one generation does."""

    depth: float
    rate: float


def schedule(stages: list[str]) -> Iterator[Step]:
    """The learning rate glides from each stage's to the next, and is reached at the stage's end."""
    previous = None
    for stage in stages:
        try:
            count, depth, rate = map(float, stage.split(":"))
            if not (count.is_integer() and count >= 1 and 1 <= depth <= 32 and 0 < rate < 1):
                raise ValueError
        except ValueError:
            raise GygesError(f"the stage {stage!r} is not like 20:1.5:0.002") from None
        for glide in np.geomspace(previous or rate, rate, int(count) + 1)[1:]:
            yield Step(depth, float(f"{glide:.4g}"))
        previous = rate


def play(
    pool: Pool[SelfPlayer], seed: tuple[int, ...], weights: Weights, depth: float, samples: int
) -> Samples:
    orders = (
        Order(
            seed=(*seed, number),
            weights=weights,
            rules=rules.flags,
            samples=-(-samples // len(ORDERS)),
            depth=depth,
            exploration=EXPLORATION,
            decay=DECAY,
            odd_starts=ODD_STARTS,
        )
        for number, rules in enumerate(ORDERS)
    )
    played = dict(pool.map(SelfPlayer.play, orders))
    return np.concatenate([played[task] for task in sorted(played)])


def entropy(labels: np.typing.NDArray[np.float32]) -> float:
    """The loss of a network that knew every label."""
    chance = np.clip(labels.astype(float), 1e-9, 1 - 1e-9)
    return float(-(chance * np.log(chance) + (1 - chance) * np.log1p(-chance)).mean())


def check_log(log: list[dict[str, object]], steps: list[Step], folder: Path) -> None:
    """Refuse a log that these steps cannot go on from."""
    for number, record in enumerate(log, 1):
        if "step" not in record or not isinstance(record.get("excess"), float):
            raise JobError(f"{folder / LOG.file_name}, record {number}: it is damaged")
        if number <= len(steps) and record["step"] != asdict(steps[number - 1]):
            raise JobError(f"generation {number} in {folder} was made by another stage")


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the log, the samples and the network.")],
    stage: Annotated[
        list[str], typer.Option(help="GENERATIONS:DEPTH:RATE, once for each stage.")
    ] = STAGES,
    width: Annotated[int, typer.Option(min=BLOCK, max=MAX_WIDTH, help="Hidden units.")] = 128,
    start: Annotated[
        Path | None, typer.Option(help="Go on from this network, and not from random weights.")
    ] = None,
    samples: Annotated[int, typer.Option(min=1000, help="Boards in a generation.")] = 200_000,
    window: Annotated[int, typer.Option(min=1, help="Generations to learn from.")] = 40,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    concurrency: Annotated[int | None, typer.Option(min=1, help="Processes that play.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask cluster to play on.")] = None,
) -> None:
    """Train a network by self-play. docs/training.md says how the shipped one was made."""
    if width % BLOCK:
        raise GygesError(f"the width must be a multiple of {BLOCK}")
    steps = list(schedule(stage))
    settings = {"width": width, "samples": samples, "window": window, "seed": seed}
    learner = Learner(width, seed)
    if start is not None:
        first = Weights.load(start)
        if len(first.value.output) // 2 > width:
            raise GygesError(
                f"{start} has {len(first.value.output) // 2} units, which --width must reach"
            )
        settings["start"] = zlib.crc32(first.value.hidden)
        learner.adopt(first)
    with (
        closing(Journal(folder, LOG, settings)) as journal,
        open_pool(SelfPlayer, concurrency=concurrency, scheduler=scheduler, notify=print) as pool,
    ):
        log = list(journal.records())
        check_log(log, steps, folder)
        replay = Replay(folder, len(log), window)
        if log:
            learner.restore(folder / f"learner-{len(log)}.npz")

        for generation, step in enumerate(steps[len(log) :], len(log) + 1):
            began, random = perf_counter(), np.random.default_rng((seed, generation))
            fresh = play(pool, (seed, generation), learner.weights(), step.depth, samples)
            replay.add(generation, fresh)
            loss = learner.learn(*examples(fresh, random), BATCH, step.rate)
            for _ in range(REUSE - 1):
                learner.learn(*examples(replay.draw(samples, random), random), BATCH, step.rate)

            learner.save(folder / f"learner-{generation}.npz")
            write_bytes(folder / "latest.net", learner.weights().to_bytes())
            excess, seconds = loss - entropy(fresh["label"]), perf_counter() - began
            log.append({"step": asdict(step), "loss": loss, "excess": excess, "seconds": seconds})
            journal.append(log[-1])
            (folder / f"learner-{generation - 1}.npz").unlink(missing_ok=True)
            made = range(samples, samples * generation + 1, samples)
            write_text(folder / "curve.svg", curve.draw(made, [r["excess"] for r in log]))
            print(
                f"generation {generation}/{len(steps)}  depth {step.depth:g}  rate {step.rate:.5f}"
                f"  loss {loss:.4f}  above the labels' {excess:.4f}  {seconds:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    try:
        typer.run(main)
    except (GygesError, OSError) as error:
        print(f"train: {error}", file=sys.stderr)
        sys.exit(2)
