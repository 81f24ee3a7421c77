"""Moves that lead to mirror images are one line."""

import pytest
from engine.oracle import STANDARD, game_through

from gyges_engine import Limit, Position
from gyges_engine.game.board import canonical


def images(position, moves):
    return [canonical(position.play(move).cells) for move in moves]


@pytest.mark.parametrize(
    ("text", "depth"),
    [
        ("standard", 2),
        ("startpos", 1),
        ("321123/000000/000000/000000/000000/000000 n", 2),
        ("000000/000000/000000/300003/000000/002200 s", 3),
    ],
)
def test_each_image_has_one_line(engine, text, depth):
    position = Position.parse(text, "modern")
    lines = engine.analyse(position, Limit(depth=depth), multipv=256).lines
    shown = images(position, [line.pv[0] for line in lines])
    assert sorted(shown) == sorted({*images(position, position.legal_moves())})


def test_a_repetition_tells_mirror_images_apart(engine):
    left, right = "c1xb1-c1", "d1xe1-d1"
    there = STANDARD.play(left)
    back = there.play("c6xd6-c6")
    circle = [there, back, back.play("b1xc1-b1"), STANDARD]
    lines = engine.analyse(game_through(*circle, *circle), Limit(depth=1), multipv=256).lines
    repeats = {str(line.pv[0]): line.repeats for line in lines}
    assert (repeats[left], repeats[right]) == (True, False)


def test_moves_that_are_asked_for_stay_apart(engine):
    analysis = engine.analyse(STANDARD, Limit(depth=2), multipv=2, root_moves="c1-c2 d1-d2")
    assert len(analysis.lines) == 2
