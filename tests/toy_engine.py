"""An engine for one position, whose skill has a planted optimum.

With `--max-plies 1`, a game is won if it scores there, and else drawn. It scores always at
`OPTIMUM`, and less often the further its options are from that.
"""

import argparse
import math
import os
import random
import shlex
import sys
import time
from pathlib import Path

POSITION = "103122/000000/000003/030000/000020/321100 s"
OPTIMUM = {"Contempt": 70, "King Safety": -20, "ratio": 0.25}
WIDTH = {"Contempt": 40, "King Safety": 40, "ratio": 0.4}
UCI_OPTIONS = (
    "option name Contempt type spin default 40 min 0 max 100",
    "option name King Safety type spin default 10 min -50 max 50",
    "option name ratio type string default 0.25",
    "option name Ponder type check default false",
)
HELIOS_OPTIONS = ("option maxPly", "option maxTime", "option maxNodes", "option ratio")
GOAL, OTHER = {False: "f1-goal", True: "5|37"}, {False: "a1-a2", True: "0|6"}


def command(*flags):
    return shlex.join([sys.executable, "-S", str(Path(__file__).resolve()), *map(str, flags)])


def parse_flags():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--helios", action="store_true")
    add("--say", action="append", default=[], help="answer every go with these lines")
    add("--crash-after", type=int, metavar="N", help="after N moves of this process")
    add("--crash-above", type=int, default=math.inf, help="when Contempt is set higher")
    add("--stall", type=Path, metavar="FILE", help="make FILE and hang, at the 20th move, once")
    return parser.parse_args()


def answer(flags, values, moves):
    if moves == flags.crash_after:
        os._exit(3)
    if flags.stall and moves == 20 and not flags.stall.exists():
        flags.stall.touch()
        time.sleep(600)
    distance = sum(((values[name] - best) / WIDTH[name]) ** 2 for name, best in OPTIMUM.items())
    scores = random.Random(f"{moves} {values}").random() < math.exp(-distance)
    return flags.say or [f"bestmove {(GOAL if scores else OTHER)[flags.helios]}"]


def main():
    flags, moves = parse_flags(), 0
    values = dict(OPTIMUM) if flags.helios else {"Contempt": 40, "King Safety": 10, "ratio": 0.25}
    for line in sys.stdin:
        lines = []
        match line.split():
            case ["ugi"] if flags.helios:
                lines = ["id name Toy", *HELIOS_OPTIONS, "ugiok"]
            case ["uci"] if not flags.helios:
                lines = ["id name Toy", *UCI_OPTIONS, "uciok"]
            case ["isready"]:
                lines = ["readyok"]
            case ["setoption", "name", *name, "value", value] | ["setoption", *name, value]:
                values[" ".join(name)] = float(value)
                if values["Contempt"] > flags.crash_above:
                    os._exit(3)
            case ["go", *_]:
                lines = answer(flags, values, moves)
                moves += 1
            case ["quit"]:
                return
        print(*lines, sep="\n", flush=True)


if __name__ == "__main__":
    main()
