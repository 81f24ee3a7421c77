import pytest

from gyges_engine import Score
from gyges_engine.engine.wdl import wdl

LEADS = [*range(1500), 29_000]


def test_the_chances_add_up_and_give_the_expected_result():
    for cp in LEADS:
        win, draw, loss = wdl(Score(cp=cp))
        assert (win + draw + loss, min(win, draw, loss) >= 0) == (1000, True)
        assert (win + draw / 2) / 1000 == pytest.approx(Score(cp=cp).win_chance, abs=0.001)
        assert wdl(Score(cp=-cp)) == (loss, draw, win)


def test_a_proof_is_certain():
    assert [wdl(Score(win=plies)) for plies in (3, -2, 0)] == [(1000, 0, 0), *[(0, 0, 1000)] * 2]
