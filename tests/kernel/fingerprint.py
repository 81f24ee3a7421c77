"""Results that must not depend on the processor. As a program, this prints them."""

import json
import zlib

import boards

from gyges_engine import Engine, Limit, Position, Rules
from gyges_engine.kernel import api


def fingerprint():
    part, timing, engine = api.rules, api.timing, Engine(hash_mb=1)
    chosen, results = boards.special() + boards.sample(60, seed=8), {}
    for rules in Rules.ALL:
        for question in (part.legal_moves, part.safe_moves, part.can_win, part.moving_row):
            answers = repr([question(*board, rules.flags) for board in chosen])
            results[f"{rules} {question.__name__}"] = zlib.crc32(answers.encode())
        results[f"{rules} winners"] = [
            timing.win_test(timing.new_sample(chosen[first : first + 11], rules.flags))
            for first in range(0, len(chosen), 11)
        ]
        for text in ("startpos", *map(boards.text, boards.sample(6, boards.from_games))):
            analysis = engine.analyse(Position.parse(text, rules), Limit(nodes=30_000))
            found = analysis.nodes, analysis.depth, analysis.score, *analysis.pv
            results[f"{rules} {text}"] = " ".join(map(str, found))
    return results


if __name__ == "__main__":
    results = fingerprint()
    from gyges_engine.kernel.jit.target import CODE_PATH

    print(json.dumps([CODE_PATH, results]))
