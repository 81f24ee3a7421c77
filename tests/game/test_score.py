import pytest

from gyges_engine.game.score import Line, Score


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (Line(Score(cp=41), ()), "+0.41"),
        (Line(Score(cp=12), (), "lower"), ">=+0.12"),
        (Line(Score(cp=-98), (), "upper"), "<=-0.98"),
        (Line(Score(win=11), ()), "win within 11"),
        (Line(Score(win=11), (), shortest=True), "win in 11"),
        (Line(Score(win=-6), ()), "loss within 6"),
        (Line(Score(win=-4), ()), "loss in 4"),
        (Line(Score(win=3), ()), "win in 3"),
    ],
)
def test_a_line_words_a_bound_as_a_bound(line, text):
    assert line.text == text


def test_a_score_alone_claims_a_distance_only_where_none_can_be_shorter():
    assert [str(Score(win=plies)) for plies in (3, 5)] == ["win in 3", "win within 5"]


def test_a_bound_has_no_chance():
    assert Line(Score(cp=-98), (), "lower").win_chance is None
    assert Line(Score(cp=0), ()).win_chance == 0.5
