"""The numbers that pass between the kernel and the rest, in plain Python.

A move's code is `start | landing << 6 | drop << 12`. Squares count from 0 (a1) to 35 (f6),
whoever moves. A rule set is a sum of flags.
"""

from typing import Final

GOAL: Final = 36
NO_DROP: Final = 63

EDGES: Final = 1
"""A route may not use an edge twice. Without this flag, it may not enter a square twice."""
END_ON_START: Final = 2
"""A move may end where it began."""
NEXT_ROW: Final = 4
"""If the base line is blocked, the next row that can move does."""
NO_REPLACEMENT: Final = 8
"""A piece that lands on another must bounce."""


def pack(start: int, landing: int, drop: int) -> int:
    return start | landing << 6 | drop << 12


def unpack(code: int) -> tuple[int, int, int]:
    return code & 63, code >> 6 & 63, code >> 12
