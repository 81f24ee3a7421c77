"""The whole game with a few pieces, solved backwards. It needs only the plain move generator.

No move but a goal changes the set of pieces, so each set is a game of its own. Boards are seen
from the mover's side, as in `batch`, so one table serves both players.
"""

from itertools import combinations, permutations

import numpy as np

from gyges_engine import batch

DRAWN = 0
_BOARDS_AT_ONCE = 20_000


class Tablebase:
    """`plies[n]` is the length of best play on `boards[n]`: odd if the mover wins, or DRAWN."""

    def __init__(self, sizes, rules):
        self.rules, self._pieces = rules, len(sizes)
        squares = np.array([*combinations(range(36), len(sizes))])
        orders = np.array(sorted(set(permutations(sizes))), np.uint8)
        self._square_ranks, self._order_ranks = _ranks(squares, 36), _ranks(orders, 4)
        self._orders = len(orders)
        cells = np.zeros((len(squares), len(orders), 36), np.uint8)
        np.put_along_axis(cells, squares[:, None], orders[None], axis=2)
        self.boards = cells.reshape(-1, 6, 6)
        self.plies = self._solve()

    def __getitem__(self, position):
        return int(self.plies[self._numbers(batch.to_boards([position], self.rules))[0]])

    def _numbers(self, boards):
        cells = boards.reshape(-1)
        places = np.flatnonzero(cells != 0).reshape(-1, self._pieces)
        squares = self._square_ranks[_digits(places % 36, 36)]
        return squares * self._orders + self._order_ranks[_digits(cells[places], 4)]

    def _solve(self):
        plies = np.zeros(len(self.boards), np.int16)
        parents, children = [], []
        for first in range(0, len(self.boards), _BOARDS_AT_ONCE):
            moves = batch.children(self.boards[first : first + _BOARDS_AT_ONCE], self.rules)
            plies[first + moves.parents[moves.won]] = 1
            is_open = plies[first + moves.parents] == DRAWN
            parents.append((first + moves.parents[is_open]).astype(np.int32))
            children.append(self._numbers(moves.boards[is_open]))
        parents, children = np.concatenate(parents), np.concatenate(children)

        # A board is lost when its last escape is gone. One without a move loses none: a draw.
        escapes = np.bincount(parents, minlength=len(plies))
        last = 1
        while len(reached := parents[(plies == last)[children]]):
            if last % 2:
                escapes -= np.bincount(reached, minlength=len(plies))
                reached = reached[escapes[reached] == 0]
            last += 1
            plies[reached[plies[reached] == DRAWN]] = last
        return plies


def _digits(rows, base):
    return rows @ base ** np.arange(rows.shape[1])


def _ranks(rows, base):
    """An array that gives each row's number, at the place that its digits spell."""
    ranks = np.zeros(base ** rows.shape[1], np.int32)
    ranks[_digits(rows, base)] = np.arange(len(rows))
    return ranks
