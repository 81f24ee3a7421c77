from gyges_engine import Move, Position, Side
from gyges_engine.terminal.board import Marks, draw, spell_route

POSITION = Position.parse()


def test_a_route_reads_without_colour():
    marks = Marks.of(POSITION, Move.parse("c1-d2"))
    assert [line.rstrip() for line in draw(POSITION, marks, Side.SOUTH).plain.splitlines()[5:]] == [
        " 2   .  .  . [.] .  .",
        " 1   3  2 [1](1) 2  3   < South's base line",
        "     a  b  c  d  e  f",
        "       South's goal",
    ]
    assert spell_route(POSITION, Move.parse("c1-d2")) == "c1 (d1) d2"


def test_north_sees_the_board_turned():
    lines = draw(POSITION.play("a1-a4"), Marks(), Side.NORTH).plain.splitlines()
    assert (lines[0].strip(), lines[1].split()) == ("South's goal", list("132112."))
