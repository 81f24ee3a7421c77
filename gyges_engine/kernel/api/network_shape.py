"""The network's dimensions and fixed-point scales."""

from gyges_engine.kernel.eval.network_shape import (
    ACTIVE_ROWS,
    BLOCK,
    HIDDEN_ONE,
    MAX_OUTPUT_WEIGHT,
    OUTPUT_ONE,
    PAIRS,
    PATTERNS,
    POINTS_PER_LOGIT,
    ROWS,
    SITUATIONS,
)

__all__ = [
    "ACTIVE_ROWS",
    "BLOCK",
    "HIDDEN_ONE",
    "MAX_OUTPUT_WEIGHT",
    "OUTPUT_ONE",
    "PAIRS",
    "PATTERNS",
    "POINTS_PER_LOGIT",
    "ROWS",
    "SITUATIONS",
]
