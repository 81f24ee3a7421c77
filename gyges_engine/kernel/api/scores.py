"""The scale of scores."""

from gyges_engine.kernel.eval.scores import DRAW, INFINITY, MAX_EVALUATION, PROVEN, WIN

__all__ = ["DRAW", "INFINITY", "MAX_EVALUATION", "PROVEN", "WIN"]
