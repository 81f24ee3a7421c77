"""Compare reported chances with results: python tools/calibration.py [--wdl] DIR...

Each DIR is the `--out` folder of `gyges match self self`. Against a weaker or stronger opponent the
chances cannot be right. Proven scores are left out.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import typer
from script import errors_in_one_line

from gyges_engine import GygesError, Position, Score, Side
from gyges_engine.engine.wdl import FITTED, DrawModel, wdl
from gyges_engine.tournament.play.finished_game import HALF_POINTS
from gyges_engine.tournament.play.results import Results

BAND = 10
"""In percentage points."""
LEADS = (0, 1, 25, 50, 100, 200, 400)
"""Where each band of the `--wdl` table begins, in cp."""

LEVELS = [percent / 100 for percent in range(1, 100)]
HALVINGS = range(1, 201)


class Forecast(NamedTuple):
    """An estimate, for the side that it favours, and what that side scored."""

    lead: int
    result: float


def forecasts(folder: Path) -> Iterator[Forecast]:
    """Every score of a match. A game that repeats an earlier one is left out."""
    results, seen = Results(folder), set()
    for game in results.games():
        moves = game.opening, *(ply.move for ply in game.plies)
        if game.is_forfeit or moves in seen:
            continue
        seen.add(moves)
        south = HALF_POINTS[game.result] / 2
        mover = Position.parse(game.opening, str(results.settings.rules)).turn
        for ply in game.plies:
            if ply.cp is not None:
                favoured = mover if ply.cp >= 0 else mover.opponent
                yield Forecast(abs(ply.cp), south if favoured is Side.SOUTH else 1 - south)
            mover = mover.opponent


def fit_draws(samples: Sequence[Forecast]) -> DrawModel:
    """The model under which the draws are likeliest, found one parameter at a time."""
    counts = Counter((lead, result == 0.5) for lead, result in samples)

    def log_likelihood(model: DrawModel) -> float:
        total = 0.0
        for (lead, is_draw), count in counts.items():
            draw = model.draw_chance(lead)
            total += count * math.log(max(draw if is_draw else 1 - draw, sys.float_info.min))
        return total

    model, tried = DrawModel(0.5, 50), set()
    while model not in tried:
        tried.add(model)
        model = max((model._replace(level=each) for each in LEVELS), key=log_likelihood)
        model = max((model._replace(halving_cp=each) for each in HALVINGS), key=log_likelihood)
    return model


def print_chances(samples: Sequence[Forecast]) -> None:
    bands = defaultdict(list)
    for lead, result in samples:
        if lead:
            chance = Score(cp=lead).win_chance
            bands[min(int(100 * chance), 99) // BAND * BAND].append((chance, result))
    print("   Band   Moves  Reported  Scored")
    for low, moves in sorted(bands.items()):
        reported, scored = map(fmean, zip(*moves, strict=True))
        print(f"{f'{low}-{low + BAND}%':>7} {len(moves):7} {reported:9.1%} {scored:7.1%}")


def print_wdl(samples: Sequence[Forecast]) -> None:
    bands = defaultdict(list)
    for sample in samples:
        bands[LEADS[bisect_right(LEADS, sample.lead) - 1]].append(sample)
    print("From cp   Moves  Reported W D L    Played W D L")
    for low, moves in sorted(bands.items()):
        chances = zip(*(wdl(Score(cp=lead)) for lead, _ in moves), strict=True)
        reported = " ".join(f"{fmean(each):4.0f}" for each in chances)
        results = Counter(result for _, result in moves)
        played = " ".join(f"{1000 * results[each] / len(moves):4.0f}" for each in (1, 0.5, 0))
        print(f"{low:7} {len(moves):7}  {reported}  {played}")
    print(f"In use:   {FITTED}\nBest fit: {fit_draws(samples)}")


def main(
    folders: Annotated[list[Path], typer.Argument(help="Each holds the games of a match.")],
    with_wdl: Annotated[
        bool, typer.Option("--wdl", help="Compare wins, draws and losses, and fit the draws.")
    ] = False,
) -> None:
    """Print, for each band of scores, the mean chance and the mean result."""
    samples = [forecast for folder in folders for forecast in forecasts(folder)]
    if not samples:
        raise GygesError(f"no move in {', '.join(map(str, folders))} has a score in cp")
    (print_wdl if with_wdl else print_chances)(samples)


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)
