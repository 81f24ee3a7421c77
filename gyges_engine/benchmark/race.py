"""Racing other move generators against ours, in rounds in which each has a turn on each set.

The turns are tasks of a pool, one at a time, so that none disturbs another.
"""

import contextlib
import math
import os
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import psutil

from gyges_engine.benchmark import machine
from gyges_engine.benchmark.loops import SHORTEST_PASS
from gyges_engine.benchmark.positions import DATA
from gyges_engine.benchmark.rivals import PerftRival, StopwatchRival, Timing
from gyges_engine.benchmark.timer import ChecksumError
from gyges_engine.game import Rules, read_positions
from gyges_engine.jobs import JsonObject, Pool, open_pool
from gyges_engine.protocol import EngineDied, EngineError
from gyges_engine.protocol.client.command import resolve_command

FEWEST_ROUNDS = 5
_MOST_CRASHES = 3
_SHIPPED = {"games": DATA / "positions.txt", "early": DATA / "early.txt"}


class Entrant(NamedTuple):
    command: str
    is_stopwatch: bool = False


@dataclass(frozen=True, kw_only=True)
class Plan:
    entrants: Sequence[Entrant]
    positions: Sequence[str] = ()
    """The user's own, in place of the shipped sets."""
    rules: Rules | None = None
    """None for the first that all play. A stopwatch is then taken to play `helios`."""
    depth: int | None = None
    """None for a depth that suits each engine."""
    timeout: float = 120.0

    @property
    def sets(self) -> Sequence[str]:
        return ["file"] if self.positions else [*_SHIPPED]


class _Track:
    """A worker's state: the running programs. They share its core, since cores differ in speed."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._rivals: dict[tuple[int, Path | None], PerftRival | StopwatchRival] = {}
        self._files, self._cleanup = dict(_SHIPPED), contextlib.ExitStack()
        self._read = cache(read_positions)
        if plan.positions:
            lines = [*plan.positions] * math.ceil(SHORTEST_PASS / len(plan.positions))
            folder = self._cleanup.enter_context(TemporaryDirectory(prefix="gyges-bench-"))
            self._files["file"] = Path(folder, "positions.txt")
            self._files["file"].write_text("\n".join([*lines, ""]), "ascii", newline="\n")
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, {psutil.Process().cpu_num()})

    def close(self) -> None:
        with self._cleanup:
            for rival in self._rivals.values():
                rival.close()

    def describe(self, _: None) -> JsonObject:
        return machine.description()

    def introduce(self, entrant: int) -> tuple[str, Sequence[Rules] | None]:
        """An entrant's name, and the rules that it plays, if it says."""
        command, is_stopwatch = self._plan.entrants[entrant]
        if is_stopwatch:
            resolve_command(command)
            return command, None
        rival = PerftRival(command, self._plan.depth, self._plan.timeout)
        self._rivals[entrant, None] = rival
        return rival.engine.name, rival.engine.supported_rules

    def take_turn(self, task: tuple[int, str, Rules, int]) -> list[Timing]:
        """A program that is not running, as after a crash, is started."""
        entrant, set_name, rules, turn = task
        plan, file = self._plan, self._files[set_name]
        command, is_stopwatch = plan.entrants[entrant]
        key = entrant, file if is_stopwatch else None
        if key not in self._rivals:
            self._rivals[key] = (
                StopwatchRival(command, file, rules, plan.timeout)
                if is_stopwatch
                else PerftRival(command, plan.depth, plan.timeout)
            )
        try:
            return self._rivals[key].compare(self._read(file, rules), turn)
        except (EngineError, ChecksumError):
            self._rivals.pop(key).close()
            raise


class Race:
    """`open_race` makes one. A program that fails is noted in `faults`, and the others go on."""

    def __init__(self, plan: Plan, pool: Pool[_Track], notify: Callable[[str], None]) -> None:
        self._plan, self._pool, self._notify = plan, pool, notify
        self._machine = self._ask(_Track.describe, None)
        known = [self._ask(_Track.introduce, entrant) for entrant in range(len(plan.entrants))]
        names = [name for name, _ in known]
        self.names = [
            f"{name} ({names[:number].count(name) + 1})" if name in names[:number] else name
            for number, name in enumerate(names)
        ]
        self.rules = self._choose_rules([played for _, played in known])
        self.faults: list[tuple[int, str]] = []
        self._running = list(range(len(names)))
        self.timings = [defaultdict[tuple[str, str], list[Timing]](list) for _ in names]
        """For each entrant, by set and work."""

    def run(self, seconds: float) -> Iterator[float]:
        """Go on for about `seconds` for each program. Yields the share that is done."""
        started, rounds, share = perf_counter(), 0, 0.0
        while share < 1:
            for entrant in list(self._running):
                for set_name in self._plan.sets:
                    if entrant in self._running:
                        self._take_turn(entrant, set_name, rounds)
            rounds += 1
            allowed = seconds * len(self._running)
            by_time = (perf_counter() - started) / allowed if allowed else 1
            share = min(rounds / FEWEST_ROUNDS, by_time, 1) if self._running else 1
            yield share

    def results(self) -> JsonObject:
        """What `--json` prints."""
        programs = [
            {
                "name": self.names[number],
                "command": entrant.command,
                "faults": [fault for faulty, fault in self.faults if faulty == number],
                "rows": [_row(*key, timings) for key, timings in self.timings[number].items()],
            }
            for number, entrant in enumerate(self._plan.entrants)
        ]
        return {"programs": programs, "rules": self.rules.name, **self._machine}

    def _ask(self, method: Callable[[_Track, Any], Any], item: object) -> Any:
        return next(self._pool.map(method, [item]))

    def _choose_rules(self, played: Sequence[Sequence[Rules] | None]) -> Rules:
        has_stopwatch = any(entrant.is_stopwatch for entrant in self._plan.entrants)
        wanted = self._plan.rules or (Rules.HELIOS if has_stopwatch else None)
        candidates = [wanted] if wanted else [*Rules.ALL]
        for name, offered in zip(self.names, played, strict=True):
            if not (fitting := [r for r in candidates if offered is None or r in offered]):
                lacking = " or ".join(map(str, candidates))
                raise EngineError(f"{name} does not play {lacking} rules; see --rules")
            candidates = fitting
        return candidates[0]

    def _take_turn(self, entrant: int, set_name: str, turn: int) -> None:
        try:
            for timing in self._ask(_Track.take_turn, (entrant, set_name, self.rules, turn)):
                self.timings[entrant][set_name, timing.work].append(timing)
        except (EngineError, ChecksumError) as error:
            self.faults.append((entrant, str(error)))
            self._notify(f"{self.names[entrant]}: {error}")
            if isinstance(error, ChecksumError):
                self.timings[entrant].clear()
            count = sum(faulty == entrant for faulty, _ in self.faults)
            if count == _MOST_CRASHES or not isinstance(error, EngineDied):
                self._running.remove(entrant)


@contextlib.contextmanager
def open_race(
    plan: Plan, scheduler: str | None = None, notify: Callable[[str], None] = lambda message: None
) -> Iterator[Race]:
    """Start the programs. Raises EngineError if one cannot start, or lacks the rules."""
    with open_pool(
        partial(_Track, plan), concurrency=1, scheduler=scheduler, notify=notify
    ) as pool:
        yield Race(plan, pool, notify)


def _row(set_name: str, work: str, timings: Sequence[Timing]) -> JsonObject:
    """Medians and quartiles over the rounds. A figure that is lost in the noise is None."""
    timed = [timing for timing in timings if timing.amount > 0]
    row: JsonObject = {"positions": set_name, "work": work, "rounds": len(timed)}
    ratios = [timing.theirs / timing.ours for timing in timed]
    low, ratio, high = statistics.quantiles(ratios, method="inclusive") if ratios[1:] else (0, 0, 0)
    if low <= 0:
        return row | dict.fromkeys(("ratio", "low", "high", "speed", "our_speed"))
    return row | {
        "ratio": ratio,
        "low": low,
        "high": high,
        "speed": 1 / statistics.median(timing.theirs / timing.amount for timing in timed),
        "our_speed": 1 / statistics.median(timing.ours / timing.amount for timing in timed),
    }
