"""`gyges_engine bench`, which OpenBench runs to identify a build and to measure the machine."""

import re
from collections.abc import Sequence
from statistics import median
from time import perf_counter

from gyges_engine.engine.signature import signature
from gyges_engine.errors import GygesError, quoted
from gyges_engine.kernel import api
from gyges_engine.protocol.server.runtime import note

_SECONDS = 1.0
"""OpenBench scales its clocks by the speed, and one search is too short to give a steady one."""
_NETWORK = re.compile(r"setoption name EvalFile value (.+)", re.IGNORECASE)


def run(arguments: Sequence[str]) -> int:
    """Print the signature and the speed, and return the exit status.

    For a private network, OpenBench passes `"setoption name EvalFile value FILE" bench quit`.
    """
    api.on_compile(note)
    eval_file = None
    try:
        for argument in arguments:
            if network := _NETWORK.fullmatch(argument):
                eval_file = network[1]
            elif argument not in ("bench", "quit"):
                raise GygesError(f"bench does not take {quoted(argument)}")
        runs, deadline = [signature(eval_file)], perf_counter() + _SECONDS
    except GygesError as error:
        note(f"gyges_engine: {error}")
        return 2
    while perf_counter() < deadline:
        runs.append(signature(eval_file))
    print(f"{runs[0][0]} nodes {median(nodes / seconds for nodes, seconds in runs):.0f} nps")
    return 0
