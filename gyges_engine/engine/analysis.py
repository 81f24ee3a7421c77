"""What a search reports."""

from dataclasses import dataclass

from gyges_engine.game import Move
from gyges_engine.game.score import Bound, Line, Score
from gyges_engine.kernel.api.scores import PROVEN, WIN


def score_from_kernel(value: int) -> Score:
    if abs(value) < PROVEN:
        return Score(cp=value)
    return Score(win=WIN - value if value > 0 else -(WIN + value))


@dataclass(frozen=True)
class Analysis:
    """The state of a search. `lines` has the best first, and is empty if there is no move."""

    lines: tuple[Line, ...] = ()
    depth: int = 0
    seldepth: int = 0
    nodes: int = 0
    time: float = 0.0
    hashfull: int = 0
    """How much of the hash table this search has filled, in thousandths."""
    plays_on: Line | None = None
    """If the best line only repeats: the best one of a player who will not draw, if there is any.
    It needs `Engine.play_on_line`."""

    @property
    def best_move(self) -> Move | None:
        return self.lines[0].pv[0] if self.lines else None

    @property
    def score(self) -> Score | None:
        return self.lines[0].score if self.lines else None

    @property
    def bound(self) -> Bound | None:
        return self.lines[0].bound if self.lines else None

    @property
    def pv(self) -> tuple[Move, ...]:
        return self.lines[0].pv if self.lines else ()

    @property
    def nps(self) -> int:
        return round(self.nodes / self.time) if self.time > 0 else 0
