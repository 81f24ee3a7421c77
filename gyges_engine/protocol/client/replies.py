"""What an engine reports about a search, whatever its dialect."""

from __future__ import annotations

from dataclasses import dataclass

from gyges_engine.engine import Score
from gyges_engine.game import Move
from gyges_engine.game.score import Bound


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
    bound: Bound | None = None
    """None if the score is exact; else the true score is at least ("lower") or at most this."""
    wdl: tuple[int, int, int] | None = None
    """The mover's chances to win, draw and lose, in thousandths. A bound has none."""


@dataclass(frozen=True, kw_only=True)
class PlayResult:
    """An engine's answer, and the last that it reported. A bound gives no `score` or `depth`."""

    move_text: str
    """The move as the engine gave it; for Helios, turned back and in our notation."""
    move: Move | None
    """None unless `move_text` is a legal move."""
    score: Score | None
    depth: int | None
    nodes: int | None
    elapsed: float
    """Seconds from sending `go` to the arrival of `bestmove`."""
