"""A game as a tree. Nothing here recurses, so a line may be as long as a game."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field

from gyges_engine.errors import LimitError
from gyges_engine.game import Move, Position
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_HISTORY
from gyges_engine.records.tolerance import checked
from gyges_engine.records.verdict import Verdict

_Row = tuple[Move | None, int, str, str, tuple[int, ...], Verdict | None]
"""A node without its links: the move, the number of children, and what is said of it."""


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A position, the move that led to it, and what is said of that. `Node(start)` is a root."""

    position: Position
    _: KW_ONLY
    move: Move | None = None
    parent: Node | None = None
    ply: int = 0
    variations: list[Node] = field(default_factory=list)
    """The moves from here. The first continues the line, and the others begin variations."""
    comment: str = ""
    starting_comment: str = ""
    """The comment before the first move of a variation."""
    marks: list[int] = field(default_factory=list)
    """People's marks, by PGN's numbers."""
    verdict: Verdict | None = None

    def add(self, move: str | Move | WrittenMove) -> Node:
        """The first child that has this move, which is appended if there is none."""
        legal = self._checked(move)
        return self.child(legal) or self.append_unchecked(legal)

    def append(self, move: str | Move | WrittenMove) -> Node:
        """A new last child, even if another has the same move."""
        return self.append_unchecked(self._checked(move))

    def append_unchecked(self, move: Move) -> Node:
        """As `append`, for a move that is known to be legal."""
        child = Node(advance(self.position, move), move=move, parent=self, ply=self.ply + 1)
        self.variations.append(child)
        return child

    def _checked(self, move: str | Move | WrittenMove) -> Move:
        if self.ply >= MAX_HISTORY:
            raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
        if isinstance(move, str):
            move = read_move(move)
        return checked(self.position, WrittenMove(move) if isinstance(move, Move) else move)

    def child(self, move: Move) -> Node | None:
        return next((child for child in self.variations if child.move == move), None)

    def promote(self) -> None:
        """Become the first among the siblings. A starting comment moves behind the move."""
        if parent := self.parent:
            parent.variations.sort(key=lambda sibling: sibling is not self)
            self._continue_line()

    def promote_to_main(self) -> None:
        """Make the main line pass through this node."""
        for node in self.path():
            node.promote()

    def remove(self) -> None:
        """Take this node, and all that follows it, out of the tree."""
        if parent := self.parent:
            parent.variations = [sibling for sibling in parent.variations if sibling is not self]
            if parent.variations:
                parent.variations[0]._continue_line()

    def _continue_line(self) -> None:
        """Move the starting comment behind the move, or PGN would give it to the move before."""
        self.comment = f"{self.starting_comment} {self.comment}".strip()
        self.starting_comment = ""

    def walk(self) -> Iterator[Node]:
        """This node and all that follow: each before its children, and those in order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.variations)

    def mainline(self) -> Iterator[Node]:
        """The first child, its first child, and so on."""
        node = self
        while node.variations:
            node = node.variations[0]
            yield node

    def path(self) -> list[Node]:
        """The nodes from the first move to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def nesting(self) -> int:
        """How many variations lie one within another, at most, from here on."""
        deepest, pending = 0, [(self, 0)]
        while pending:
            node, depth = pending.pop()
            deepest = max(deepest, depth)
            for rank, child in enumerate(node.variations):
                pending.append((child, depth + bool(rank)))
        return deepest

    def copy(self) -> Node:
        """An independent tree whose root is this position."""
        return _from_rows(self.position, self._rows())

    def _rows(self) -> Iterator[_Row]:
        for node in self.walk():
            notes = node.starting_comment, node.comment, tuple(node.marks), node.verdict
            yield node.move, len(node.variations), *notes

    def __reduce__(self) -> tuple[object, ...]:
        return _from_rows, (self.position, list(self._rows()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self.position == other.position and list(self._rows()) == list(other._rows())

    def __repr__(self) -> str:
        return f"<Node at {self.position}, ply {self.ply}{f', {self.move}' if self.move else ''}>"


def _from_rows(start: Position, rows: Iterable[_Row]) -> Node:
    root = Node(start)
    vacancies: list[Node] = []
    for move, children, starting_comment, comment, marks, verdict in rows:
        node = vacancies.pop().append_unchecked(move) if move and vacancies else root
        node.comment = comment
        if node is not root:
            node.starting_comment, node.marks, node.verdict = starting_comment, list(marks), verdict
        vacancies += [node] * children
    return root
