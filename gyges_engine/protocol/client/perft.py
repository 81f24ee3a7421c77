"""`go perft`. No standard has it, so the common forms of its answer are all accepted."""

import re
from time import perf_counter
from typing import NamedTuple

from gyges_engine.protocol.client.connection import Connection, deadline_after
from gyges_engine.protocol.client.errors import EngineError

# `a1-a4: 223` or `a1-a4 223`. Every move has a digit, which tells it from `time: 12`.
_ROW = re.compile(r"([^\s:0-9]*[0-9][^\s:]*)(?:\s*:\s*|\s+)([0-9]{1,30})")
_TOTAL = re.compile(
    r"(?:total nodes|nodes searched|nodes|total)[\s:]+([0-9][0-9,]{0,39})", re.IGNORECASE
)
_SEARCHING = re.compile(r"bestmove\b|info\s.*\b(?:score|pv)\s")
_UNKNOWN = "Unknown Command: 'go"


class PerftAnswer(NamedTuple):
    rows: list[tuple[str, int]]
    """Each move, as the engine wrote it, and its count."""
    total: int
    elapsed: float
    """Seconds from sending `go perft` to the arrival of the total."""


def ask_perft(connection: Connection, depth: int, timeout: float | None) -> PerftAnswer:
    """Count in the position that the engine holds."""
    rows, started, deadline = [], perf_counter(), deadline_after(timeout)
    connection.send(f"go perft {depth}")
    while not (total := _TOTAL.match(line := connection.receive(deadline, "total for `go perft`"))):
        if _SEARCHING.match(line):
            raise EngineError("the engine has no `go perft`: it began a search")
        if line.startswith(_UNKNOWN):
            raise EngineError("the engine has no `go perft`")
        if row := _ROW.fullmatch(line):
            rows.append((row[1], int(row[2])))
    return PerftAnswer(rows, int(total[1].replace(",", "")), connection.arrival - started)
