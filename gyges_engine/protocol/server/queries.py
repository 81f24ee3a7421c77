"""The answers to `query`: UGI's own three, and the questions about the rules."""

from collections.abc import Callable, Iterable

from gyges_engine.errors import IllegalMoveError
from gyges_engine.game import Game, Move, Position, Side, square_name
from gyges_engine.game.move import read_move
from gyges_engine.game.position import passed

NONE = "none"

_RESULTS = {Side.SOUTH: "p1win", Side.NORTH: "p2win", None: "draw"}


def _result(game: Game) -> str:
    outcome = game.outcome()
    return NONE if outcome is None else _RESULTS[outcome.winner]


def _termination(game: Game) -> str:
    outcome = game.outcome()
    return NONE if outcome is None else outcome.termination.value.replace(" ", "")


def _moves(position: Position, which: Callable[[Position], list[Move]]) -> str:
    if position.in_setup and position.rules.two_rows:
        return "setup"  # The 83,160 set-ups are too many for a line.
    return _listed(which(position))


def route(game: Game, move: str) -> str:
    """A word for each leg. Raises unless the move is legal, or is one of the opponent's threats."""
    position = game.position
    try:
        legs = position.route(move)
    except IllegalMoveError:
        if read_move(move).move not in passed(position).goal_moves():
            raise
        legs = passed(position).route(move)
    return _listed("-".join(map(square_name, leg)) for leg in legs)


def _listed(words: Iterable[object]) -> str:
    return " ".join(map(str, words)) or NONE


QUERIES: dict[str, Callable[[Game], str]] = {
    "p1turn": lambda game: str(game.position.turn is Side.SOUTH).lower(),
    "gameover": lambda game: str(game.outcome() is not None).lower(),
    "result": _result,
    "termination": _termination,
    "fen": lambda game: str(game.position),
    "moves": lambda game: _moves(game.position, Position.legal_moves),
    "safemoves": lambda game: _moves(game.position, Position.safe_moves),
    "threats": lambda game: _listed(passed(game.position).goal_moves()),
}
"""Every question but `route`, which takes a move."""

WITHOUT_A_GAME = {"p1turn": "false", "gameover": "true"}
"""After a bad `position` the game is over, or a runner that checks no move would go on for ever.
Every other answer is then NONE."""
