"""The rules as people use them. How pieces move is known only to the kernel, which is asked."""

from gyges_engine.game.board import GOAL, Side, parse_square, square_name
from gyges_engine.game.game import Game, Outcome, Termination
from gyges_engine.game.move import Move
from gyges_engine.game.position import Position
from gyges_engine.game.position_file import read_positions
from gyges_engine.game.rules import Rules

__all__ = [
    "GOAL",
    "Game",
    "Move",
    "Outcome",
    "Position",
    "Rules",
    "Side",
    "Termination",
    "parse_square",
    "read_positions",
    "square_name",
]
