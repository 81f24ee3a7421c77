"""The arguments of the native dialect's `go`. Bad ones are skipped, and the search still runs."""

from __future__ import annotations

from dataclasses import dataclass, field

from gyges_engine.engine import Limit
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.move import split_moves
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.protocol.server import values
from gyges_engine.protocol.server.running import FALLBACK_SECONDS
from gyges_engine.protocol.server.values import LARGEST

_RANGES = {
    "depth": (1, MAX_DEPTH),
    "mate": (1, MAX_DEPTH),
    "nodes": (1, LARGEST),
    # A GUI whose player has overstepped sends a negative time.
    **dict.fromkeys(["movetime", "wtime", "btime", "winc", "binc", "movestogo"], (0, LARGEST)),
}
_UGI_NAMES = {"p1time": "wtime", "p2time": "btime", "p1inc": "winc", "p2inc": "binc"}
_FLAGS = ("infinite", "ponder")
_KEYWORDS = {*_RANGES, *_UGI_NAMES, *_FLAGS, "searchmoves", "perft"}


@dataclass
class GoCommand:
    numbers: dict[str, int] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    searchmoves: list[str] = field(default_factory=list)
    perft: int | None = None
    faults: list[str] = field(default_factory=list)
    """What was skipped, and why."""
    lost_a_limit: bool = False
    """Whether a skipped argument may have been meant to end the search."""

    @classmethod
    def parse(cls, words: list[str]) -> GoCommand:
        """Raises only for a bad `perft`: a count to another depth would be a wrong answer."""
        go, unknown = cls(), []
        for keyword, arguments in _clauses(words):
            name = _UGI_NAMES.get(keyword, keyword)
            if name == "searchmoves":
                go.searchmoves += arguments
                continue
            if name == "perft":
                go.perft = values.integer(name, _take_value(arguments), 1, MAX_DEPTH)
            elif name in _RANGES:
                try:
                    go.numbers[name] = values.clamped(
                        keyword, _take_value(arguments), *_RANGES[name]
                    )
                except GygesError as error:
                    go.faults.append(str(error))
                    go.lost_a_limit = True
            elif name in _FLAGS:
                go.flags.add(name)
            unknown += arguments
        if unknown:
            go.faults.append(f"go ignores {quoted(' '.join(unknown))}")
            go.lost_a_limit |= any(map(values.is_number, unknown)) and not go.numbers
        return go

    def root_moves(self, position: Position) -> list[Move] | None:
        """The legal ones among `searchmoves`; None, for all moves, if there is none."""
        moves, errors = [], []
        for text in split_moves(self.searchmoves):
            try:
                moves.append(position.parse_move(text))
            except GygesError as error:
                errors.append(error)
        if errors:
            self.faults.append(f"searchmoves skips {len(errors)}: {errors[0]}")
        return moves or None

    def limit(self, mover: Side, *, mate_in_moves: bool) -> Limit:
        mate = self.numbers.get("mate")
        if mate and mate_in_moves:
            mate = 2 * min(mate, (MAX_DEPTH + 1) // 2) - 1
        return Limit(
            time=FALLBACK_SECONDS if self._needs_fallback(mover) else self._seconds("movetime"),
            depth=self.numbers.get("depth"),
            nodes=self.numbers.get("nodes"),
            mate=mate,
            south_clock=self._seconds("wtime"),
            north_clock=self._seconds("btime"),
            south_inc=self._seconds("winc") or 0.0,
            north_inc=self._seconds("binc") or 0.0,
            moves_to_go=self.numbers.get("movestogo") or None,
        )

    @property
    def has_limit(self) -> bool:
        return bool(self.numbers) or self.lost_a_limit

    def _needs_fallback(self, mover: Side) -> bool:
        """Whether the client meant to limit the search, but gave no limit that surely ends it."""
        clock = "wtime" if mover is Side.SOUTH else "btime"
        if not self.has_limit or "infinite" in self.flags or self._has_any("movetime", clock):
            return False
        return self.lost_a_limit or not self._has_any("depth", "nodes", "mate")

    def _has_any(self, *names: str) -> bool:
        return not self.numbers.keys().isdisjoint(names)

    def _seconds(self, name: str) -> float | None:
        return self.numbers[name] / 1000 if name in self.numbers else None


def _clauses(words: list[str]) -> list[tuple[str, list[str]]]:
    """Each keyword, with the words up to the next. Those before the first are under ""."""
    clauses: list[tuple[str, list[str]]] = [("", [])]
    for word in map(str.lower, words):
        if word in _KEYWORDS:
            clauses.append((word, []))
        else:
            clauses[-1][1].append(word)
    return clauses


def _take_value(arguments: list[str]) -> str:
    """Remove and return the first number, or else whatever stands in its place."""
    index = next((i for i, word in enumerate(arguments) if values.is_number(word)), 0)
    return arguments.pop(index) if arguments else ""
