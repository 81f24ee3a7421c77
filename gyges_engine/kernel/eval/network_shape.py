"""The network's dimensions and fixed-point scales, in plain Python."""

import math
from typing import Final

PAIRS: Final = 3
"""Of files."""
PATTERNS: Final = 256
"""That a pair of squares can show."""
SITUATIONS: Final = 4
"""Whether the mover is threatened, and whether the rules are about edges."""
ACTIVE_ROWS: Final = 6 * PAIRS + 1
ROWS: Final = 6 * PAIRS * PATTERNS + SITUATIONS
TABLES: Final = 2
"""Of a mirrored value head: for a mover who is not threatened, and for one who is."""

BLOCK: Final = 64
"""The hidden layer's width is a multiple of this."""
HIDDEN_ONE: Final = 255
OUTPUT_ONE: Final = 64
MAX_OUTPUT_WEIGHT: Final = 127
BYTE_BLOCK: Final = 2 * BLOCK
"""So many bytes fill the same registers."""
BYTE_ZERO: Final = 128
BYTE_STEP: Final = 4
"""A mirrored head's hidden weight is a byte, which stands for (byte - BYTE_ZERO) × BYTE_STEP."""

POLICY_ROWS: Final = ROWS + 2 * SITUATIONS
"""It has the situations once for each size of the piece in hand."""
POLICY_OUTPUTS: Final = 3 * 36
"""By the size in hand, and the cell where the piece is put down."""
MAX_POLICY_WIDTH: Final = 256
POLICY_OUTPUT_ONE: Final = 16
"""An output weight of this much adds a point for a unit that is fully on."""

POINTS_PER_LOGIT: Final = 400 / math.log(10)
"""Scores are on Elo's scale: 400 points are odds of ten to one."""
