"""The arguments of the native dialect's `go`."""

from __future__ import annotations

from dataclasses import dataclass, field

from gyges_engine.engine import Limit
from gyges_engine.game import Side
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.protocol.server.values import LARGEST, integer

_ANY = (-LARGEST, LARGEST)  # A GUI whose player has overstepped sends a negative time.
_RANGES = {
    "depth": (1, MAX_DEPTH),
    "mate": (1, MAX_DEPTH),
    "perft": (1, MAX_DEPTH),
    "nodes": (1, LARGEST),
    "movestogo": (0, LARGEST),
    **dict.fromkeys(["movetime", "wtime", "btime", "winc", "binc"], _ANY),
}
_UGI_NAMES = {"p1time": "wtime", "p2time": "btime", "p1inc": "winc", "p2inc": "binc"}
_FLAGS = ("infinite", "ponder", "searchmoves")


@dataclass
class GoCommand:
    numbers: dict[str, int] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    searchmoves: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, words: list[str]) -> GoCommand:
        go = cls()
        bare_words = go.unknown
        remaining = map(str.lower, words)
        for word in remaining:
            name = _UGI_NAMES.get(word, word)
            if name in _RANGES:
                go.numbers[name] = integer(word, next(remaining, ""), *_RANGES[name])
            elif name in _FLAGS:
                go.flags.add(name)
            else:
                bare_words.append(word)
                continue
            bare_words = go.searchmoves if name == "searchmoves" else go.unknown
        return go

    def limit(self, *, mate_in_moves: bool) -> Limit:
        mate = self.numbers.get("mate")
        if mate and mate_in_moves:
            mate = 2 * integer("mate", str(mate), 1, (MAX_DEPTH + 1) // 2) - 1
        return Limit(
            time=self._seconds("movetime"),
            depth=self.numbers.get("depth"),
            nodes=self.numbers.get("nodes"),
            mate=mate,
            south_clock=self._seconds("wtime"),
            north_clock=self._seconds("btime"),
            south_inc=self._seconds("winc") or 0.0,
            north_inc=self._seconds("binc") or 0.0,
            moves_to_go=self.numbers.get("movestogo") or None,
        )

    def limits(self, mover: Side) -> bool:
        """Whether anything here ends a search for this side."""
        clock = "wtime" if mover is Side.SOUTH else "btime"
        return not self.numbers.keys().isdisjoint(["movetime", "depth", "nodes", "mate", clock])

    def _seconds(self, name: str) -> float | None:
        return max(0, self.numbers[name]) / 1000 if name in self.numbers else None
