"""Whole games through each dialect, with the engine on both sides."""

import pytest
from protocol.server.wire import best_move, errors, reports

from gyges_engine import Game, Move, Position, Side

NODES = 5000
LONGEST_GAME = 1000


def position_command(game):
    return f"position startpos moves {' '.join(map(str, game.moves))}"


def play(game, lines):
    """Play a search's answer, having checked every line that it reported."""
    assert not errors(lines)
    assert len(game.moves) < LONGEST_GAME
    for report in reports(lines):
        position = game.position
        for move in report["pv"]:
            position = position.play(move)
    game.push(best_move(lines))


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios+two-rows"])
def test_uci(uci, rules):
    game = Game("startpos", rules)
    uci.tell(f"setoption name Rules value {rules}", "ucinewgame")
    while not game.outcome():
        play(game, uci.search(position_command(game), f"go nodes {NODES}"))
    assert game.moves[0].setup
    assert game.moves[1].setup
    assert not (game.rules.no_replacement and any(move.drop is not None for move in game.moves))


def test_ugi_as_cutegames_plays(ugi):
    game = Game()
    while True:
        assert ugi.tell(position_command(game)) == []
        assert ugi.query("p1turn") == ("true" if game.position.turn is Side.SOUTH else "false")
        if ugi.query("gameover") == "true":
            break
        lines = ugi.search(f"go p1time 300 p2time 300 p1inc 5 p2inc 5 nodes {NODES}")
        assert len(lines[-1].split()) == 2
        play(game, lines)
    results = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw"}
    assert ugi.query("result") == results[game.outcome().result]


@pytest.mark.parametrize("start", ["standard", "123321/000000/000000/000000/000000/231132"])
def test_helios_as_gygesui_plays(helios, start):
    game = Game(Position.parse(start, "helios"))
    helios.tell(f"setoption maxNodes {NODES}")
    while not game.outcome():
        assert len(game.moves) < LONGEST_GAME
        turned = game.position.turn is Side.NORTH
        cells = game.position.cells[::-1] if turned else game.position.cells
        lines = helios.search(f"setpos data {''.join(map(str, cells))}00", "go")
        assert not errors(lines)
        squares = [int(square) for square in best_move(lines).split("|")]
        if turned:
            squares = [36 if square == 37 else 35 - square for square in squares]
        assert game.push("|".join(map(str, squares))) == Move(*(min(s, 36) for s in squares))
