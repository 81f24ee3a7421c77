"""The main line of a proven result, and the distance that agrees with it.

A table's distances are upper bounds, and an entry is not revised when a shorter win is found below
it. So following the entries' moves alone may reach the goal sooner than the first entry says. Then
either another defence lasts longer, or the win is shorter.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gyges_engine.game import Move, Position
from gyges_engine.game.position import advance
from gyges_engine.prover.proofs import Entry

Lookup = Callable[[Position, int], Entry | None]
"""What a table has for a position, if that proves its result within so many plies."""
OnEntry = Callable[[Position, Entry], object]


class MainLine(NamedTuple):
    plies: int
    moves: tuple[Move, ...]
    """As many as `plies`, unless the table has lost the rest. Then they do not reach the goal."""


def safe_children(position: Position) -> dict[Position, Move]:
    """Each position that a safe move leads to, with one such move."""
    return {advance(position, move): move for move in position.safe_moves()}


def goal_moves(position: Position) -> tuple[Move, ...]:
    """One goal move, if there is any."""
    return tuple(move for move in position.legal_moves() if move.is_goal)[:1]


def last_moves(defenceless: Position) -> tuple[Move, ...]:
    """Any move, and the goal move that it allows."""
    for move in defenceless.legal_moves()[:1]:
        return move, *goal_moves(advance(defenceless, move))
    return ()


class LineFinder:
    """Minimax over a table's proofs. `on_shorter` hears of each result that it shortens."""

    def __init__(self, lookup: Lookup, on_shorter: OnEntry | None = None) -> None:
        self._lookup, self._on_shorter = lookup, on_shorter
        self._found: dict[Position, MainLine] = {}

    def line(self, position: Position, plies: int) -> MainLine:
        """The line of a position whose winner is known to score within so many plies."""
        if (line := self._found.get(position)) is None or line.plies > plies:
            line = self._found[position] = self._find(position, plies)
        return line

    def after(self, position: Position, move: Move, plies: int) -> MainLine:
        """As `line`, beginning with this move."""
        rest = self.line(advance(position, move), plies - 1)
        return MainLine(rest.plies + 1, (move, *rest.moves))

    def longest(
        self, position: Position, defences: Mapping[Position, Move], plies: int
    ) -> MainLine:
        """The line of the defence that lasts longest. All lose within so many plies."""
        entries = {after: self._lookup(after, plies - 1) for after in defences}
        bounds = {after: entry.plies + 1 if entry else plies for after, entry in entries.items()}
        longest = MainLine(0, ())
        for after in sorted(defences, key=lambda each: (-bounds[each], entries[each] is None)):
            if bounds[after] <= longest.plies:
                break
            line = self.after(position, defences[after], bounds[after])
            longest = line if line.plies > longest.plies else longest
        return longest

    def _find(self, position: Position, plies: int) -> MainLine:
        if plies == 1:
            return MainLine(1, goal_moves(position))
        entry = self._lookup(position, plies) if plies > 2 else None
        plies = entry.plies if entry else plies
        line = MainLine(plies, ())
        if entry and entry.move and plies > 2:
            line = self.after(position, entry.move, plies)
        if plies % 2 == 0 and (line.plies < plies or not line.moves):
            defences = safe_children(position)
            if not defences:
                return MainLine(2, last_moves(position))
            line = self.longest(position, defences, plies)
        if line.plies < plies and self._on_shorter is not None:
            self._on_shorter(position, Entry(line.plies, line.moves[0]))
        return line
