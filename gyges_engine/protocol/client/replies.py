"""What an engine reports about a search, whatever its dialect."""

from __future__ import annotations

from dataclasses import dataclass

from gyges_engine.engine import Score
from gyges_engine.game import Move


@dataclass(frozen=True, kw_only=True)
class Info:
    """One scored `info` line. What the engine left out is None; `time` is in seconds."""

    score: Score
    multipv: int = 1
    pv: tuple[Move, ...] = ()
    """The engine's line, as far as it is legal."""
    depth: int | None = None
    seldepth: int | None = None
    nodes: int | None = None
    nps: int | None = None
    hashfull: int | None = None
    time: float | None = None


@dataclass(frozen=True, kw_only=True)
class PlayResult:
    """An engine's answer. `score`, `depth` and `nodes` are the last that it reported."""

    move_text: str
    """The move as the engine gave it; for Helios, turned back and in our notation."""
    move: Move | None
    """None unless `move_text` is a legal move."""
    score: Score | None
    depth: int | None
    nodes: int | None
    elapsed: float
    """Seconds from sending `go` to the arrival of `bestmove`."""
