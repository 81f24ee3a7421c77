"""Compare reported winning chances with results: python tools/calibration.py DIR

DIR is the `--out` folder of `gyges match self self`. Against a weaker or stronger opponent the
chances cannot be right. Proven scores are left out.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from gyges_engine import GygesError, Position, Score, Side
from gyges_engine.tournament.play.finished_game import HALF_POINTS, FinishedGame
from gyges_engine.tournament.play.results import Results

BAND = 10
"""In percentage points."""


def forecasts(games: Iterable[FinishedGame], rules: str) -> Iterator[tuple[float, float]]:
    """For each estimate, the chance of the side that it favours, and what that side scored."""
    for game in games:
        if game.is_forfeit:
            continue
        south, mover = HALF_POINTS[game.result] / 2, Position.parse(game.opening, rules).turn
        for ply in game.plies:
            if ply.cp:
                favoured = mover if ply.cp > 0 else mover.opponent
                yield (
                    Score(cp=abs(ply.cp)).win_chance,
                    south if favoured is Side.SOUTH else 1 - south,
                )
            mover = mover.opponent


def main(folder: Annotated[Path, typer.Argument(help="Holds the games of a match.")]) -> None:
    """Print, for each band of chances, the mean chance and the mean result."""
    results = Results(folder)
    bands = defaultdict(list)
    for chance, result in forecasts(results.games(), str(results.settings.rules)):
        bands[min(int(100 * chance), 99) // BAND * BAND].append((chance, result))
    if not bands:
        raise GygesError(f"no move in {folder} has a score in cp")
    print("   Band   Moves  Reported  Scored")
    for low, moves in sorted(bands.items()):
        reported, scored = map(fmean, zip(*moves, strict=True))
        print(f"{f'{low}-{low + BAND}%':>7} {len(moves):7} {reported:9.1%} {scored:7.1%}")


if __name__ == "__main__":
    try:
        typer.run(main)
    except (GygesError, OSError) as error:
        print(f"calibration: {error}", file=sys.stderr)
        sys.exit(2)
