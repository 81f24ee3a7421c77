"""Tune the search's constants by SPSA, or run the engine with other constants for a match.

    python tools/tune.py run FOLDER --pairs 5000
    gyges match "python tools/tune.py engine gap_reduction=50" self --nodes 50000 --sprt 0 10

Each step nudges every constant up or down at random, plays the nudged engine against its opposite
for a pair of games, and moves towards the winner.
"""

from __future__ import annotations

import random
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine import Engine, Game, GygesError, Limit, Rules
from gyges_engine.engine.constants import TUNED
from gyges_engine.game.board import SETUPS
from gyges_engine.jobs import Journal, LogFormat
from gyges_engine.protocol.server import serve

LOG = LogFormat("tuning.jsonl", "gyges-tuning", 1)

RANGES = {
    "threat_extension": (0, 87, 12),
    "late_reduction": (0, 200, 18),
    "rank_reduction": (0, 200, 10),
    "rank_depth_reduction": (0, 200, 18),
    "gap_reduction": (0, 300, 20),
    "futility_reduction": (0, 300, 20),
    "surplus_reduction": (0, 200, 15),
    "widest_margin": (100, 1500, 120),
    "pv_share": (20, 100, 15),
    "parry_share": (10, 300, 25),
    "killer_margin": (-100, 600, 50),
}
"""The least and the greatest value, and the size of a nudge."""

FIRST_GAIN, LAST_GAIN = 0.06, 0.01
"""How much of a nudge is kept when it wins one game more than it loses."""
LONGEST_GAME = 60

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help=__doc__)


def within_range(name: str, value: float) -> float:
    least, greatest, _ = RANGES[name]
    return max(least, min(value, greatest))


def play(game: Game, first: Engine, second: Engine, nodes: int) -> int:
    """1 if `first` wins, -1 if it loses, or 0. A proven score ends the game."""
    first.new_game()
    second.new_game()
    for ply in range(LONGEST_GAME):
        analysis = (second if ply % 2 else first).analyse(game, Limit(nodes=nodes))
        if analysis.best_move is None or analysis.score is None:
            break
        if analysis.score.win is not None:
            return 1 if (analysis.score.win > 0) == (ply % 2 == 0) else -1
        game.push(analysis.best_move)
        if game.outcome():
            break
    return 0


@app.command()
def run(
    folder: Annotated[Path, typer.Argument(help="Holds the log. Run again to resume.")],
    pairs: Annotated[int, typer.Option(min=1)] = 5000,
    nodes: Annotated[int, typer.Option(min=1, help="For each move.")] = 50_000,
    eval_file: Annotated[str | None, typer.Option(help="Another network.")] = None,
    seed: int = 1,
) -> None:
    """Tune, and print the new constants for gyges_engine/engine/constants.py."""
    engines = {sign: Engine(hash_mb=2, eval_file=eval_file) for sign in (1, -1)}
    settings = {"start": TUNED, "pairs": pairs, "nodes": nodes, "network": eval_file, "seed": seed}
    with closing(Journal(folder, LOG, settings)) as journal:
        log = list(journal.records())
        values: dict[str, float] = log[-1] if log else dict(TUNED)
        for pair in range(len(log), pairs):
            chance = random.Random(f"{seed} {pair}")
            nudges = {name: chance.choice((-size, size)) for name, (*_, size) in RANGES.items()}
            for sign, engine in engines.items():
                nudged = {n: round(within_range(n, values[n] + sign * nudges[n])) for n in nudges}
                engine._loaded().tune(nudged)
            south, north = ("".join(map(str, chance.choice(SETUPS))) for _ in range(2))
            opening = Game(south + "0" * 24 + north, (Rules.CLASSIC, Rules.MODERN)[pair % 2])
            lead = sum(s * play(opening.copy(), engines[s], engines[-s], nodes) for s in engines)
            gain = FIRST_GAIN * (LAST_GAIN / FIRST_GAIN) ** (pair / pairs)
            values = {n: within_range(n, values[n] + gain * lead * nudges[n]) for n in nudges}
            journal.append(values)
            if (pair + 1) % 250 == 0:
                print(pair + 1, *(round(value) for value in values.values()), flush=True)
    for name, value in values.items():
        print(f'    "{name}": {round(value)},')


@app.command()
def engine(changes: Annotated[list[str], typer.Argument(metavar="NAME=VALUE...")]) -> None:
    """Speak the protocol, with these constants changed."""
    for change in changes:
        name, _, value = change.partition("=")
        if name not in TUNED or not value.removeprefix("-").isdecimal():
            raise GygesError(f"{change!r} is not NAME=NUMBER; the names are {', '.join(TUNED)}")
        TUNED[name] = int(value)
    serve()


if __name__ == "__main__":
    try:
        app()
    except GygesError as error:
        print(f"tune: {error}", file=sys.stderr)
        sys.exit(2)
