from dataclasses import replace

import pytest

from gyges_engine import Side
from gyges_engine.tournament.config.settings import Draw, Resign, Settings
from gyges_engine.tournament.play.adjudicator import adjudicate
from gyges_engine.tournament.play.finished_game import Ply

NEVER = Settings(engines=(), rules="classic", games=2, seed=1)
PROVEN = replace(NEVER, adjudicate=True)
RESIGN = replace(NEVER, resign=Resign(movecount=2, score=500))
AGREED = replace(NEVER, resign=Resign(movecount=2, score=500, twosided=True))
DRAW = replace(NEVER, draw=Draw(movenumber=3, movecount=2, score=10))


def ply(score):
    if "M" in score:
        return Ply("a1-a2", 0, win=int(score.replace("M", "")))
    return Ply("a1-a2", 0, cp=None if score == "?" else int(score))


@pytest.mark.parametrize(
    ("rules", "scores", "ending"),
    [
        (NEVER, "M5 -M4 M3 -M2", None),
        (PROVEN, "0 0 M5 -M4", (4, Side.SOUTH)),
        (PROVEN, "-M6 M5", (2, Side.NORTH)),
        (PROVEN, "0 -M6 M5", (3, Side.SOUTH)),
        (PROVEN, "M5 M5 -900 ? -M4 -M4", None),
        (RESIGN, "-500 0 -M4", (3, Side.NORTH)),
        (RESIGN, "? -600 ? -499 ? -600 ? -600", (8, Side.SOUTH)),
        (RESIGN, "-600 900 ? 900 -600 900", None),
        (AGREED, "-500 0 -500 500 -500 M3 -500", (7, Side.NORTH)),
        (AGREED, "-600 -600 -600 -600 -600", None),
        (DRAW, "0 0 0 0 10 -10", (6, None)),
        (DRAW, "0 0 0 11 0 0 0 0", (8, None)),
        (DRAW, "0 0 0 ? 0 0 M1 0 0 0", None),
    ],
)
def test_when_a_game_ends_and_who_wins(rules, scores, ending):
    plies = list(map(ply, scores.split()))
    verdicts = (
        (count, adjudicate(rules, plies[:count], Side.SOUTH if count % 2 else Side.NORTH))
        for count in range(len(plies) + 1)
    )
    assert next(((count, v.winner) for count, v in verdicts if v), None) == ending
