"""Perft: the number of move sequences of a given length."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import takewhile
from typing import TYPE_CHECKING

from gyges_engine.engine.limit import check_range
from gyges_engine.engine.memory import check_hash_size, check_threads
from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import LimitError
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.position import advance
from gyges_engine.game.setups import legal_setups
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.threads import needing_threads

if TYPE_CHECKING:
    from gyges_engine.kernel.api.perft import Counter as KernelCounter

__all__ = ["PerftStopped", "divide", "divide_in_steps", "perft"]

_POLL_SECONDS = 0.005
_STEP_DEPTH = 3


class PerftStopped(Exception):
    """`stop` was set before the count was complete."""


def perft(
    position: Position,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    bulk: bool = True,
    stop: threading.Event | None = None,
) -> int:
    """Count the sequences of exactly `depth` plies.

    With `bulk`, the last ply's moves are counted from their sets; without, each is made.
    """
    counts = divide(position, depth, threads=threads, hash_mb=hash_mb, bulk=bulk, stop=stop)
    return sum(counts.values()) if depth else 1


def divide(
    position: Position,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    bulk: bool = True,
    stop: threading.Event | None = None,
) -> dict[Move, int]:
    """As `perft`, by first move."""
    check_range("depth", depth, 0, MAX_DEPTH)
    check_threads(threads)
    check_hash_size(hash_mb, least=0)
    moves = position.legal_moves() if depth else []
    if depth <= 1:
        return dict.fromkeys(moves, 1)

    api.load("perft")  # Here, where Ctrl-C is heard.
    counter = api.perft.new_counter(position.rules.flags, hash_mb, bulk)
    waiting, counts = iter(moves), Counter[Move]()

    def work() -> None:
        for move in waiting:
            if counter.stop[0]:
                return
            counts[move] = sum(_counts(counter, advance(position, move), depth - 1, MAX_DEPTH))

    with ThreadPoolExecutor(threads) as pool:
        try:
            with needing_threads(threads):
                workers = [pool.submit(work) for _ in range(threads)]
            while wait(workers, _POLL_SECONDS).not_done:
                if stop is not None and stop.is_set():
                    raise PerftStopped
                if any(worker.done() and worker.exception() for worker in workers):
                    break
        finally:
            counter.stop[0] = True
    for worker in workers:
        worker.result()
    return {move: counts[move] for move in moves}


def divide_in_steps(
    position: Position, depth: int, stop: threading.Event
) -> Pausing[dict[Move, int]]:
    """As `divide`, for an event loop: on the caller's thread, in steps of about a millisecond."""
    counter = api.perft.new_counter(position.rules.flags, 0, True)
    counts = dict.fromkeys(position.legal_moves(), 0)
    for move in counts:
        for count in _counts(counter, advance(position, move), depth - 1, _STEP_DEPTH):
            counts[move] += count
            yield
            if stop.is_set():
                raise PerftStopped
    return counts


def _counts(counter: KernelCounter, position: Position, depth: int, deepest: int) -> Iterator[int]:
    """The count in parts, each of which the kernel takes at most `deepest` plies to find."""
    if depth == 0 or position.winner or counter.stop[0]:
        yield int(depth == 0)
    elif position.in_setup and depth == 1:
        yield len(legal_setups(position.turn, position.rules))
    elif position.in_setup or depth > deepest:
        for move in takewhile(lambda _: not counter.stop[0], position.legal_moves()):
            yield from _counts(counter, advance(position, move), depth - 1, deepest)
    else:
        count = api.perft.count(counter, position.cells, position.turn is Side.NORTH, depth)
        if count >= api.perft.TOO_MANY:
            raise LimitError(f"there are more than {api.perft.TOO_MANY:,} sequences after one move")
        yield count
