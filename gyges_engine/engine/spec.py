"""What one search is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from gyges_engine.engine.limit import Limit
from gyges_engine.game import Game, Move
from gyges_engine.kernel.api.scores import DRAW


@dataclass(frozen=True, kw_only=True)
class SearchSpec:
    game: Game
    limit: Limit
    multipv: int
    root_moves: Sequence[Move] | None
    prove: bool
    contempt: int = 0
    play_on_line: bool = False
    reports_depths: bool = True
    """False if nobody reads the analysis of each depth, which would slow a short search."""
    seed: int = 0
    """For the choice among set-ups on two rows."""

    @property
    def draw(self) -> int:
        """What the search makes of a draw, for the side to move."""
        return DRAW - self.contempt
