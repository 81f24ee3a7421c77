"""The network's architecture, as data. The kernel, the file and the trainer all follow this module.

The network is NNUE-style. It has two heads with the same inputs: the *value* evaluates a board, and
the *policy* orders a board's children. In each, the inputs pick rows of hidden weights. The rows
are summed, the sums pass through SCReLU (the square of x clamped to 0…1), and each output is linear
in the result. A second hidden layer lowered the loss by under 2%, so there is none.

The inputs are *planes*: bitboards, with one bit for each square. Four planes form a *group*. Two
neighbouring squares of a row have eight bits in a group, and this *pattern* picks one of 256 rows.
So a group picks 18 rows. A head's *situation*, which is what it knows besides the board, picks one
more. The sums are not updated incrementally, because every move changes the floods.

The value also reads the 25 overlapping *quads*: the pieces on each two by two squares
are a pattern too. That lowered the loss three times as much as any further kind of flood did.

The value's second output is the board's *sharpness*: how far a search will move its evaluation.
That varies tenfold from board to board, and the search spends its depth where it is high.

To add an input, add a field to `Planes`, and compute it in `inputs._planes`. That changes
ARCHITECTURE_HASH, so the network must be trained again, or converted in `network/conversion.py`.
"""

import math
import struct
import zlib
from typing import Final, NamedTuple


class Planes(NamedTuple):
    """The inputs, in the mover's view. Without the two floods, the loss is a third higher."""

    size_low_bit: int
    size_high_bit: int
    mover_flood: int
    opponent_flood: int


PLANES_PER_GROUP: Final = 4
PATTERNS: Final = 1 << 2 * PLANES_PER_GROUP
GROUPS: Final = math.ceil(len(Planes._fields) / PLANES_PER_GROUP)
FILE_PAIRS: Final = 3
COLUMNS: Final = GROUPS * FILE_PAIRS
"""A *column* is the six patterns of one group on one pair of files."""
PAIRS: Final = 6 * COLUMNS
PATTERN_ROWS: Final = PAIRS * PATTERNS
"""These rows are ordered by column, board row and pattern. The situations' rows follow them."""
ACTIVE_ROWS: Final = PAIRS + 1

QUAD_SIDE: Final = 5
"""The quads have so many columns, of so many patterns each."""
QUADS: Final = QUAD_SIDE**2
QUAD_ROWS: Final = QUADS * PATTERNS
"""These rows are an array of their own, in the same order as the pairs' rows."""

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
    def rows(self) -> int:
        return PATTERN_ROWS + math.prod(values for _, values in self.situation)

    @property
    def quantisations(self) -> tuple[Quantisation, ...]:
        return self.hidden, self.output, self.bias, self.hidden

    def dimensions(self, width: int, has_quads: bool = False) -> tuple[tuple[int, ...], ...]:
        """Those of the hidden weights, the output weights, the biases and the quads' weights."""
        quads = self.buckets, QUAD_ROWS * has_quads, width
        return (self.buckets, self.rows, width), (self.outputs, width), (self.outputs,), quads


VALUE: Final = HeadShape(
    situation=(("no_replacement", 2), ("edges", 2)),
    buckets=2,
    outputs=4,
    hidden=Quantisation("b", one=255 / 4),
    output=Quantisation("h", one=64, most=127),
    bias=Quantisation("i", one=64 * 255**2),
    max_width=2048,
)
"""Its outputs are the logit of the mover's winning chance for each bucket, and then the sharpness.

Each is the mean for the board and its mirror image. Bucket 1 is for a mover who is threatened. The
hidden weights and their sums are bytes, because the search's speed depends on how much of the rows
the processor's cache holds.
"""

POLICY_ACTIVATION_SHIFT: Final = 8
"""The policy's squared units are shifted right by this much, so that they fit in 16 bits."""

POLICY: Final = HeadShape(
    situation=(("threatened", 2), ("edges", 2), ("size_in_hand", 3)),
    buckets=1,
    outputs=3 * 36,
    hidden=Quantisation("h", one=255, most=((1 << 15) - 1) // ACTIVE_ROWS),
    output=Quantisation("h", one=4096 / (255**2 >> POLICY_ACTIVATION_SHIFT)),
    bias=Quantisation("h", one=1),
    max_width=256,
)
"""It reads a stem's board, and gives points for each size in hand and each cell to put it on."""

_MEANING = (
    Planes._fields,
    [
        (head.situation, head.dimensions(1, True), [each[:2] for each in head.quantisations])
        for head in (VALUE, POLICY)
    ],
)
ARCHITECTURE_HASH: Final = zlib.crc32(repr(_MEANING).encode())
"""A file carries this, so that its weights are never read as those of another architecture."""


def file_states(pattern: int) -> tuple[int, ...]:
    """The bits of a pattern's left file, and of its right one. A pattern interleaves the two."""
    planes = range(PLANES_PER_GROUP)
    return tuple(sum((pattern >> 2 * n + side & 1) << n for n in planes) for side in (0, 1))
