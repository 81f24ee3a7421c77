"""A pair's halves are its two squares. A piece's are its links, and the rest of its pattern."""

import numpy as np
from numpy.typing import NDArray

from gyges_engine.game.board import SQUARES, WIDTH
from gyges_engine.kernel.api import architecture

UNPICKED = (1 << architecture.LINK_PLANES) - 1
"""No piece has this half. The rows that no piece can pick are given it, so that they stay zero and
take no room in a file."""

_STATES = 16
"""The most states of one half."""

Numbers = NDArray[np.int64]


def half_rows(shape: architecture.HeadShape) -> tuple[Numbers, int]:
    """For each of a head's rows, the rows of its two halves; and the number of those."""
    bucket, row = np.divmod(np.arange(shape.buckets * shape.rows), shape.rows)
    can_be_picked = np.ones(len(row), bool)
    if shape == architecture.VALUE:
        pattern, place = np.divmod(row, architecture.PLACES)
        is_situation = row >= shape.pattern_rows
        states = np.stack(np.divmod(pattern, 1 << architecture.LINK_PLANES), axis=1)
        # A situation's halves are its two rule flags, each with the threat. No game has both flags.
        states[is_situation] = place[is_situation, None] & [0b101, 0b110]
        place[is_situation] = architecture.PLACES
        can_be_picked = _fits(pattern, place) | is_situation
        can_be_picked[architecture.MISSING_PIECE_ROW] = True
    else:
        place, pattern = np.divmod(row, architecture.PAIR_PATTERNS)
        states = np.array(list(map(architecture.file_states, pattern)))
    place += bucket * (place.max() + 1)
    halves = (2 * place[:, None] + [0, 1]) * _STATES + states
    return np.where(can_be_picked[:, None], halves, UNPICKED), 2 * (place.max() + 1) * _STATES


def _fits(pattern: Numbers, place: Numbers) -> NDArray[np.bool_]:
    """No link leaves the board, and a piece on an end row is on a base line."""
    row, file = np.divmod(place % SQUARES, WIDTH)
    planes = architecture.PiecePlanes._make(
        pattern >> plane & 1 for plane in range(len(architecture.PiecePlanes._fields))
    )
    leaves = planes.west_link & (file == 0) | planes.east_link & (file == WIDTH - 1)
    leaves |= planes.south_link & (row == 0) | planes.north_link & (row == WIDTH - 1)
    fits: NDArray[np.bool_] = leaves | (1 - planes.base_lines) & (row % (WIDTH - 1) == 0) == 0
    return fits
