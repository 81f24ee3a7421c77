"""Move generators with planted times and faults: the fake engine's perft, and a stopwatch.

The first argument is a JSON object of what is planted. The others are the fake engine's flags, or
else the stopwatch's file.
"""

import json
import os
import shlex
import sys
import time
from collections import Counter
from pathlib import Path

import fake_engine
import referee


def command(*flags, **planted):
    return shlex.join([sys.executable, "-S", __file__, json.dumps(planted), *map(str, flags)])


def misbehave(planted, asked):
    """`asked` counts this process's earlier questions."""
    if asked == planted.get("crash_at"):
        sys.exit("the generator crashes")
    if asked == planted.get("hang_at"):
        Path(planted["marker"]).touch()
        fake_engine.hang()


class Engine(fake_engine.FakeEngine):
    """`latency` is spent on every perft, as by a slow protocol, and `work` only beyond one ply."""

    asked = 0

    def divide(self, depth):
        misbehave(self.planted, self.asked)
        self.asked += 1
        time.sleep(self.planted.get("latency", 0) + self.planted.get("work", 0) * (depth > 1))
        if "total" in self.planted:
            self.send(f"Nodes: {self.perft(self.history[-1], depth) + self.planted['total']:,}")
        else:
            super().divide(depth)


def stopwatch(planted, path):
    rules, sums = planted.get("rules", os.environ["GYGES_RULES"]), Counter()
    for line, copies in Counter(Path(path).read_text(encoding="ascii").splitlines()).items():
        cells, north = referee.parse(line)
        sums["move_list"] += copies * len(referee.legal_moves(cells, north, rules))
        sums["win_test"] += copies * referee.can_win(cells, north, rules)
    print("A banner, version 2", flush=True)
    for asked, line in enumerate(sys.stdin):
        misbehave(planted, asked)
        loop = line.strip()
        checksum = sums[loop] + planted.get("drift", 0) * asked
        print(f"{planted[loop]} {checksum}" if loop in planted else "none", flush=True)


if __name__ == "__main__":
    Engine.planted = json.loads(sys.argv.pop(1))
    if sys.argv[-1].endswith(".txt"):
        stopwatch(Engine.planted, sys.argv[-1])
    else:
        Engine(fake_engine.parse_flags()).run()
