"""Other programs' move generators, each timed beside ours. A wrong count raises ChecksumError."""

import math
import os
import random
import re
import statistics
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from gyges_engine.benchmark import loops
from gyges_engine.benchmark.loops import LOOPS, SINGLE
from gyges_engine.benchmark.timer import ChecksumError, check
from gyges_engine.game import Position, Rules, Side
from gyges_engine.kernel import api
from gyges_engine.protocol import EngineError, EngineProcess
from gyges_engine.protocol.client.command import resolve_command
from gyges_engine.protocol.client.connection import Connection, deadline_after

OUR_STOPWATCH = [sys.executable, "-m", "gyges_engine.benchmark.stopwatch"]

_ANSWER = re.compile(r"none|([0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)\s+(-?[0-9]{1,30})")
_PASSES = 3
"""The first pass finds the caches cold, so the median of several counts, unless they are slow."""
_SLOW_SECONDS = 0.05

_PROBES = 3
"""So many positions decide the depth."""
_MOST_BOARDS = 2_000_000
_MOST_SECONDS = 3.0
DEEPEST = 10


class Timing(NamedTuple):
    """The seconds that a rival and we took over the same work."""

    work: str
    amount: int
    """Sequences of a perft, or else positions."""
    theirs: float
    ours: float


class PerftRival:
    """An engine that answers `go perft`. Ours is the kernel itself, with no protocol."""

    def __init__(self, command: str, depth: int | None, timeout: float) -> None:
        self.engine = EngineProcess(command)
        self._depth, self._timeout = depth, timeout

    def close(self) -> None:
        self.engine.close()

    def compare(self, positions: Sequence[Position], turn: int) -> list[Timing]:
        """Each turn takes another position, so that no hash table knows the answer."""
        # Neighbours in a file may be of one game, and only a few are timed.
        positions = random.Random(0).sample(positions, len(positions))
        self._depth = self._depth or self._choose_depth(positions[-_PROBES:])
        return [self._last_ply(positions[turn % len(positions)], self._depth)]

    def _last_ply(self, position: Position, depth: int) -> Timing:
        """What a perft costs beyond the one that is a ply shallower.

        The two send the same commands and get as many lines, so the protocol's cost cancels.
        """
        self.engine.new_game(position.rules)
        shallow, deep = (self._perft(position, plies) for plies in (depth - 1, depth))
        more = deep.amount - shallow.amount
        # Ours has no such cost, so its share is taken, which noise cannot make negative.
        ours = deep.ours * more / max(deep.amount, 1)
        return Timing(deep.work, more, deep.theirs - shallow.theirs, ours)

    def _perft(self, position: Position, depth: int) -> Timing:
        """Theirs goes first, so that its timeout ends a depth that is far too large."""
        case = f'{depth} "{position}" --rules {position.rules}'
        try:
            answer = self.engine.perft(position, depth, timeout=self._timeout)
        except EngineError as error:
            raise type(error)(f"{error}, in perft {case}") from None
        counter = api.perft.new_counter(position.rules.flags, hash_mb=0, bulk=True)
        started = perf_counter()
        count = api.perft.count(counter, position.cells, position.turn is Side.NORTH, depth)
        ours = perf_counter() - started
        by_move = sum(below for _, below in answer.rows) if answer.rows else count
        for found in by_move, answer.total:
            if found != count:
                raise ChecksumError(
                    f"it counts {found:,} where {count:,} is right; "
                    f"`gyges perft {case} --engine COMMAND` looks for the cause"
                )
        return Timing(f"perft {depth}", count, answer.elapsed, ours)

    def _choose_depth(self, probes: Sequence[Position]) -> int:
        """The last depth before one that would be too large, or too slow for this engine."""
        for depth in range(2, DEEPEST):
            timings = [self._last_ply(position, depth) for position in probes]
            sequences = statistics.fmean(timing.amount for timing in timings)
            branching = max(sequences, 1) ** (1 / depth)
            seconds = min(timing.theirs for timing in timings)
            if sequences > _MOST_BOARDS or seconds * branching > _MOST_SECONDS:
                return depth
        return DEEPEST


class Stopwatch:
    """A program that times its own loops over a file of positions."""

    def __init__(
        self,
        command: str | Sequence[str],
        file: Path,
        timeout: float | None = None,
        environment: Mapping[str, str] = {},
    ) -> None:
        words = resolve_command(OUR_STOPWATCH if command == "self" else command)
        self._connection = Connection([*words, str(file)], env={**os.environ, **environment})
        self.pid, self._timeout = self._connection.pid, timeout

    def close(self) -> None:
        self._connection.kill()

    def time(self, loop: str) -> tuple[float, int] | None:
        """Nanoseconds a position, and the checksum; None if the program lacks this loop."""
        times, checksums, enough = [], [], deadline_after(_SLOW_SECONDS)
        for _ in range(_PASSES):
            self._connection.send(loop)
            deadline, awaited = deadline_after(self._timeout), f"answer to {loop}"
            while not (answer := _ANSWER.fullmatch(self._connection.receive(deadline, awaited))):
                pass
            if answer[0] == "none":
                return None
            times.append(float(answer[1]))
            checksums.append(int(answer[2]))
            check(f"{loop}, repeated,", checksums[-1], checksums[0])
            if not 0 < times[-1] < math.inf:
                raise EngineError(f"{loop} cannot take {times[-1]:g} nanoseconds")
            if perf_counter() > enough:
                break
        return statistics.median(times), checksums[0]


class StopwatchRival:
    """Another program's stopwatch beside ours, on the positions of one file."""

    def __init__(self, command: str, file: Path, rules: Rules, timeout: float) -> None:
        environment = {"GYGES_RULES": rules.name}
        self._theirs = Stopwatch(command, file, timeout, environment)
        self._ours = Stopwatch(OUR_STOPWATCH, file, None, environment)
        self._move_sets: int | None = None
        """Not every form of move sets can be counted, so any checksum that repeats will do."""

    def close(self) -> None:
        self._theirs.close()
        self._ours.close()

    def compare(self, positions: Sequence[Position], turn: int) -> list[Timing]:
        """Each of its loops, against ours on many boards and on one at a time."""
        timings, scale = [], len(positions) / 1e9
        for loop in LOOPS:
            if (theirs := self._theirs.time(loop)) is None:
                continue
            for work in loop, loop + SINGLE:
                ours = self._ours.time(work)
                assert ours is not None
                self._check(loop, theirs[1], ours[1], positions)
                timings.append(Timing(work, len(positions), theirs[0] * scale, ours[0] * scale))
        if not timings:
            raise EngineError("it has none of the loops")
        return timings

    def _check(self, loop: str, found: int, right: int, positions: Sequence[Position]) -> None:
        if loop == "move_sets":
            self._move_sets = found if self._move_sets is None else self._move_sets
            check(f"{loop}, repeated,", found, self._move_sets)
        elif found != right:
            fitting = [
                rules.name
                for rules in Rules.ALL
                if loops.passes([each.with_rules(rules) for each in positions])[loop]() == found
            ]
            hint = f"; that is right with --rules {fitting[0]}" if fitting else ""
            raise ChecksumError(f"{loop} gave the checksum {found:,}, and {right:,} is right{hint}")
