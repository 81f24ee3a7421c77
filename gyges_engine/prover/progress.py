"""What a long proof reports while it runs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    nodes: int
    time: float
    doing: str
