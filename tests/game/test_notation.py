import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine import InvalidPositionError, Position, Rules, Side, UnknownRulesError
from gyges_engine.limits import MAX_LINE

BOARD = "202110/000330/000000/000200/000100/030123"
DIGITS = BOARD.replace("/", "")
SOUTH_SET_UP = "112233/000000/000000/000000/000000/000000"


@pytest.mark.parametrize(
    "board",
    [
        BOARD,
        DIGITS,
        DIGITS + "00",
        BOARD + "/00",
        BOARD.replace("/", " "),
        BOARD.replace("/", " / "),
        BOARD.replace("/", "\r\n"),
        BOARD.replace("0", "."),
        f"\t {BOARD}\n",
    ],
)
def test_spellings(board):
    for side, clean in {"": "s", " s": "s", " South": "s", "  N ": "n", "\nnorth": "n"}.items():
        assert str(Position.parse(board + side)) == f"{BOARD} {clean}"


def test_names():
    assert str(Position.parse(" Standard ")) == "321123/000000/000000/000000/000000/321123 s"
    assert Position.parse() == Position.parse("standard")
    assert str(Position.parse("startpos")) == "000000/000000/000000/000000/000000/000000 s"


def test_rows_run_from_south_and_files_from_a():
    assert Position.parse("120000/300000/000000/000000/000000/000002").cells == bytes(
        [1, 2, 0, 0, 0, 0, 3, *[0] * 28, 2]
    )


@pytest.mark.parametrize(
    ("text", "in_setup", "winner"),
    [
        ("000000/000000/000000/000000/000000/000000 s", True, None),
        ("000000/000000/000000/000000/000000/000000 n", False, None),
        (f"{SOUTH_SET_UP} n", True, None),
        ("111223/000000/000000/000000/000000/000000 n", False, None),
        (f"{SOUTH_SET_UP} south-won", False, Side.SOUTH),
        (f"{BOARD} north-won", False, Side.NORTH),
    ],
)
def test_phases(text, in_setup, winner):
    position = Position.parse(text)
    assert (position.in_setup, position.winner, str(position)) == (in_setup, winner, text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "write standard, startpos"),
        ("standart", "write standard, startpos"),
        (BOARD[:-1], "35 squares, not 36"),
        (BOARD[:-7], "30 squares, not 36"),
        ("20211/0000330/000000/000200/000100/030123", "row 1 has 5 squares"),
        (DIGITS + "01", "must be 00"),
        (BOARD + " w", "the side, s or n, at 'w'"),
        (BOARD + " s s", "the side, s or n"),
        (BOARD.replace("3", "4"), "no piece of size 4"),
        (BOARD.replace("000000", "100000"), "5 pieces of size 1"),
        pytest.param("0" * (MAX_LINE + 1), "longer than", id="huge"),
    ],
)
def test_refusals_name_the_cause(text, reason):
    with pytest.raises(InvalidPositionError, match=reason) as caught:
        Position.parse(text)
    assert len(str(caught.value)) < 200


@given(st.text("0s \0\x1b٣İ²\u2028") | st.text("0123/. sn\n", min_size=30, max_size=48))
def test_any_text_is_a_position_or_one_line_of_refusal(text):
    try:
        position = Position.parse(text)
    except InvalidPositionError as error:
        assert str(error).isprintable()
    else:
        assert Position.parse(str(position)) == position


def test_a_position_survives_its_text_and_pickling(game_positions):
    for text in game_positions:
        assert str(Position.parse(text)) == text
    position = Position.parse(BOARD, "modern")
    assert eval(repr(position)) == pickle.loads(pickle.dumps(position)) == position


def test_the_constructor_points_text_to_parse():
    with pytest.raises(TypeError, match=r"Position\.parse"):
        Position("standard")


def test_rules_by_name():
    assert Position.parse(BOARD, " Modern").rules is Rules.MODERN
    assert Position.parse(BOARD, Rules.HELIOS) == Position.parse(BOARD).with_rules("helios")
    assert Position.parse(BOARD, "modern") != Position.parse(BOARD)
    with pytest.raises(UnknownRulesError, match="'chess': choose from classic, modern, helios"):
        Position.parse(BOARD, "chess")
