"""A square's *pattern* is its bit in each of some planes. With its cell, it picks weights."""

from ctypes import c_int8

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.structs import Ints, constants
from gyges_engine.kernel.jit.vectors import store
from gyges_engine.kernel.movegen.board import EACH_ROW, FILES, ROW

_SQUARES = [divmod(index - ROW, ROW) for index in range(ROW * ROW)]
CELL_AT = constants(c_int8, (row * FILES + file for row, file in _SQUARES))
IMAGE_AT = constants(c_int8, (row * FILES + FILES - 1 - file for row, file in _SQUARES))
"""By a square's index: its cell, and that of its mirror image."""


@inline
def store_patterns(planes: tuple[int, ...], files: Ints, lanes: int) -> None:
    """For planes that are vectors: a word for each file and lane, with a byte for each row."""
    for file in range(FILES):
        word = planes[0] & 0
        for plane in range(len(planes)):
            word |= (planes[plane] >> file & EACH_ROW) << plane
        store(files, file * lanes, word)


@inline
def pattern_on(files: Ints, lanes: int, lane: int, index: int) -> int:
    file = index % ROW
    return files[file * lanes + lane] >> index - file & 0xFF
