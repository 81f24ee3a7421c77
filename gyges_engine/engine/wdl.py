"""A score as the chances to win, draw and lose.

`Score.win_chance` gives the expected result, so only the chance of a draw is modelled here. Draws
are repetitions, which a search scores as 0: they fall off quickly as soon as either side leads.
"""

from typing import NamedTuple

from gyges_engine.game.score import Score


class DrawModel(NamedTuple):
    level: float
    """The chance of a draw at a score of 0."""
    halving_cp: float
    """The lead that halves the draws' share."""

    def draw_chance(self, cp: int) -> float:
        most = 2 * Score(cp=-abs(cp)).win_chance  # If the side behind never won.
        return most * self.level / (1 + abs(cp) / self.halving_cp)


FITTED = DrawModel(level=0.65, halving_cp=35)
"""By `tools/calibration.py --wdl`, to the self-play that docs/figures.md describes."""


def wdl(score: Score) -> tuple[int, int, int]:
    """In thousandths, which add up to 1,000. The opponent's are the same in reverse."""
    if score.cp is None:
        return (1000, 0, 0) if score.win_chance else (0, 0, 1000)
    behind, draw = Score(cp=-abs(score.cp)).win_chance, FITTED.draw_chance(score.cp)
    upset = round(1000 * (behind - draw / 2))
    draws = 1000 - 2 * upset if score.cp == 0 else round(1000 * draw)
    rest = 1000 - draws - upset
    return (rest, draws, upset) if score.cp >= 0 else (upset, draws, rest)
