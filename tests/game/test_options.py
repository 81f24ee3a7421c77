"""The options of the rules, and the set-up on two rows."""

import pickle
import random

import pytest
import referee

from gyges_engine import (
    CarelessMoveError,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    Move,
    Position,
    Rules,
    Side,
    UnknownRulesError,
)
from gyges_engine.game import setups

TWO_ROWS = Rules.parse("classic+two-rows")
EMPTY = Position.parse("startpos", TWO_ROWS)
HALF = "320100/001023/000000/000000/000000/000000 n"


@pytest.mark.parametrize(
    "name",
    [
        "modern+no-replacement+two-rows",
        " Modern + TWO-ROWS + no-replacement ",
        "modern+two-rows+no-replacement+two-rows",
    ],
)
def test_options_are_read_in_any_order_and_printed_in_one(name):
    rules = Rules.parse(name)
    assert str(rules) == rules.name == "modern+no-replacement+two-rows"
    assert (rules.base, rules.options) == (Rules.MODERN, ("no-replacement", "two-rows"))


def test_the_twelve_combinations_are_distinct_values():
    assert Rules.COMBINATIONS[:3] == Rules.ALL == (Rules.CLASSIC, Rules.MODERN, Rules.HELIOS)
    assert len({(r.base, r.no_replacement, r.two_rows) for r in Rules.COMBINATIONS}) == 12
    for rules in Rules.COMBINATIONS:
        twins = Rules.parse(rules.name), eval(repr(rules)), pickle.loads(pickle.dumps(rules))
        assert {rules, *twins, rules.base.with_options(*rules.options)} == {rules}


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("two-rows", r"choose from classic, modern, helios; \+no-replacement and \+two-rows may"),
        ("modern+three-rows", "unknown option 'three-rows' of the modern rules: choose from no-"),
        ("modern+", "unknown option ''"),
        ("modern+classic", "unknown option 'classic'"),
    ],
)
def test_unknown_options(name, reason):
    with pytest.raises(UnknownRulesError, match=reason):
        Rules.parse(name)


@pytest.mark.parametrize("text", ["320100/001023", "320100001023", " 320100 / 001023"])
def test_a_set_up_on_two_rows_prints_with_its_slash(text):
    move = Move.parse(text)
    assert (str(move), move.setup) == ("320100/001023", (3, 2, 0, 1, 0, 0, 0, 0, 1, 0, 2, 3))
    assert str(EMPTY.play(move)) == HALF
    assert str(EMPTY.play(move).play(move)).endswith("000000/320100/001023 s")


@pytest.mark.parametrize("text", ["320100/001022", "321123/000001", "3201/00001023", "320100"])
def test_what_is_no_set_up(text):
    with pytest.raises(InvalidMoveError, match="a set-up"):
        Move.parse(text)


@pytest.mark.parametrize("rules", ["classic", TWO_ROWS], ids=str)
def test_a_full_home_row_is_one_move_in_six_digits_or_twelve(rules):
    game = Game(rules=rules)
    assert game.push("321123/000000") == game.push("000000/321123") == Move.parse("321123")
    assert game.position == Position.parse("standard", rules)


@pytest.mark.parametrize(
    ("rules", "count", "north"),
    [(Rules.HELIOS, 90, False), (Rules.HELIOS, 90, True), (TWO_ROWS, 83_160, True)],
    ids=str,
)
def test_the_set_ups_are_the_referees(rules, count, north):
    empty = EMPTY.with_rules(rules)
    position = empty.play("321123") if north else empty
    moves = position.legal_moves()
    placed = {setups.placed(bytes(36), position.turn, move.setup) for move in moves}
    assert len(moves) == count and placed == referee.setups(north, rules.name)
    for move in moves[:: count // 90]:
        assert position.parse_move(str(move)) == move
        assert setups.setup_on(position.play(move).cells, position.turn) == move


def test_the_phase_belongs_to_the_rules_that_a_text_is_read_with():
    assert Position.parse(HALF, TWO_ROWS).in_setup and Game(HALF, TWO_ROWS).position.in_setup
    assert not Position.parse(HALF.replace("n", "s"), TWO_ROWS).in_setup
    assert not Position.parse(HALF).with_rules(TWO_ROWS).in_setup
    assert Position.parse(HALF, TWO_ROWS).with_rules("modern+two-rows").in_setup
    assert EMPTY.play("321123").with_rules("modern").in_setup
    with pytest.raises(InvalidPositionError, match="on two rows, which the modern rules forbid"):
        Position.parse(HALF, TWO_ROWS).with_rules("modern")


def test_a_set_up_that_lets_south_score_is_careless():
    half, chance = EMPTY.play("000000/321123"), random.Random(1)
    safe = set(half.safe_moves())
    for move in chance.sample(half.legal_moves(), 150):
        assert (move in safe) != referee.can_win(half.play(move).cells, False, TWO_ROWS.name)
    game = Game(half, take_back=True)
    with pytest.raises(CarelessMoveError, match=r"321123/000000 is taken back: South would win"):
        game.push("321123/000000")
    assert game.outcome() is None and Game(half).push("321123/000000")


@pytest.mark.parametrize("rules", Rules.COMBINATIONS, ids=str)
def test_random_set_ups_never_let_south_score_at_once(rules):
    chance, starts = random.Random(1), set()
    for _ in range(40):
        game = Game(rules=rules)
        pair = setups.random_setups(rules, chance)
        assert tuple(map(game.push, pair)) == pair
        assert not referee.can_win(game.position.cells, False, rules.name)
        starts.add(game.position.cells)
    assert len(starts) > 35
    assert any(any(cells[6:30]) for cells in starts) == rules.two_rows


@pytest.mark.parametrize(
    ("text", "rules", "move", "reason"),
    [
        ("startpos", "modern", "320100/001023", r"on row 1 \(the modern\+two-rows rules allow two"),
        (HALF, TWO_ROWS, "a1-a4", "North must first set up, .* or twelve such as 320100/001023"),
        ("standard", TWO_ROWS, "320100/001023", "the set-up is over"),
        (
            "standard",
            "modern+no-replacement",
            "c1xd1-c4",
            r"no piece is replaced under the modern\+",
        ),
        ("standard", "modern+no-replacement", "c1-d1", "d1 is occupied, so bounce on$"),
        (
            "110000/110000/000000/000000/000000/000002",
            "classic+no-replacement",
            "a1-a1",
            r"\(the helios\+no-replacement rules allow it\)",
        ),
    ],
)
def test_a_refusal_gives_the_reason(text, rules, move, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        Position.parse(text, rules).play(move)


def test_south_is_never_careless_in_the_set_up():
    game = Game(rules=TWO_ROWS, take_back=True)
    assert game.push("000000/321123") and game.position.turn is Side.NORTH
