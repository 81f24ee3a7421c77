"""Print varied openings for `gyges match --openings`: python tools/make_openings.py > FILE

From bare set-ups, two strong engines rearrange their first rows until they reach the same few
games, which makes a match's error bars too narrow. A few random moves keep the games apart.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Annotated

import typer

from gyges_engine import Engine, GygesError, Limit, Move, Position, Rules
from gyges_engine.analysis.mining import canonical_key
from gyges_engine.game.board import SETUPS

RANDOM_PLIES = (2, 3)
GLANCE = Limit(nodes=3000)
EVEN_CP = 120


def openings(rules: Rules, seed: int) -> Iterator[Position]:
    """Different positions, each about even at a glance."""
    chance, engine, seen = Random(seed), Engine(hash_mb=1), set()
    while True:
        position = Position.parse("startpos", rules)
        for _ in range(2):
            position = position.play(Move(setup=chance.choice(SETUPS)))
        for _ in range(chance.choice(RANDOM_PLIES)):
            if moves := position.safe_moves():
                position = position.play(chance.choice(moves))
        score = engine.analyse(position, GLANCE).score
        is_even = score is not None and score.cp is not None and abs(score.cp) < EVEN_CP
        if is_even and canonical_key(position) not in seen:
            seen.add(canonical_key(position))
            yield position


def main(
    count: Annotated[int, typer.Option(min=1, max=100_000)] = 1000,
    rules: str = "classic",
    seed: int = 1,
) -> None:
    """Print positions a few random moves into the game, one a line."""
    for position in islice(openings(Rules.parse(rules), seed), count):
        print(position)


if __name__ == "__main__":
    try:
        typer.run(main)
    except (GygesError, OSError) as error:
        print(f"make_openings: {error}", file=sys.stderr)
        sys.exit(2)
