"""The openings that need no book. A seed decides them."""

import hashlib
from functools import cached_property
from itertools import product
from random import Random

from gyges_engine.engine import Engine, Limit
from gyges_engine.game import Position, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.game.setups import random_setups

_RANDOM_PLIES = (2, 3)
_PROBE = Limit(nodes=3000)
_EVEN_CP = 120


def shuffle_key(seed: int, item: object) -> bytes:
    """A sort key that shuffles. Unlike `random.shuffle`, it is the same in every Python."""
    return hashlib.sha256(f"{seed} {item}".encode()).digest()


def home_row_setups(seed: int) -> list[str]:
    """All 8,100, shuffled. A mirror image plays like its original, so it comes after the rest."""
    rows = ["".join(map(str, setup)) for setup in SETUPS]
    fresh: dict[tuple[str, str], None] = {}
    mirrored = []
    for south, north in sorted(
        product(rows, rows), key=lambda pair: shuffle_key(seed, " ".join(pair))
    ):
        if (south[::-1], north[::-1]) in fresh:
            mirrored.append((south, north))
        else:
            fresh[south, north] = None
    return [f"{south}/{'000000/' * 4}{north} s" for south, north in (*fresh, *mirrored)]


class RandomOpenings:
    """Openings without end. Each depends on its index alone, so a match can begin anywhere."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._empty = Position.parse("startpos", rules)
        self._seed = seed

    def setups(self, index: int) -> Position:
        """A pair of set-ups after which South cannot score at once."""
        return self._set_up(Random(f"{self._seed} {index}"))

    def varied(self, index: int) -> Position:
        """A position a few random moves into the game, which a short search scores as about even.

        From bare set-ups, two strong engines rearrange their first rows until they reach the same
        few games, which makes a match's intervals too narrow.
        """
        chance = Random(f"{self._seed} {index}")
        while True:
            position = self._set_up(chance)
            for _ in range(chance.choice(_RANDOM_PLIES)):
                if moves := position.safe_moves():
                    position = position.play(chance.choice(sorted(moves, key=str)))
            if position.safe_moves() and self._is_even(position):
                return position

    def _set_up(self, chance: Random) -> Position:
        south, north = random_setups(self._empty.rules, chance)
        return self._empty.play(south).play(north)

    def _is_even(self, position: Position) -> bool:
        self._engine.new_game()
        score = self._engine.analyse(position, _PROBE).score
        return score is not None and score.cp is not None and abs(score.cp) < _EVEN_CP

    @cached_property
    def _engine(self) -> Engine:
        return Engine(hash_mb=1)
