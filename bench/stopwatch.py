"""This engine as a stopwatch: `python bench/stopwatch.py POSITIONS`. See docs/benchmarks.md."""

import sys
from time import perf_counter

from gyges_engine.benchmark.loops import passes
from gyges_engine.benchmark.positions import from_file


def main(path):
    positions = from_file(path, "helios")
    loops = passes(positions)
    for line in sys.stdin:
        run = loops[line.strip()]
        started = perf_counter()
        checksum = run()
        print(1e9 * (perf_counter() - started) / len(positions), checksum, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
