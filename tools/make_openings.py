"""Print the openings of `gyges match --openings varied`: python tools/make_openings.py > FILE"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Annotated

import typer
from script import errors_in_one_line

from gyges_engine import Position, Rules
from gyges_engine.analysis.mining import canonical_key
from gyges_engine.tournament.config.generated import RandomOpenings


def openings(rules: Rules, seed: int) -> Iterator[Position]:
    """Without the rare one that is an earlier one again, or its mirror image."""
    seen = set()
    for position in map(RandomOpenings(rules, seed).varied, itertools.count()):
        if canonical_key(position) not in seen:
            seen.add(canonical_key(position))
            yield position


def main(
    count: Annotated[int, typer.Option(min=1, max=100_000)] = 1000,
    rules: str = "classic",
    seed: int = 1,
) -> None:
    """Print positions a few random moves into the game, one a line."""
    for position in itertools.islice(openings(Rules.parse(rules), seed), count):
        print(position)


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)
