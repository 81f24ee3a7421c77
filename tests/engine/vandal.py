"""Damages the hash table before each search. As a program, it is the real engine so afflicted."""

import numpy as np

from gyges_engine.kernel import api
from gyges_engine.kernel.movegen.moves import MOVE_MASK


def _entries(memory):
    """Rows of an entry's data, and its key XOR that data."""
    return np.frombuffer(memory._words, np.int64).reshape(-1, 2)


def plant_moves(memory, rng):
    """Give each entry another move, and keep its check word right, so that it is still found."""
    entries = _entries(memory)
    used = np.flatnonzero(entries[:, 0])
    moves = entries[used, 0] & MOVE_MASK
    # Another entry's move is often legal here, or careless. Random bits are neither.
    noise = rng.integers(0, MOVE_MASK + 1, len(used))
    planted = np.where(rng.random(len(used)) < 0.5, rng.permutation(moves), noise)
    entries[used] ^= (moves ^ planted)[:, None]


def tear(memory, rng):
    """Halves of different writes, as two threads can leave them."""
    entries = _entries(memory)
    used = np.flatnonzero(entries[:, 0])[::2]
    entries[used, 0] = rng.permutation(entries[used, 0])


def tear_lists(memory, rng):
    """In every second cached move list, one word comes from another."""
    lists = np.frombuffer(memory._lists, np.int64).reshape(len(memory._lists), -1)
    used = np.flatnonzero(lists[:, 0] | lists[:, 1])[::2]
    words = rng.integers(0, lists.shape[1], len(used))
    lists[used, words] = lists[rng.permutation(used), words]


def tear_best_children(memory, rng):
    slots = np.frombuffer(memory._best_children, np.int64).reshape(-1, 2)
    used = np.flatnonzero(slots[:, 0])[::2]
    slots[used, 0] = rng.permutation(slots[used, 0])


def scribble(memory, rng):
    entries = _entries(memory)
    entries[::2] = rng.integers(-(2**63), 2**63, entries[::2].shape)


def before_each_iteration(damage, replace=setattr):
    part, rng = api.search, np.random.default_rng(0)
    new_searcher, search = part.Searcher.__init__, part.Searcher.search

    def remembering(searcher, memory):
        new_searcher(searcher, memory)
        searcher.victim = memory

    def damaging(searcher, *arguments, **options):
        damage(searcher.victim, rng)
        return search(searcher, *arguments, **options)

    replace(part.Searcher, "__init__", remembering)
    replace(part.Searcher, "search", damaging)


if __name__ == "__main__":
    from gyges_engine.protocol.server import main

    before_each_iteration(plant_moves)
    main()
