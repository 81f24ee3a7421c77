"""Contempt: how far behind the engine will play on rather than draw, in cp.

The search scores a draw as that much below 0 for the side that it plays. That is still far from a
proven score, and a line that draws is reported at 0, so contempt changes choices and not claims.
"""

import math
from collections.abc import Sequence

from gyges_engine.engine.spec import SearchSpec
from gyges_engine.game.lines import move_to
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line
from gyges_engine.prover.proofs import key, seen_twice

MAX_CONTEMPT = 1000
AGAINST_A_PERSON = 30
"""About how far the score of a level position swings from one depth to the next."""


def minding_draws(preferred: Sequence[Line], spec: SearchSpec) -> Sequence[Line]:
    """Move a lower level's draws to the front or to the back, since its noise drowns contempt.

    A level may look only one ply ahead, so a move that lets the opponent draw goes back too.
    """
    if not spec.contempt:
        return preferred
    position, drawn = spec.game.position, seen_twice(spec.game)
    within_reach = [cells for cells, north in drawn if north == key(position)[1]]

    def may_draw(line: Line) -> bool:
        after = advance(position, line.pv[0])
        return line.repeats or any(move_to(after, cells) for cells in within_reach)

    playing_on = {line for line in preferred if _worth(line) > -math.inf and not may_draw(line)}
    if max(map(_worth, playing_on), default=-math.inf) < -spec.contempt:
        return sorted(preferred, key=lambda line: not line.repeats)
    return sorted(preferred, key=lambda line: line not in playing_on)


def _worth(line: Line) -> float:
    cp = line.score.cp
    return cp if cp is not None else math.inf if line.score.win_chance else -math.inf
