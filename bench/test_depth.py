"""How much a search sees: with a second thread, and against the last release.

`verdicts.tsv` has positions that look even, each with the verdict of a very long search.
"""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path

from racing import RELEASE, needs_a_release, needs_two_cores, ratios

from gyges_engine import Engine, Limit, Position

_, *LINES = Path(__file__).with_name("verdicts.tsv").read_text("utf-8").splitlines()
VERDICTS = {position: float(chance) for position, chance in (line.split("\t") for line in LINES)}
ROUND = 20
CHANCES = """
import sys
from gyges_engine import Engine, Limit, Position
engine = Engine()
for text in sys.argv[1:]:
    engine.new_game()
    print(engine.analyse(Position.parse(text), Limit(time=0.1)).score.win_chance)
"""


def error(chances):
    """In points of winning chance, root mean square."""
    return 100 * math.dist(chances, VERDICTS.values()) / math.sqrt(len(VERDICTS))


@needs_two_cores
def test_time_to_depth_on_two_threads(benchmark, target):
    """The errors show whether two threads see as much at that depth as one does."""
    found = {1: [], 2: []}

    def seconds(threads):
        """Each round has the next few positions."""
        engine, done = Engine(threads=threads), found[threads]
        for text in list(VERDICTS)[len(done) :][:ROUND]:
            engine.prepare()
            engine.new_game()
            done.append(engine.analyse(Position.parse(text), Limit(depth=12)))
        return sum(each.time for each in done[-ROUND:])

    rounds = len(VERDICTS) // ROUND
    sooner = ratios(benchmark, rounds, one_s=partial(seconds, 1), two_s=partial(seconds, 2))
    for threads, done in found.items():
        benchmark.extra_info[f"error_{threads}"] = error([each.score.win_chance for each in done])
    print(benchmark.extra_info)
    target(1.55, "x", sooner, at_least=True)


@needs_a_release
def test_error_in_a_tenth_of_a_second(benchmark, target):
    def error_of(python):
        chances = subprocess.check_output([python, "-I", "-c", CHANCES, *VERDICTS])
        return error([*map(float, chances.split())])

    ours, release = partial(error_of, sys.executable), partial(error_of, RELEASE)
    target(0.9, "x", ratios(benchmark, 1, ours=ours, release=release))
