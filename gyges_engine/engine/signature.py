"""The fixed search whose node count identifies the search and the network."""

from pathlib import Path

from gyges_engine.engine.engine import Engine
from gyges_engine.engine.limit import Limit
from gyges_engine.game import Position

DEPTH = 5
_POSITIONS = Path(__file__).parents[1] / "data" / "positions.txt"
_EVERY = 125
_HASH_MB = 16


def signature(eval_file: str | None = None) -> tuple[int, float]:
    """The search's nodes, and its seconds."""
    engine = Engine(hash_mb=_HASH_MB, threads=1, eval_file=eval_file)
    lines = _POSITIONS.read_text(encoding="utf-8").splitlines()[::_EVERY]
    found = [engine.analyse(Position.parse(line), Limit(depth=DEPTH)) for line in lines]
    return sum(analysis.nodes for analysis in found), sum(analysis.time for analysis in found)
