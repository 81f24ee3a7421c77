"""The engine's call of the book."""

from random import Random

from gyges_engine.book.book import default_book
from gyges_engine.game import Game, Position
from gyges_engine.game.score import Line


class shipped_book:
    def choose(self, position: Position, random: Random) -> Line | None:
        return default_book().choose(Game(position), random)
