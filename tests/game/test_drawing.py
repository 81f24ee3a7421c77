from xml.etree import ElementTree

import pytest

from gyges_engine import Game, IllegalMoveError, Position

POSITION = Position.parse("202110/000330/000000/000200/000100/030123 n", "modern")


def shapes(svg, name):
    return ElementTree.fromstring(svg).findall(f"{{http://www.w3.org/2000/svg}}{name}")


def test_the_diagram_has_north_at_the_top():
    assert POSITION.diagram().splitlines() == [
        "      North",
        "6  . 3 . 1 2 3",
        "5  . . . 1 . .",
        "4  . . . 2 . .",
        "3  . . . . . .",
        "2  . . . 3 3 .",
        "1  2 . 2 1 1 .",
        "   a b c d e f",
        "      South",
        "North to move (modern rules)",
    ]


def test_the_caption_tells_the_phase():
    assert "South to set up" in Position.parse("startpos").diagram()
    assert "North has won" in Position.parse("1" + "0" * 35 + " north-won").diagram()


def test_a_notebook_gets_a_ring_for_each_step_of_each_piece():
    svg = POSITION._repr_svg_()
    assert svg == Game(POSITION)._repr_svg_()
    rings = [circle for circle in shapes(svg, "circle") if circle.get("fill") == "none"]
    assert len(rings) == sum(POSITION.cells)
    assert shapes(svg, "title")[0].text == str(POSITION)


def test_a_move_is_drawn_step_by_step_with_its_drop():
    route, drop = shapes(Position.parse().svg("a1xb1-d2"), "polyline")
    assert route.get("points") == "75,338 75,288 125,288 125,338"
    assert drop.get("points") == "125,338 225,288"
    with pytest.raises(IllegalMoveError):
        POSITION.svg("a1-a3")
