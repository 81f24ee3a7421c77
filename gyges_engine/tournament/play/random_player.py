"""`random`: the weakest opponent. It needs no process."""

from random import Random

from gyges_engine.engine import Limit
from gyges_engine.game import Game
from gyges_engine.game.setups import random_setup
from gyges_engine.protocol import PlayResult


class RandomPlayer:
    """Picks evenly among the legal moves, losing ones included, or among the safe set-ups."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def new_game(self, rules: str) -> None:
        """Does nothing: this player has no state, and each position carries its rules."""

    def play(self, game: Game, limit: Limit, **_: object) -> PlayResult:
        position = game.position
        if position.in_setup:
            move = random_setup(position.cells, position.turn, position.rules, self._random)
        else:
            move = self._random.choice(position.legal_moves())
        return PlayResult(
            move_text=str(move), move=move, score=None, depth=None, nodes=None, elapsed=0.0
        )
