import copy
import pickle
import random

import pytest

from gyges_engine import (
    CarelessMoveError,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    LimitError,
    Move,
    Outcome,
    Position,
    Rules,
    Side,
    Termination,
)
from gyges_engine.limits import MAX_HISTORY

PASSES = ["c1xd1-c1", "c6xd6-c6"]
WIN_IN_THREE = "000000/000000/310200/221110/003200/030300 s"


def played(moves, *arguments, **keywords):
    game = Game(*arguments, **keywords)
    for move in moves:
        game.push(move)
    return game


def test_a_game_opens_with_the_set_up():
    game = Game()
    assert (game.outcome(), game.rules, game.take_back) == (None, Rules.CLASSIC, False)
    assert game.push("321123") == Move.parse("321123")
    assert game.outcome() is None
    game.push("321123")
    assert game.position == Position.parse("standard")
    assert game.start == game.positions[0] == Position.parse("startpos")


def test_the_rules_are_those_of_the_start_unless_given():
    assert Game(Position.parse("standard", "modern")).rules is Rules.MODERN
    assert Game(Position.parse("standard", "modern"), "helios").position.rules is Rules.HELIOS


@pytest.mark.parametrize("rules", Rules.ALL, ids=str)
def test_random_games_end_in_a_goal_and_can_be_taken_back(rules):
    chance = random.Random(1)
    game = Game(rules=rules)
    while game.outcome() is None:
        moves = game.position.legal_moves()
        game.push(next((move for move in moves if move.is_goal), chance.choice(moves)))
    assert game.outcome() == Outcome(game.positions[-2].turn, Termination.GOAL)
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.push("a1-a2")
    for move, before in reversed(list(zip(game.moves, game.positions, strict=False))):
        assert game.pop() == move
        assert (game.position, game.outcome()) == (before, None)
    with pytest.raises(IndexError, match="no move to take back"):
        game.pop()


def test_the_third_occurrence_is_a_draw():
    game = played((PASSES * 2)[:-1], "standard")
    assert game.outcome() is None  # The board has stood four times, but twice for each side.
    game.push(PASSES[1])
    assert game.outcome() == Outcome(None, Termination.REPETITION)
    with pytest.raises(IllegalMoveError, match=r"the game is over, draw \(repetition\)"):
        game.push("a1-a4")
    game.pop()
    game.pop()
    game.push(PASSES[0])
    assert game.outcome() is None


def test_play_on_follows_a_game_past_a_draw():
    game = played(PASSES * 2, "standard")
    game.push("a1-a4", play_on=True)
    assert game.outcome() is None


@pytest.mark.parametrize("take_back", [False, True])
def test_having_no_move_is_a_draw(take_back):
    game = Game("333322/221111/000000/000000/000000/000000 s", "helios", take_back=take_back)
    assert game.outcome() == Outcome(None, Termination.NO_MOVE)


def test_a_careless_move_is_taken_back_only_between_people():
    start = Position.parse(WIN_IN_THREE)
    careless = next(move for move in start.legal_moves() if move not in start.safe_moves())
    assert played([careless], start).outcome() is None
    game = Game(start, take_back=True)
    with pytest.raises(CarelessMoveError, match=r"taken back: North would win with ..-goal"):
        game.push(careless)
    assert game.positions == (start,)


def test_between_people_a_player_with_no_defence_has_lost():
    start = Position.parse(WIN_IN_THREE)
    winning = next(move for move in start.safe_moves() if not start.play(move).safe_moves())
    assert played([winning], start).outcome() is None
    game = played([winning], start, take_back=True)
    assert game.outcome() == Outcome(Side.SOUTH, Termination.NO_DEFENCE)
    with pytest.raises(IllegalMoveError, match=r"over, South wins \(no defence\)"):
        game.push(game.position.legal_moves()[0])


def test_a_goal_move_is_never_careless():
    game = played(["a1-goal"], "100000/000000/000000/000000/000000/000000 n", take_back=True)
    assert game.outcome() == Outcome(Side.NORTH, Termination.GOAL)


@pytest.mark.parametrize("move", ["a1-a3", "nonsense"])
def test_a_refused_move_changes_nothing(move):
    game = played(PASSES, "standard")
    with pytest.raises((IllegalMoveError, InvalidMoveError)):
        game.push(move)
    assert (len(game.moves), len(game.positions)) == (2, 3)


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
)
def test_a_copy_has_the_history_and_goes_its_own_way(duplicate):
    game = played((PASSES * 2)[:-1], "standard", take_back=True)
    twin = duplicate(game)
    twin.push(PASSES[1])
    assert (twin.take_back, twin.outcome().termination) == (True, Termination.REPETITION)
    assert (len(game.moves), game.outcome()) == (3, None)


def test_the_history_has_a_limit():
    game = Game("standard")
    for move in PASSES * (MAX_HISTORY // 2):
        game.push(move, play_on=True)
    with pytest.raises(LimitError, match="at most 10,000 plies"):
        game.push(PASSES[0], play_on=True)


def test_results():
    outcomes = [Outcome(winner, Termination.GOAL) for winner in Side]
    outcomes.append(Outcome(None, Termination.NO_MOVE))
    assert [outcome.result for outcome in outcomes] == ["1-0", "0-1", "1/2-1/2"]
