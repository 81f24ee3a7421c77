"""The Helios dialect sends only boards, and the engine works the game out from them."""

import random

import pytest
from protocol.server.wire import best_move, reports

from gyges_engine import Game, Position, Side
from gyges_engine.protocol.server.inferred_game import InferredGame

START = Position.parse("321123/000000/000000/000000/000000/132231", "helios")
AHEAD = "003000/100000/013003/022012/002000/003010 s"
CYCLE = "c1xf4-e2", "e6-f6", "e2xf4-c1", "f6-e6"
"""To the hand-written evaluation at depth 2, South's moves look best, and well above a draw."""


def as_sent(position):
    cells = position.cells if position.turn is Side.SOUTH else position.cells[::-1]
    return Position(cells, Side.SOUTH, position.rules)


def setpos(position):
    return f"setpos data {''.join(map(str, as_sent(position).cells))}"


def quiet_game(seed, plies=12):
    chance, game = random.Random(seed), Game(START)
    while len(game.moves) < plies and not game.outcome():
        moves = [m for m in game.position.legal_moves() if not m.is_goal]
        game.push(chance.choice([m for m in moves if game.position.play(m).cells != START.cells]))
    return game


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("step", "is_asked"), [(2, True), (1, True), (1, False)])
def test_it_follows_one_side_or_both_or_a_game_that_is_stepped_through(seed, step, is_asked):
    game, inferred = quiet_game(seed), InferredGame()
    for ply in range(0, len(game.moves), step):
        board = as_sent(game.positions[ply])
        inferred.follow(board)
        assert inferred.game_at(board).positions == game.positions[: ply + 1]
        if is_asked:
            inferred.note_answer(game.positions[ply], game.moves[ply])


def test_a_board_that_does_not_follow_begins_a_new_game():
    game, inferred = quiet_game(0), InferredGame()
    for position in *game.positions[:6], START:
        inferred.follow(as_sent(position))
    assert inferred.game_at(START).moves == ()
    assert inferred.game_at(START.with_rules("modern")) is None
    assert inferred.game_at(as_sent(game.positions[2])) is None


def test_a_board_that_is_only_sent_again_is_no_repetition():
    inferred = InferredGame()
    for _ in range(3):
        inferred.follow(START)
        inferred.note_answer(START, START.parse_move("a1-a4"))
    assert inferred.game_at(START).moves == ()


def laps(wire, *before_each_board):
    """How often the engine goes round CYCLE, up to five times, against a willing opponent."""
    position = Position.parse(AHEAD, "helios")
    for ply in range(0, 5 * len(CYCLE), 2):
        lines = wire.search(*before_each_board, setpos(position), "go")
        assert int(reports(lines)[-1]["score"]) > 0
        move, reply = CYCLE[ply % len(CYCLE) :][:2]
        if position.play(best_move(lines)) != position.play(move):
            return ply / len(CYCLE)
        position = position.play(move).play(reply)
    return 5


def test_it_does_not_shuffle_for_ever_when_ahead(helios):
    helios.tell("setoption maxPly 2", "setoption name EvalFile value hand-written")
    assert laps(helios, "uginewgame") == 5, "with no memory, it would"
    helios.tell("uginewgame")
    first = laps(helios)
    assert 1 <= first < 2, "it leaves before the opponent can claim a third occurrence"
    helios.tell("setpos start", "setoption name Clear Hash")
    assert laps(helios) == first, "another board begins another game"
