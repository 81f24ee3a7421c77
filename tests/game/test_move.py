import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine import GOAL, GygesError, InvalidMoveError, Move, parse_square, square_name
from gyges_engine.game.move import split_moves

squares = st.integers(0, 35)
moves = st.one_of(
    st.builds(Move, squares, st.integers(0, GOAL)), st.builds(Move, squares, squares, squares)
)


@pytest.mark.parametrize(
    ("clean", "spellings"),
    [
        ("a1-b3", ["A1-B3", "a1b3", "a1→b3", "a1 → b3", "a1->b3", "a1 -> b3", "a1–b3", "0|13"]),
        ("a1xb1-d2", ["A1XB1-D2", "a1×b1→d2", "a1 × b1 -> d2", "a1x b1-d2", "a1xb1d2", "0|1|9"]),
        ("b3-goal", ["B3-GOAL", "b3 → Goal", "b3goal", "13|37", "13|36", "b3-b4-goal"]),
        ("c1-d2", ["c1-d1-d2", " c1-d2\r\n", "c1\N{NO-BREAK SPACE}-\N{NO-BREAK SPACE}d2"]),
        ("c1xe1-c4", ["c1-d1xe1-c4", "c1 → d1 × e1 → c4"]),
        ("321123", [" 321123 "]),
    ],
)
def test_spellings(clean, spellings):
    for text in [clean, *spellings]:
        assert str(Move.parse(text)) == clean, text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "write a1-b3"),
        ("a1", "write a1-b3"),
        ("a1-g7", "squares a1 to f6"),
        ("a1b1c4", "write a1-b3"),
        ("٣٢١١٢٣", "write a1-b3"),
        ("a1xb1", "ends with its drop"),
        ("a1xb1-goal", "dropped on a square"),
        ("a1xgoal-b1", "replaced on a square"),
        ("goal-a1", "starts on a square"),
        ("a6-goal-b6", "passes through a goal"),
        ("0|38", "ends on one or in the goal"),
        ("0|1|63", "dropped on a square"),
        ("111223", "two pieces of each size"),
        ("a1-" * 100 + "a1", "too long"),
    ],
)
def test_refusals_name_the_cause(text, reason):
    with pytest.raises(InvalidMoveError, match=reason):
        Move.parse(text)


@given(moves)
def test_a_move_survives_its_text_its_code_and_pickling(move):
    assert Move.parse(str(move)) == Move.from_code(move.code) == move
    assert eval(repr(move)) == pickle.loads(pickle.dumps(move)) == move


@given(st.text("abfg0136x|->→ goal\n\0\x1b٣İ²\u2028"))
def test_any_text_is_a_move_or_one_line_of_refusal(text):
    try:
        move = Move.parse(text)
    except InvalidMoveError as error:
        assert str(error).isprintable()
    else:
        assert Move.parse(str(move)) == move


def test_fields():
    assert Move.parse("a1xb1-d2") == Move(start=0, landing=1, drop=9)
    assert Move.parse("f6-goal").is_goal
    assert Move.parse("112233").setup == (1, 1, 2, 2, 3, 3)


def test_typed_lists_of_moves():
    typed = ["1. 321123 321123", "2.a1 × b1 → d2,\tc6 -> c5", "3... 0 | 1", "321123."]
    assert split_moves(typed) == ["321123", "321123", "a1×b1→d2", "c6->c5", "0|1", "321123."]


def test_square_names():
    assert [square_name(square) for square in (0, 5, 6, 35)] == ["a1", "f1", "a2", "f6"]
    assert all(parse_square(square_name(square).upper()) == square for square in range(GOAL + 1))
    with pytest.raises(GygesError, match="not a square"):
        parse_square("g1")
    with pytest.raises(GygesError, match="no square -1"):
        square_name(-1)
