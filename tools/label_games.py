"""Rows for bench/reviewed-games.tsv: python tools/label_games.py --other NETWORK SEED...

Each seed gives one game between two skill levels. Each position is then searched on its own, from
an empty table, so that the labels share nothing with a review's method.
"""

from contextlib import closing
from random import Random
from typing import Annotated

import typer

from gyges_engine import Engine, Game, Limit, Side
from gyges_engine.game.move import format_moves
from gyges_engine.game.setups import random_setup

LEVELS = range(10, 17)
RULES = ("classic", "modern")


def play(seed: int) -> Game:
    random, game = Random(seed), Game(rules=RULES[seed % len(RULES)])
    players = {side: Engine(skill=random.choice(LEVELS), seed=seed) for side in Side}
    while not game.outcome():
        position = game.position
        if position.in_setup:
            game.push(random_setup(position.cells, position.turn, game.rules, random))
        else:
            game.push(players[position.turn].analyse(game, Limit(nodes=10**6)).pv[0])
    return game


def south_chance(game: Game, engine: Engine, nodes: int) -> float:
    """By the last whole depth, or by the first proof."""
    chance = 0.5
    if game.outcome():
        chance = 0 if game.position.winner else 0.5
    else:
        engine.new_game()
        with closing(engine.steps(game, Limit(nodes=nodes), prove=True)) as search:
            for analysis in filter(None, search):
                if analysis.score and not analysis.bound:
                    chance = analysis.score.win_chance
                    if analysis.score.win is not None:
                        break
    return chance if game.position.turn is Side.SOUTH else 1 - chance


def labels(game: Game, network: str | None, nodes: int) -> str:
    """South's chance in percent, after the set-ups and after each move."""
    game, engine, chances = game.copy(), Engine(hash_mb=128, eval_file=network), []
    while not game.position.in_setup:
        chances.append(f"{100 * south_chance(game, engine, nodes):.1f}")
        game.pop()
    return " ".join(reversed(chances))


def main(
    seeds: list[int],
    other: Annotated[str, typer.Option(help="A second network, such as the last release's.")],
    nodes: Annotated[int, typer.Option(help="For each position.")] = 30_000_000,
) -> None:
    """Print each game's rules and moves, its labels by the shipped network, and by the other."""
    for game in map(play, seeds):
        both = (labels(game, network, nodes) for network in (None, other))
        print(game.rules, format_moves(game.moves), *both, sep="\t", flush=True)


if __name__ == "__main__":
    typer.run(main)
