"""A pair's halves are its two squares. A piece's are its links, and the rest of its pattern."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.game.board import SQUARES, WIDTH
from gyges_engine.kernel.api import architecture

_STATES = 16
"""The most states of one half."""

Numbers = NDArray[np.int64]


class Halves(NamedTuple):
    of_rows: Numbers
    """For each of a head's rows, the rows of its two halves."""
    total: int
    picked: int
    """Any half after so many is for rows that no board picks. They stay zero, and compress well."""


def half_rows(shape: architecture.HeadShape) -> Halves:
    return _of_pairs(shape) if shape.reads_pairs else _of_pieces(shape)


def _numbered(place: Numbers, states: Numbers) -> tuple[Numbers, int]:
    half: Numbers = 2 * place[:, None] + np.arange(2)
    return half * _STATES + states, int(half.max() + 1) * _STATES


def _of_pairs(shape: architecture.HeadShape) -> Halves:
    bucket, row = np.divmod(np.arange(shape.buckets * shape.rows), shape.rows)
    place, pattern = np.divmod(row, architecture.PAIR_PATTERNS)
    states = np.array([*map(architecture.file_states, range(architecture.PAIR_PATTERNS))])
    halves, total = _numbered(place + bucket * (place.max() + 1), states[pattern])
    return Halves(halves, total, picked=total)


def _of_pieces(shape: architecture.HeadShape) -> Halves:
    row = np.arange(shape.rows)
    pattern, place = np.divmod(row, architecture.PLACES)
    is_situation = row >= shape.pattern_rows
    states = np.stack(np.divmod(pattern, 1 << architecture.LINK_PLANES), axis=1)
    states[is_situation] = place[is_situation, None]
    if shape == architecture.VALUE:
        # The halves are the two rule flags, each with the threat. Few games have both flags.
        states[is_situation] &= [0b101, 0b110]
    place[is_situation] = architecture.PLACES
    is_picked = _fits(pattern, place) | is_situation | (row == architecture.MISSING_PIECE_ROW)
    halves, spare = _numbered(place, states)
    return Halves(np.where(is_picked[:, None], halves, spare), spare + 1, picked=spare)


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
