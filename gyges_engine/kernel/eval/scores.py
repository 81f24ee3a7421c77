"""The scale of scores, in plain Python. A score is for the side to move."""

from typing import Final

DRAW: Final = 0
MAX_EVALUATION: Final = 4000
"""Evaluations lie within this, far from the scores of proven results."""
WIN: Final = 32_000
"""A proven win scores this, less its distance in plies from the root."""
PROVEN: Final = WIN - 1000
INFINITY: Final = WIN + 1
