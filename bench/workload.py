"""One piece of work in a process of its own: `python bench/workload.py NAME AMOUNT`.

It prints the seconds that the work took, and the most megabytes that the process held.
"""

import sys
from time import perf_counter

import numpy as np
import psutil
from peak_memory import MEGABYTE, peak_memory

from gyges_engine import Engine, Limit, Position, batch
from gyges_engine.benchmark.positions import built_in
from gyges_engine.kernel import api

NODES = 2_000_000


def positions(amount):
    boards = np.resize(batch.to_boards(built_in("classic")), (int(amount), 6, 6))
    batch.count_moves(boards[:1])
    return lambda: batch.count_moves(boards)


def nodes(amount, hash_mb=16):
    engine = Engine(hash_mb=hash_mb)
    engine.prepare()

    def search():
        assert engine.analyse(Position.parse(), Limit(nodes=int(amount))).nodes >= int(amount)

    return search


def hash_size(amount):
    return nodes(NODES, int(amount))


def compilation(part):
    assert not api.is_cached(part)
    return lambda: api.load(part)


def main(name, amount):
    prepare = {work.__name__: work for work in (positions, nodes, hash_size, compilation)}[name]
    run = prepare(amount)
    started = perf_counter()
    run()
    print(perf_counter() - started, peak_memory(psutil.Process()) / MEGABYTE)


if __name__ == "__main__":
    main(*sys.argv[1:])
