"""The network's architecture, as data. The kernel, the file and the trainer all follow this module.

The network is NNUE-style. It has two heads: the *value* evaluates a board, and the *policy* orders
a board's children. In each, the inputs pick rows of hidden weights, and so does the *situation*,
which is what the head knows besides the board. The rows are summed, the sums pass through SCReLU
(the square of x clamped to 0…1), and each output is linear in the result. A second hidden layer
lowered the loss by under 2%, so there is none. The sums are not updated incrementally, because
every move changes the floods.

The inputs are *planes*: bitboards, with one bit for each square. They pick rows in one of two ways.

- By *piece*. A piece's bits in the `PiecePlanes` are its *pattern*. That picks a row among those
  for its size and square. Twelve such rows foretell more than 43 that tile the board.
- By *pair*, in both heads of a network from before version 3. Two neighbouring squares of a row
  have eight bits in the `PairPlanes`, and this pattern picks one of 256 rows.

The value's second output is the board's *sharpness*: how far a search will move its evaluation.
That varies tenfold from board to board, and the search spends its depth where it is high.

To add an input, add a field to `PiecePlanes`, and compute it in `pieces.encode`. That changes
ARCHITECTURE_HASH, so the network must be trained again, or converted in `network/conversion.py`.
"""

import math
import struct
import zlib
from typing import Final, NamedTuple


class PiecePlanes(NamedTuple):
    """In the mover's view. An eighth plane, of those tried, lowered the loss by under 2%."""

    east_link: int
    """Whether a leg of the piece that sets out this way can land on another piece."""
    west_link: int
    north_link: int
    south_link: int
    mover_flood: int
    opponent_flood: int
    base_lines: int


LINK_PLANES: Final = 4
PIECE_PATTERNS: Final = 1 << len(PiecePlanes._fields)
PLACES: Final = 3 * 36
"""A *place* is a size on a square. The rows are ordered by pattern, size and square."""
MISSING_PIECE_ROW: Final = 0
"""Each piece that a board lacks picks this. No real one does, since a1 is on a base line."""


class PairPlanes(NamedTuple):
    """In the mover's view. Without the two floods, the loss is a third higher."""

    size_low_bit: int
    size_high_bit: int
    mover_flood: int
    opponent_flood: int


PAIR_PLANES: Final = len(PairPlanes._fields)
PAIR_PATTERNS: Final = 1 << 2 * PAIR_PLANES
COLUMNS: Final = 3
"""A *column* is the six pairs on two files."""
PAIRS: Final = 6 * COLUMNS
PAIR_ROWS: Final = PAIRS * PAIR_PATTERNS
"""These rows are ordered by column, board row and pattern."""


class TargetPlanes(NamedTuple):
    """A stem's two floods, and the links that the piece in hand would have on each square."""

    mover_flood: int
    opponent_flood: int
    east_link: int
    west_link: int
    north_link: int
    south_link: int


TARGET_PATTERNS: Final = 1 << len(TargetPlanes._fields)

WIDTH_STEP: Final = 64
"""A head's *width*, the number of its hidden units, is a multiple of this."""
BLOCK_BYTES: Final = 128
"""The kernel sums this many bytes of each row at a time, which fit in its registers."""
POINTS_PER_LOGIT: Final = 400 / math.log(10)
"""Scores are on Elo's scale: 400 points are odds of ten to one."""
CALMEST: Final = -3
SHARPEST: Final = 4
"""Sharpness has these eight levels. Each stands for an eighth of the way from the evaluation to
certainty, which a short search goes on average. 0 is about the mean."""


class Quantisation(NamedTuple):
    """How an array of real weights is stored as integers."""

    item: str
    """The integers' type, as the `struct` module spells it."""
    one: float
    """The integer that stands for 1.0."""
    most: int | None = None
    """The largest magnitude with which no sum overflows, if the type allows larger ones."""

    @property
    def item_bytes(self) -> int:
        return struct.calcsize(self.item)

    @property
    def limits(self) -> tuple[int, int]:
        half = 1 << 8 * self.item_bytes - 1
        return (-self.most, self.most) if self.most else (-half, half - 1)


class HeadShape(NamedTuple):
    """All of a head's shape but its width, which each file gives."""

    pattern_rows: int
    """The situations' rows follow these."""
    situation: tuple[tuple[str, int], ...]
    """The digits of the situation's number, lowest first, each with its number of values."""
    buckets: int
    """The number of separate hidden layers, of which each board uses one."""
    outputs: int
    hidden: Quantisation
    output: Quantisation
    bias: Quantisation
    max_width: int

    @property
    def reads_pairs(self) -> bool:
        return self.pattern_rows == PAIR_ROWS

    @property
    def rows(self) -> int:
        return self.pattern_rows + math.prod(values for _, values in self.situation)

    @property
    def quantisations(self) -> tuple[Quantisation, ...]:
        return self.hidden, self.output, self.bias

    def dimensions(self, width: int) -> tuple[tuple[int, ...], ...]:
        """Those of the hidden weights, the output weights and the biases."""
        return (self.buckets, self.rows, width), (self.outputs, width), (self.outputs,)


VALUE: Final = HeadShape(
    pattern_rows=PIECE_PATTERNS * PLACES,
    situation=(("no_replacement", 2), ("edges", 2), ("threatened", 2)),
    buckets=1,
    outputs=4,
    hidden=Quantisation("b", one=255 / 4),
    output=Quantisation("h", one=64, most=127),
    bias=Quantisation("i", one=64 * 255**2),
    max_width=2048,
)
"""Its outputs are the logit of the mover's winning chance, and then the sharpness.

Each comes twice, of which the second is for a mover who is threatened, and each is the mean for the
board and its mirror image. The hidden weights and their sums are bytes, because the search's speed
depends on how much of the rows the processor's cache holds.
"""
SHARPNESS_OUTPUT: Final = 2

PAIR_VALUE: Final = VALUE._replace(pattern_rows=PAIR_ROWS, situation=VALUE.situation[:2], buckets=2)
"""Bucket 1 is for a mover who is threatened."""

POLICY_ACTIVATION_SHIFT: Final = 8
"""The policy's squared units are shifted right by this much, so that they fit in 16 bits."""

POLICY: Final = HeadShape(
    pattern_rows=VALUE.pattern_rows,
    situation=(("threatened", 2), ("edges", 2), ("size_in_hand", 3)),
    buckets=1,
    outputs=TARGET_PATTERNS * PLACES,
    hidden=Quantisation("h", one=255, most=((1 << 15) - 1) // (PAIRS + 1)),
    output=Quantisation("h", one=4096 / (255**2 >> POLICY_ACTIVATION_SHIFT)),
    bias=Quantisation("h", one=1),
    max_width=256,
)
"""It reads a stem's board, and gives points for each square on which to put the piece in hand.

The square's pattern in the `TargetPlanes` picks among the outputs for that place. In a short run
that lowered the loss by 14%, where twice the units lowered it by 8%, and it takes no more sums.
A seventh plane, of five tried, lowered it by under 1%.
"""
PAIR_POLICY: Final = POLICY._replace(pattern_rows=PAIR_ROWS)

_MEANING = (
    PiecePlanes._fields,
    PairPlanes._fields,
    TargetPlanes._fields,
    [
        (head.situation, head.dimensions(1), [each[:2] for each in head.quantisations])
        for head in (VALUE, PAIR_VALUE, POLICY, PAIR_POLICY)
    ],
)
ARCHITECTURE_HASH: Final = zlib.crc32(repr(_MEANING).encode())
"""A file carries this, so that its weights are never read as those of another architecture."""


def file_states(pattern: int) -> tuple[int, ...]:
    """The bits of a pair's left square, and of its right one. Its pattern interleaves the two."""
    planes = range(PAIR_PLANES)
    return tuple(sum((pattern >> 2 * n + side & 1) << n for n in planes) for side in (0, 1))
