"""`gyges puzzles`"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from typing import Annotated

import typer

from gyges_engine.analysis.mining import NODES, Miner, self_play
from gyges_engine.analysis.puzzles import DISTANCES, HEADER
from gyges_engine.cli import console
from gyges_engine.cli.record_files import RecordFiles
from gyges_engine.errors import GygesError
from gyges_engine.game import Position, Rules
from gyges_engine.kernel import api

DEFAULT_COUNT = 10
MOST = 100_000

_GAMES_BETWEEN_NOTES = 50


def command(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Games to mine; without it, the engine plays some."),
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For self-play, or in place of the records' own."),
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MOST, help="Stop after N; 10 in self-play."),
    ] = None,
    plies: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="3, 5, 7, 9 or 11, once for each that is wanted."),
    ] = None,
    nodes: Annotated[
        int, typer.Option(metavar="N", min=10_000, help="About the most to spend on a position.")
    ] = NODES,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Decides the self-play.")] = None,
) -> None:
    """Find positions where exactly one resulting board wins soonest, and grade them.

    Each is printed as it is proven. Self-play gives equally many of each distance.
    """
    distances = sorted(set(plies or DISTANCES))
    if wrong := set(distances) - set(DISTANCES):
        raise GygesError(f"--plies must be 3, 5, 7, 9 or 11, not {min(wrong)}")
    if file is not None and seed is not None:
        raise GygesError("--seed is for self-play, so leave it out with a FILE")
    chosen = Rules.CLASSIC if rules is None else Rules.parse(rules)
    api.load("rules", "search", "proof")

    games: Iterable[Sequence[Position]]
    if file is None:
        games = self_play(chosen, seed or 0)
        count = count or DEFAULT_COUNT
        wanted = Counter(islice(cycle(distances), count))
    else:
        games = [record.positions for _, record in RecordFiles([file], rules).games()]
        wanted = Counter(dict.fromkeys(distances, MOST))

    print(HEADER, flush=True)
    miner = Miner(nodes)
    found = noted = examined = 0
    for examined, game in enumerate(games, 1):
        if puzzle := miner.mine(game, list(+wanted)):
            print(puzzle, flush=True)
            wanted[puzzle.plies] -= 1
            found += 1
        if examined % _GAMES_BETWEEN_NOTES == 0:
            hint = "" if found > noted else "; more --nodes may find more"
            console.note(f"{found:,} so far, in {examined:,} games{hint}")
            noted = found
        if found == count or not +wanted:
            break
    console.note(f"Found {found:,} in {examined:,} games.")
