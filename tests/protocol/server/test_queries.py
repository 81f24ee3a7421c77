"""`query`: what a runner or a GUI that knows no rules can ask."""

import pytest
import referee
from fake_engine import move_name
from protocol.server.wire import BLOCKED, STANDARD, WIN_IN_1, WIN_IN_3, best_move, errors

from gyges_engine import Position, parse_square

SHUFFLE = "c1xd1-c1 c6xd6-c6"
"""Two moves that leave the standard position as it was."""


def listed(wire, question):
    return set(wire.query(question).split()) - {"none"}


@pytest.mark.parametrize(
    ("position", "answers"),
    [
        ("startpos", "true false none none"),
        ("startpos moves 321123", "false false none none"),
        (f"fen {WIN_IN_1} moves a4-goal", "false true p1win goal"),
        ("fen 000002/000000/300000/000000/000000/000000 n moves a3-goal", "true true p2win goal"),
        (f"standard moves {SHUFFLE}", "true false none none"),
        (f"standard moves {SHUFFLE} {SHUFFLE}", "true true draw repetition"),
        (f"standard moves {SHUFFLE} {SHUFFLE} c1-c2", "false false none none"),
        ("standard moves c3-c4", "false true none none"),
    ],
)
def test_the_state_of_the_game(ugi, position, answers):
    ugi.tell(f"position {position}")
    questions = "p1turn", "gameover", "result", "termination"
    assert list(map(ugi.query, questions)) == answers.split()


def test_having_no_defence_does_not_end_the_game(ugi):
    move = best_move(ugi.search(f"position fen {WIN_IN_3}", "go depth 3"))
    ugi.tell(f"position fen {WIN_IN_3} moves {move}")
    assert (ugi.query("gameover"), ugi.query("safemoves")) == ("false", "none")


def test_having_no_move_ends_it(uci):
    uci.tell("setoption name Rules value helios", f"position fen {BLOCKED}")
    assert (uci.query("termination"), uci.query("moves")) == ("nomove", "none")


@pytest.mark.parametrize("rules", ["classic", "helios", "modern+no-replacement"])
def test_the_lists_are_the_referee_s(uci, game_positions, rules):
    uci.tell(f"setoption name Rules value {rules}")
    threatened = 0
    for text in [WIN_IN_1, WIN_IN_1[:-1] + "n", *game_positions[::500]]:
        cells, north = referee.parse(text)
        moves = referee.legal_moves(cells, north, rules)
        safe = [
            move
            for move in moves
            if move[1] == referee.GOAL
            or not referee.can_win(referee.play(cells, move), not north, rules)
        ]
        threats = [m for m in referee.legal_moves(cells, not north, rules) if m[1] == referee.GOAL]
        threatened += bool(threats)
        uci.send(f"position fen {text}")
        assert uci.query("fen") == text
        for question, expected in ("moves", moves), ("safemoves", safe), ("threats", threats):
            assert listed(uci, question) == set(map(move_name, expected))
        assert all(uci.query(f"route {move_name(move)}").endswith("goal") for move in threats)
    assert threatened


@pytest.mark.parametrize(
    ("position", "move", "route"),
    [
        (STANDARD, "a1-a4", "a2-a3-a4"),
        (STANDARD, "c1xe1-c4", "d1 e1"),
        (STANDARD, "C1 x E1 -> C4", "d1 e1"),
        (WIN_IN_1, "a4-goal", "a5-a6-goal"),
        ("startpos", "321123", "none"),
        (WIN_IN_1.replace(" s", " n"), "a4-goal", "a5-a6-goal"),
    ],
)
def test_route(uci, position, move, route):
    uci.send(f"position fen {position}")
    assert uci.query(f"route {move}") == route


def test_every_route_steps_from_the_start_to_the_landing(uci, game_positions):
    position = Position.parse(game_positions[500])
    uci.send(f"position fen {position}")
    for move in position.legal_moves():
        here = move.start
        for leg in uci.query(f"route {move}").split():
            squares = list(map(parse_square, leg.split("-")))
            assert len(squares) == position.cells[here]
            for there in squares:
                assert there == referee.GOAL or there in referee.NEIGHBOURS[here]
                here = there
        assert here == move.landing


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("route a1-f6", "no route"),
        ("route a6-a3", "base line"),
        ("route", "not a move"),
        ("weather", "expected"),
        ("", "fen"),
    ],
)
def test_a_bad_question_is_named_and_answered(uci, question, named):
    error, response = uci.tell(f"query {question}")
    assert (named in error, response) == (True, "response none")


@pytest.mark.parametrize("position", ["nowhere", f"fen {WIN_IN_1} moves a4-goal"])
def test_without_a_game_in_play_the_lists_are_empty(uci, position):
    uci.tell(f"position {position}")
    assert list(map(uci.query, ["moves", "safemoves", "threats"])) == ["none"] * 3


def test_set_ups_are_listed_unless_they_take_two_rows(uci):
    uci.send("position startpos")
    assert len(listed(uci, "moves")) == len(listed(uci, "safemoves")) == 90
    uci.send("setoption name Rules value Classic+Two-Rows")
    for moves in ("", "320100/001023", "320100001023"):
        assert uci.tell(f"position startpos moves {moves}") == []
        answers = list(map(uci.query, ["moves", "safemoves", "threats"]))
        assert answers == ["setup", "setup", "none"]
    uci.send("position startpos moves 320100/001023 000000/321123")
    assert uci.query("fen") == "320100/001023/000000/000000/000000/321123 s"
    assert len(listed(uci, "moves")) > 1


def test_a_search_goes_on_through_every_question(uci):
    questions = (
        "p1turn",
        "gameover",
        "result",
        "termination",
        "fen",
        "moves",
        "safemoves",
        "threats",
    )
    commands = ["position standard moves c1-c2", *(f"query {q}" for q in questions)]
    commands.append("query route a6-a3")
    idle = uci.tell(*commands)
    uci.send("position standard", "go infinite")
    uci.until("info depth 2 ")
    lines = uci.tell(*commands)
    assert [line for line in lines if not line.startswith("info depth")] == idle
    assert len(idle) == len(questions) + 1
    assert not errors(idle)
    Position.parse().play(best_move(uci.search("stop")))
