"""Results that must not depend on the processor. As a program, this prints the named ones."""

import json
import sys
import zlib

import boards

from gyges_engine import Rules
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import new_parameters
from gyges_engine.kernel.api.scores import INFINITY
from gyges_engine.network import shipped_weights

RULES = [
    Rules.parse(name).flags for name in ("classic", "modern", "helios", "classic+no-replacement")
]


def searches():
    """A search runs nearly all of the kernel, and its count of nodes shows any difference."""
    memory = api.search.Memory(1, new_parameters(), *shipped_weights().for_kernel)
    searcher, results = api.search.Searcher(memory), []
    for rules in RULES:
        for cells, north in boards.sample(20, boards.from_games) + boards.sample(10, seed=8):
            memory.begin(rules, north, frozenset())
            searcher.begin()
            score, pv, _ = searcher.search(cells, north, 4, -INFINITY, INFINITY)
            results.append([score, searcher.nodes, *pv])
    return results


def answers():
    part, timing, results = api.rules, api.timing, []
    chosen = boards.special() + boards.sample(60, seed=8)
    for rules in RULES:
        for question in (part.legal_moves, part.safe_moves, part.can_win, part.moving_row):
            results.append(zlib.crc32(repr([question(*board, rules) for board in chosen]).encode()))
        for first in range(0, len(chosen), 11):
            results.append(
                timing.win_test(timing.new_sample(chosen[first : first + 11], rules), False)
            )
    return results


if __name__ == "__main__":
    results = [globals()[name]() for name in sys.argv[1:]]
    from gyges_engine.kernel.jit.target import CODE_PATH

    print(json.dumps([CODE_PATH, *results]))
