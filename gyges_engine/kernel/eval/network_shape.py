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

BLOCK: Final = 64
"""The hidden layer's width is a multiple of this."""
HIDDEN_ONE: Final = 255
OUTPUT_ONE: Final = 64
MAX_OUTPUT_WEIGHT: Final = 127

POINTS_PER_LOGIT: Final = 400 / math.log(10)
"""Scores are on Elo's scale: 400 points are odds of ten to one."""
