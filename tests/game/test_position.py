"""Positions in play, held to the step-by-step referee."""

from itertools import chain, pairwise

import numpy as np
import pytest
import referee
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gyges_engine import (
    GOAL,
    GygesError,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    Outcome,
    Position,
    Rules,
    Side,
    Termination,
    parse_square,
    square_name,
)
from gyges_engine.game.board import SETUPS


@st.composite
def positions(draw):
    """Random boards. Those packed into a few rows have many bounces and blocked base lines."""
    first, last = draw(st.sampled_from([(0, 36), (0, 18), (18, 36), (12, 30)]))
    squares = draw(st.permutations(range(first, last)))[: draw(st.integers(0, 12))]
    sizes = dict(zip(squares, draw(st.permutations([1, 2, 3] * 4)), strict=False))
    cells = bytes(sizes.get(square, 0) for square in range(36))
    return Position(cells, draw(st.sampled_from(Side)), draw(st.sampled_from(Rules.ALL)))


def for_referee(position):
    return position.cells, position.turn is Side.NORTH, position.rules.name


def fields(move):
    return move.start, move.landing, move.drop


@given(positions())
def test_moves_and_their_results_are_the_referees(position):
    moves = position.legal_moves()
    assert len(moves) == len(set(moves))
    assert set(map(fields, moves)) == referee.legal_moves(*for_referee(position))
    for move in moves[::7]:
        after = position.play(str(move))
        assert after.cells == referee.play(position.cells, fields(move))
        assert after.turn is position.turn.opponent
        assert after.winner is (position.turn if move.is_goal else None)
        assert not after.in_setup


@settings(max_examples=25)
@given(positions())
def test_safe_moves_leave_no_win(position):
    safe = set(position.safe_moves())
    assert safe <= set(position.legal_moves())
    for move in position.legal_moves()[::11]:
        after = position.play(move)
        assert (move in safe) == (move.is_goal or not referee.can_win(*for_referee(after)))


@settings(max_examples=40)
@given(positions())
def test_a_route_walks_square_by_square_and_can_be_spelt_out(position):
    for move in position.legal_moves()[::13]:
        legs = position.route(move)
        landings = tuple(leg[-1] for leg in legs)
        assert landings in referee.routes(*for_referee(position), move.start)
        assert landings[-1] == move.landing
        sizes = [position.cells[square] for square in (move.start, *landings[:-1])]
        assert [len(leg) for leg in legs] == sizes
        for here, there in pairwise([move.start, *chain(*legs)]):
            assert there == GOAL or there in referee.NEIGHBOURS[here]


@settings(max_examples=40)
@given(positions(), st.data())
def test_a_refusal_gives_a_true_reason(position, data):
    squares = st.integers(0, 35)
    pieces = st.sampled_from([square for square in range(36) if position.cells[square]] or [0])
    legal = set(position.legal_moves())
    tries = st.builds(Move, pieces, pieces | squares, st.none() | squares)
    for move in set(data.draw(st.lists(tries, min_size=10, max_size=10))) - legal:
        with pytest.raises(IllegalMoveError) as caught:
            position.play(move)
        message = str(caught.value)
        for rules in Rules.ALL:
            assert (rules.name in message) == (move in position.with_rules(rules).legal_moves())
        if "no route" in message:
            routes = referee.routes(*for_referee(position), move.start)
            assert all(route[-1] != move.landing for route in routes)
        if "beyond" in message:
            row = referee.occupied_rows(position.cells, position.turn is Side.SOUTH)[0]
            assert move.drop // 6 > row if position.turn is Side.SOUTH else move.drop // 6 < row


RING = "110000/110000/000000/000000/000000/000002 s"
NEAR_GOAL = "000000/000000/000000/000000/200000/000001 s"


@pytest.mark.parametrize(
    ("text", "rules", "move", "reason"),
    [
        ("standard", "classic", "c3-c4", "there is no piece on c3"),
        ("standard", "classic", "c6-c5", "c6 is not on South's base line, row 1"),
        ("standard", "classic", "a1-a3", "the 3 on a1 has no route to a3"),
        ("standard", "classic", "a1-goal", "the 3 on a1 has no route to the goal"),
        (
            "standard",
            "classic",
            "c1-d1-c2",
            "the 1 on c1 has no route to c2 by bouncing on d1",
        ),
        (
            "standard",
            "classic",
            "c1-d1",
            "d1 is occupied, so bounce on, or replace and drop: c1xd1-SQUARE",
        ),
        ("standard", "classic", "c1xc2-c3", "there is no piece on c2 to replace"),
        ("standard", "classic", "c1xd1-a6", "the drop square, a6, is occupied"),
        ("standard", "classic", "321123", "the set-up is over"),
        ("startpos", "classic", "a1-a4", "South must first set up, with six digits such as 321123"),
        (
            "110000/000000/000000/000002/000000/000000 s",
            "classic",
            "a1xb1-a5",
            "a5 is beyond North's base line, row 4",
        ),
        (RING, "modern", "a1-a1", "a move may not end on its start (the helios rules allow it)"),
        (
            "130000/000000/000000/000000/000000/000002 s",
            "classic",
            "a1-b1-a1",
            "a move may not end on its start (the helios rules allow it)",
        ),
        (
            "300000/100000/000000/000000/000000/000002 north-won",
            "classic",
            "a1-d1",
            "the game is over, and North has won",
        ),
        (
            NEAR_GOAL,
            "classic",
            "24|36",
            "South may not enter South's own goal",
        ),
    ],
)
def test_an_illegal_move_says_why(text, rules, move, reason):
    with pytest.raises(IllegalMoveError) as caught:
        Position.parse(text, rules).play(move)
    assert str(caught.value) == f"{Move.parse(move)} is illegal: {reason}"


def test_a_blocked_base_line_passes_the_move_to_the_next_row():
    blocked = Position.parse("333322/221111/000000/000000/000000/000000 s")
    assert {move.start // 6 for move in blocked.legal_moves()} == {1}
    with pytest.raises(IllegalMoveError, match="row 1, is blocked, so South moves from row 2"):
        blocked.play("a1-a4")
    with pytest.raises(IllegalMoveError, match=r"no move \(the classic and modern rules allow"):
        blocked.with_rules("helios").play("f2-f3")


def test_a_route_follows_the_bounces_that_are_spelt_out():
    position = Position.parse("standard")
    d1, d2 = parse_square("d1"), parse_square("d2")
    assert position.route("c1-d1-d2") == [[d1], [d2]]
    assert [leg[-1] for leg in position.route("c1-b1-c2")] == [1, 8]


def test_a_move_may_leave_the_board_unchanged():
    position = Position.parse("standard")
    after = position.play("c1xd1-c1")
    assert (after.cells, after.turn) == (position.cells, Side.NORTH)


def test_the_set_up_phase():
    empty = Position.parse("startpos")
    assert len(set(empty.legal_moves())) == 90
    assert empty.safe_moves() == empty.legal_moves()
    assert empty.route("112233") == []
    half = empty.play("112233")
    assert half == Position.parse("112233/000000/000000/000000/000000/000000 n")
    assert half.play("123123") == Position.parse("112233/000000/000000/000000/000000/123123 s")


def test_a_move_never_leads_back_into_the_set_up():
    after = Position.parse("112233/000000/000000/000000/000000/000000 n")
    before = Position(after.cells, Side.SOUTH)
    assert after.in_setup
    assert not before.play("a1xb1-a1").in_setup


@pytest.mark.parametrize("goal_move", ["a5-goal", "24|37"])
def test_a_won_position(goal_move):
    won = Position.parse(NEAR_GOAL).play(goal_move)
    assert str(won) == "000000/000000/000000/000000/000000/000001 south-won"
    assert won == Position.parse(str(won))
    assert won.legal_moves() == won.safe_moves() == []


@st.composite
def near_set_ups(draw):
    """Six pieces, at most one move from a full set-up on row 1."""
    cells = bytearray(draw(st.sampled_from(SETUPS))) + bytes(30)
    file, square = draw(st.integers(0, 5)), draw(st.integers(6, 17))
    cells[file], cells[square] = 0, cells[file]
    return Position(bytes(cells), draw(st.sampled_from(Side)), draw(st.sampled_from(Rules.ALL)))


@settings(max_examples=30)
@given(positions() | near_set_ups())
@example(Position.parse("012233/100000/000000/000000/000000/000000 n"))
@example(Position.parse("112233/000000/000000/000000/000000/000000 s"))
@example(Position.parse("startpos"))
def test_the_text_after_any_move_gives_the_position_back(position):
    for after in map(position.play, position.legal_moves()):
        read = Position.parse(str(after), after.rules)
        if read.in_setup and not after.in_setup:
            assert after.turn is Side.NORTH and tuple(after.cells[:6]) in SETUPS
            assert read.cells == after.cells
        else:
            assert read == after


def test_a_set_up_row_with_south_to_move_is_an_ordinary_position():
    after = Position.parse("012233/100000/000000/000000/000000/000000 n").play("a2-a1")
    assert str(after) == "112233/000000/000000/000000/000000/000000 s"
    assert Position.parse(str(after)) == after
    assert not after.in_setup


@pytest.mark.parametrize("name", ["north", "North", "n"])
def test_a_side_may_be_named(name):
    north = Position.parse("standard", "modern").play("c1xd1-c1")
    assert Position(north.cells, name, "modern") == north
    won = Position(north.cells, Side.NORTH, winner=name)
    assert (won.winner, won.turn) == (Side.NORTH, Side.SOUTH)
    assert Position.parse(str(won)) == won
    assert Outcome(name, Termination.GOAL).result == "0-1"


@pytest.mark.parametrize("wrong", ["west", "", 0, True])
@pytest.mark.parametrize("argument", ["turn", "winner"])
def test_anything_else_is_not_a_side(argument, wrong):
    with pytest.raises(GygesError, match="is not a side"):
        Position(Position.parse("standard").cells, **{argument: wrong})


@pytest.mark.parametrize("integer", [np.int8, np.uint8, np.int16, np.int64, np.uint64])
def test_numpy_integers_are_squares_and_sizes(integer):
    standard = Position.parse("standard")
    for squares, text in [((2, 8), "c1-c2"), ((2, 4, 20), "c1xe1-c4")]:
        move = Move(*map(integer, squares))
        assert standard.play(move) == standard.play(text)
        assert {type(field) for field in fields(move)} <= {int, type(None)}
    setup = Move(setup=np.array([3, 2, 1, 1, 2, 3], integer))
    assert {setup} == {Move.parse("321123")}
    assert {type(size) for size in setup.setup} == {int}
    assert square_name(integer(35)) == "f6"


def test_floats_are_not_squares_or_sizes():
    for squares in [(2.0, 8), (2, np.float32(8)), (2, 4, 20.5), ("c1", "c2")]:
        with pytest.raises(InvalidMoveError, match="as integers"):
            Move(*squares)
    with pytest.raises(InvalidMoveError, match="as integers"):
        Move(setup=(3.0, 2, 1, 1, 2, 3))
    with pytest.raises(GygesError, match="no square"):
        square_name(2.0)
