"""A default review against the last release's, both held to long searches of every position."""

import json
import math
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

from racing import RELEASE, needs_a_release

from gyges_engine import textfile

GAMES = Path(__file__).with_name("reviewed-games.tsv")
NEUTRAL = "the mean of both"
REFERENCES = {"our network": [0], "the release's network": [1], NEUTRAL: [0, 1]}
"""Which of a game's labels each takes. A long search shares the errors of its network, and so
favours one review. The targets are held to the neutral one."""

OPEN = 0.05
"""A position is open unless the reference and both reviews give one side less than this."""
LARGE, FLAGGED, HARMLESS = 0.2, 0.1, 0.05
"""An error is missed if it costs LARGE and is not flagged. It is false if it is flagged as costing
FLAGGED, and costs less than HARMLESS."""


class Row(NamedTuple):
    """Of one move. The chance is South's, after the move."""

    chance: float
    cost: float
    is_error: bool = False


def reference(games, columns):
    """The rows from North's set-up on, which has no cost."""
    rows = []
    for _, _, *labels in games:
        by_ply = zip(*(labels[column].split() for column in columns), strict=True)
        chances = [fmean(map(float, percents)) / 100 for percents in by_ply]
        for ply, chance in enumerate(chances):
            gain = chance - chances[max(ply - 1, 0)]
            rows.append(Row(chance, -gain if ply % 2 else gain))
    return rows


def review(python, games, *flags):
    """The rows of `gyges review`, and its seconds."""
    text = "".join(f'[Rules "{rules}"]\n{moves}\n\n' for rules, moves, *_ in games)
    # With -I, the release's Python imports the package that it has installed, and not the checkout.
    isolated = [] if python == sys.executable else ["-I"]
    command = [python, *isolated, "-m", "gyges_engine", "review", "-", "--json", *flags]
    began = perf_counter()
    output = subprocess.check_output(command, input=text, encoding="utf-8")
    seconds = perf_counter() - began
    moves = [move for line in output.splitlines() for move in json.loads(line)["moves"][1:]]
    sound = ("set-up", "best", "good", "lost")
    return [Row(m["south_chance"], m["cost"], m["judgement"] not in sound) for m in moves], seconds


def figures(truth, rows, open_rows):
    pairs = list(zip(truth, rows, strict=True))
    squares = [(truth[row].chance - rows[row].chance) ** 2 for row in open_rows]
    return {
        "error": 100 * math.sqrt(sum(squares) / len(squares)),
        "missed": sum(true.cost >= LARGE and not row.is_error for true, row in pairs),
        "false": sum(
            row.is_error and row.cost >= FLAGGED and true.cost < HARMLESS for true, row in pairs
        ),
    }


def open_in_any(*tables):
    chances = ([row.chance for row in rows] for rows in zip(*tables, strict=True))
    return [row for row, each in enumerate(chances) if max(each) > OPEN and min(each) < 1 - OPEN]


@needs_a_release
def test_a_default_review(benchmark, target):
    games = [line.split("\t") for _, line in textfile.read_lines(GAMES)]
    rows, seconds = {sys.executable: [], RELEASE: []}, {sys.executable: 0, RELEASE: 0}

    def take_turns():
        for python in rows:
            review(python, games[:1], "--depth", "1")  # This fills the caches.
        for first in range(0, len(games), 4):
            for python in rows:
                found, taken = review(python, games[first : first + 4])
                rows[python] += found
                seconds[python] += taken

    benchmark.pedantic(take_turns)
    print(f"\nOurs: {seconds[sys.executable]:.0f} s. The release's: {seconds[RELEASE]:.0f} s")
    results = {}
    for name, columns in REFERENCES.items():
        truth = reference(games, columns)
        open_rows = open_in_any(truth, *rows.values())
        ours, release = results[name] = [figures(truth, each, open_rows) for each in rows.values()]
        large = sum(row.cost >= LARGE for row in truth)
        print(f"By {name}, {len(open_rows)} of {len(truth)} are open, with {large} large errors")
        print(f"  ours: {ours}\n  the release's: {release}")
    ours, release = results[NEUTRAL]
    benchmark.extra_info.update(ours=ours, release=release)
    target(1, "x", [seconds[sys.executable] / seconds[RELEASE]])
    target(0.7, "x", [ours["error"] / release["error"]])
    wrong = [each["missed"] + each["false"] for each in (ours, release)]
    target(0.6, "x", [wrong[0] / max(wrong[1], 1)])
