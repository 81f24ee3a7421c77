"""Tune the search's parameters by SPSA, or run the engine with other parameters for a match.

    python tools/tune.py run FOLDER --pairs 5000
    gyges match "python tools/tune.py engine gap_reduction=50" self --nodes 50000 --sprt 0 10

Each step nudges every parameter up or down at random, plays the nudged engine against its opposite
for a pair of games, and moves towards the winner.
"""

from __future__ import annotations

import random
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from script import errors_in_one_line

from gyges_engine import Engine, Game, GygesError, Limit, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.jobs import Journal, LogFormat
from gyges_engine.kernel.api.parameters import TABLE, tuned_values
from gyges_engine.protocol.server import serve

LOG = LogFormat("tuning.jsonl", "gyges-tuning", 1)

FIRST_GAIN, LAST_GAIN = 0.06, 0.01
"""How much of a nudge is kept when it wins one game more than it loses."""
LONGEST_GAME = 60

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help=__doc__)


def within_range(name: str, value: float) -> float:
    return max(TABLE[name].low, min(value, TABLE[name].high))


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
    """Tune, and print the new values for gyges_engine/kernel/search/parameters.py."""
    engines = {sign: Engine(hash_mb=2, eval_file=eval_file) for sign in (1, -1)}
    # A folder keeps to the parameters that it began with, whatever the table has gained since.
    start = (LOG.settings(folder) or {}).get("start", tuned_values())
    if not (isinstance(start, dict) and start.keys() <= TABLE.keys()):
        raise GygesError(f"{folder} tunes parameters that this release does not have")
    settings = {"start": start, "pairs": pairs, "nodes": nodes, "network": eval_file, "seed": seed}
    with closing(Journal(folder, LOG, settings)) as journal:
        log = list(journal.records())
        values: dict[str, float] = log[-1] if log else dict(start)
        for pair in range(len(log), pairs):
            chance = random.Random(f"{seed} {pair}")
            nudges = {name: chance.choice((-1, 1)) * TABLE[name].step for name in start}
            for sign, engine in engines.items():
                nudged = {n: round(within_range(n, values[n] + sign * nudges[n])) for n in nudges}
                engine.tune(**nudged)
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
    """Speak the protocol, with these parameters changed."""
    for change in changes:
        name, _, value = change.partition("=")
        if name not in TABLE or not value.removeprefix("-").isdecimal():
            raise GygesError(f"{change!r} is not NAME=NUMBER; the names are {', '.join(TABLE)}")
        TABLE[name] = TABLE[name]._replace(value=int(value))
    serve()


if __name__ == "__main__":
    with errors_in_one_line():
        app()
