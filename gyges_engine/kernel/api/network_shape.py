"""The network's dimensions and fixed-point scales."""

from gyges_engine.kernel.eval.network_shape import (
    ACTIVE_ROWS,
    BLOCK,
    HIDDEN_ONE,
    MAX_OUTPUT_WEIGHT,
    MAX_POLICY_WIDTH,
    OUTPUT_ONE,
    PAIRS,
    PATTERNS,
    POINTS_PER_LOGIT,
    POLICY_OUTPUT_ONE,
    POLICY_OUTPUTS,
    POLICY_ROWS,
    ROWS,
    SITUATIONS,
)

__all__ = [
    "ACTIVE_ROWS",
    "BLOCK",
    "HIDDEN_ONE",
    "MAX_OUTPUT_WEIGHT",
    "MAX_POLICY_WIDTH",
    "OUTPUT_ONE",
    "PAIRS",
    "PATTERNS",
    "POINTS_PER_LOGIT",
    "POLICY_OUTPUTS",
    "POLICY_OUTPUT_ONE",
    "POLICY_ROWS",
    "ROWS",
    "SITUATIONS",
]
