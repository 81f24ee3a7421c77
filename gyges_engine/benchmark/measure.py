"""One run of the benchmark."""

import math
import statistics
from collections.abc import Sequence
from functools import partial
from typing import Any

from gyges_engine.benchmark import machine
from gyges_engine.benchmark.loops import SHORTEST_PASS, checked_passes
from gyges_engine.benchmark.positions import with_wins
from gyges_engine.benchmark.timer import FEWEST_REPEATS, Figure, Workload, check, time_in_turn
from gyges_engine.engine.perft import perft
from gyges_engine.engine.signature import signature
from gyges_engine.game import Position, Rules

LOOP_SECONDS = 1.0

PERFTS = {
    Rules.parse("classic").flags: (3, 16_654_346),
    Rules.parse("modern").flags: (3, 16_734_550),
    Rules.parse("helios").flags: (3, 16_825_500),
    Rules.parse("classic+no-replacement").flags: (5, 16_759_740),
    Rules.parse("modern+no-replacement").flags: (5, 18_157_324),
    Rules.parse("helios+no-replacement").flags: (5, 19_325_434),
}
"""The depth and the count of a perft from `standard`. `two-rows` changes none of them."""
PERFT_SECONDS = 0.7


def measure(positions: Sequence[Position]) -> dict[str, Any]:
    """The object that `--json` prints. Raises ChecksumError if timed code gave a wrong result."""
    rules = positions[0].rules
    loops, clock_ghz = _time_loops(positions)
    speeds = {**_time_perft(rules), "search": _time_search()}
    figures = loops | speeds
    return {
        **{name: round(figure.median, 2) for name, figure in loops.items()},
        **{name: round(figure.median) for name, figure in speeds.items()},
        "signature": speeds["search"].checksum,
        "cycles": {name: round(figure.median * clock_ghz, 1) for name, figure in loops.items()},
        "spread": {name: round(figure.spread, 4) for name, figure in figures.items()},
        "repeats": {name: figure.repeats for name, figure in figures.items()},
        "checksums": {name: figure.checksum for name, figure in figures.items()},
        "positions": len(positions),
        "rules": rules.name,
        "clock_ghz": round(clock_ghz, 2),
        **machine.description(),
    }


def _time_loops(positions: Sequence[Position]) -> tuple[dict[str, Figure], float]:
    """Nanoseconds a position for each loop, and the clock's gigahertz meanwhile."""
    # A win test that always said no would pass on a set that has no win.
    for name, work in checked_passes(with_wins(positions[0].rules)).items():
        check(f"{name}, on positions with wins,", work.run(), work.checksum)

    copies = math.ceil(SHORTEST_PASS / len(positions))
    works = checked_passes([*positions] * copies)
    times = time_in_turn({**works, "clock": machine.clock_chain()}, LOOP_SECONDS)
    scale = 1e9 / (len(positions) * copies)
    figures = {
        name: Figure.of([seconds * scale for seconds in times[name]], work.checksum // copies)
        for name, work in works.items()
    }
    return figures, machine.CHAIN_CYCLES / statistics.median(times["clock"]) / 1e9


def _time_perft(rules: Rules) -> dict[str, Figure]:
    depth, count = PERFTS[rules.flags]
    run = partial(perft, Position.parse("standard", rules), depth)
    works = {
        "perft_bulk": Workload(partial(run, bulk=True), count),
        "perft_no_bulk": Workload(partial(run, bulk=False), count),
    }
    return {
        name: Figure.of([count / seconds for seconds in times], count)
        for name, times in time_in_turn(works, PERFT_SECONDS).items()
    }


def _time_search() -> Figure:
    runs = [signature() for _ in range(FEWEST_REPEATS)]
    for nodes, _ in runs:
        check("the repeated search", nodes, runs[0][0])
    return Figure.of([nodes / seconds for nodes, seconds in runs], runs[0][0])
