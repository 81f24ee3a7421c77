"""The order in which a compact proof has its steps, which lets it leave their boards out."""

from collections import deque

from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.board import canonical
from gyges_engine.game.replies import Escape, defences


class Walk:
    """Breadth first, through the boards on which the winner is to move and needs a step.

    It checks no more than it must to go on. What it gives is a proof only once it is verified.
    """

    def __init__(self, root: Position, winner: Side) -> None:
        self._winner, self._rules = winner, root.rules
        self._waiting: deque[bytes] = deque()
        self._seen: set[bytes] = set()
        if root.in_setup or root.turn is not winner:
            self._add_defences(root)
        elif not root.winner and defences(root) is not Escape.GOAL:
            self._add(root.cells)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def board(self) -> bytes:
        if not self._waiting:
            raise GygesError("no board is left that needs a step")
        return self._waiting[0]

    def play(self, move: Move) -> None:
        """Answer `board`, and go on to the next."""
        self._add_defences(Position(self._waiting.popleft(), self._winner, self._rules).play(move))

    def _add_defences(self, position: Position) -> None:
        found = [] if position.winner or position.in_setup else defences(position)
        for cells in [] if isinstance(found, Escape) else sorted(found):
            self._add(cells)

    def _add(self, cells: bytes) -> None:
        if (key := canonical(cells)) not in self._seen:
            self._seen.add(key)
            self._waiting.append(cells)
