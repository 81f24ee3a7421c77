"""What the runner itself costs: `pytest bench/test_tournament.py -s`.

The cost is the processor time of the runner and its worker, which leaves out the engines'.
"""

from itertools import islice
from time import perf_counter
from typing import NamedTuple

import psutil

from gyges_engine.tournament.config.request import read_request
from gyges_engine.tournament.play.runner import open_match

WARM_UP_GAMES = 20


class Stretch(NamedTuple):
    """Some games of a match, and the memory in use at their end."""

    plies_a_game: float
    wall_ms_a_game: float
    own_ms_a_game: float
    own_ms_a_move: float
    own_megabytes: float


def measure(games, count):
    runner = psutil.Process()
    ours = [runner, *runner.children()]

    def processor_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in ours)

    started, used = perf_counter(), processor_seconds()
    plies = sum(len(game.plies) for game in islice(games, count))
    wall_ms, own_ms = 1000 * (perf_counter() - started), 1000 * (processor_seconds() - used)
    megabytes = sum(process.memory_info().rss for process in ours) / 2**20
    figures = (plies / count, wall_ms / count, own_ms / count, own_ms / plies, megabytes)
    return Stretch(*(round(figure, 3) for figure in figures))


def run(benchmark, engines, flags, stretches):
    """Play a logged match in stretches of these lengths, with the engines already running."""
    count = WARM_UP_GAMES + sum(stretches)
    flags = {"depth": 1, "seed": 1, "openings": "random", "games": count, **flags}
    with open_match(read_request(engines, flags, options=["Hash=1"])) as match:
        games = match.play()
        measure(games, WARM_UP_GAMES)
        results = benchmark.pedantic(lambda: [measure(games, n) for n in stretches], rounds=1)
    assert not any(standing.forfeits for standing in match.tally.engines)
    benchmark.extra_info["stretches"] = [result._asdict() for result in results]
    print("", *results, sep="\n")
    return results


def test_own_cost_of_a_move(benchmark, target, tmp_path):
    (stretch,) = run(benchmark, ["self", "self"], {"out": str(tmp_path)}, [200])
    target(1, "ms", [stretch.own_ms_a_move])


def test_flat_from_1000_to_10000_games(benchmark, target, tmp_path):
    # Short games, so that whatever grows with the number of games stands out.
    flags = {"out": str(tmp_path), "max_plies": 2}
    early, _, late = run(benchmark, ["self", "random"], flags, [1000, 8000, 1000])
    target(1.25, "x", [late.own_ms_a_game / early.own_ms_a_game])
    target(5, "MB", [late.own_megabytes - early.own_megabytes])
