import pytest

from gyges_engine import Game, Move, Position
from gyges_engine.game.lines import format_line, passes, repeats
from gyges_engine.game.move import split_moves

SOUTH_PASS, NORTH_PASS = "c1xd1-c1", "c6xd6-c6"
THERE_AND_BACK = "c1xb1-c1 c6xb6-c6 b1xc1-b1 b6xc6-b6"


def parsed(text):
    return [*map(Move.parse, text.split())]


def after(moves):
    game = Game("standard")
    for move in moves.split():
        game.push(move)
    return game


@pytest.mark.parametrize(
    ("history", "line", "passing", "repeating"),
    [
        ("", "", [], False),
        ("", "c1-c2 c6-c5", [], False),
        ("", SOUTH_PASS, [0], False),
        ("", f"{SOUTH_PASS} {NORTH_PASS}", [0, 1], True),
        ("", f"{SOUTH_PASS} {NORTH_PASS} c1-c2", [0, 1], False),
        ("", f"a1-a4 {NORTH_PASS} {SOUTH_PASS}", [1, 2], True),
        ("", THERE_AND_BACK, [], True),
        (SOUTH_PASS, NORTH_PASS, [0], False),
        (f"{SOUTH_PASS} {NORTH_PASS}", "", [], False),
        (f"{SOUTH_PASS} {NORTH_PASS} {SOUTH_PASS}", NORTH_PASS, [0], True),
    ],
)
def test_passes_and_repetitions(history, line, passing, repeating):
    game, moves = after(history), parsed(line)
    after(f"{history} {line}")
    assert (passes(game, moves), repeats(game, moves)) == (passing, repeating)


def test_a_move_that_ends_on_its_start_is_a_pass():
    position = Position.parse("110000/110000/000000/000000/000000/000003", "helios")
    assert passes(position, [position.parse_move("a1-a1")]) == [0]


def test_a_marked_line_reads_back():
    line = f"321123 321123 {SOUTH_PASS} {NORTH_PASS}"
    text = format_line(Game(), parsed(line))
    assert text == f"321123 321123 {SOUTH_PASS} (pass) {NORTH_PASS} (pass) (repetition)"
    assert split_moves([text]) == line.split()
