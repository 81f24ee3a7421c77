"""This engine as a stopwatch: `python -m gyges_engine.benchmark.stopwatch POSITIONS`.

The page for engine authors gives the protocol. This one also takes each loop's name with
`_single`, for one board at a time. The benchmarks run this file with the last release too.
"""

import os
import sys
from time import perf_counter

from gyges_engine.benchmark.loops import passes
from gyges_engine.benchmark.positions import from_file


def main(path: str) -> None:
    positions = from_file(path, os.environ.get("GYGES_RULES", "helios"))
    loops = passes(positions)
    for line in sys.stdin:
        if (run := loops.get(line.strip())) is None:
            print("none", flush=True)
            continue
        started = perf_counter()
        checksum = run()
        print(1e9 * (perf_counter() - started) / len(positions), checksum, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
