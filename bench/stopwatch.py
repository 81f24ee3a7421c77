"""This engine as a stopwatch: `python bench/stopwatch.py POSITIONS`.

A stopwatch is a program that times its own move generator, under the helios rules. Its last
argument is a file with one position a line. For each line of its input it makes one pass over them
on one thread, and prints and flushes `NANOSECONDS_PER_POSITION CHECKSUM`. The lines are:

    move_sets     find all moves, in the program's own form; any checksum that repeats
    move_list     also write out every move; the checksum is the number of moves
    win_test      tell whether the mover can score at once; the number of positions where he can
    losing_moves  find the moves that leave the opponent a win; the number of such moves

The last three give 303983, 0 and 179314 on gyges_engine/data/positions.txt, and 328856, 70 and
44426 on early.txt. This one also takes each line with `_single`, for one board at a time.
"""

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
