"""A recorded game, whichever format it came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal

from gyges_engine.errors import GygesError, IllegalMoveError, LimitError, quoted
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_NESTING
from gyges_engine.records import tags as pgn_tags
from gyges_engine.records.pgn_writer import format_tree
from gyges_engine.records.tolerance import is_tolerated
from gyges_engine.records.tree import Node

Format = Literal["pgn", "moves", "gyges-online", "abstractplay", "boardspace", "leroy"]

UNFINISHED = "*"
DRAWN = "1/2-1/2"
WIN_FOR = {Side.SOUTH: "1-0", Side.NORTH: "0-1"}
RESULTS = (*WIN_FOR.values(), DRAWN, UNFINISHED)


@dataclass(frozen=True)
class Record:
    """A game and what is said of it. Read one, or make one with `from_game` or `from_tree`.

    The fields describe the main line. When `dataclasses.replace` changes them, the variations and
    verdicts of the moves that remain are kept.
    """

    start: Position
    moves: tuple[Move, ...] = ()
    _: KW_ONLY
    result: str = UNFINISHED
    tags: Mapping[str, str] = field(default_factory=dict)
    """PGN's tags, but for those that `start` and `result` give."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """By the number of plies before the comment: 0 is above the first move."""
    marks: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """By the ply of their move, from 1: PGN's numbers, such as 5 for `!?`."""
    format: Format = "pgn"
    _root: Node | None = field(default=None, repr=False, compare=False)
    """A private tree that is never changed, or None if there are no variations and verdicts."""

    def __post_init__(self) -> None:
        if self.result not in RESULTS:
            raise GygesError(f"{quoted(self.result)} is not a result: write {', '.join(RESULTS)}")
        pgn_tags.check(self.tags, self.start)
        if self._root:
            object.__setattr__(self, "_root", self._shared_tree())

    @classmethod
    def from_game(cls, game: Game, tags: Mapping[str, str] | None = None) -> Record:
        """The record of a game so far, with its result and `Termination` if it is over."""
        outcome, tags = game.outcome(), dict(tags or {})
        result = outcome.result if outcome else UNFINISHED
        if (claimed := tags.get("Result", result)) not in (result, UNFINISHED):
            raise GygesError(f"the tag Result says {quoted(claimed)}, but the game's is {result}")
        if outcome:
            tags = {"Termination": str(outcome.termination), **tags}
        return cls(game.start, game.moves, result=result, tags=tags)

    @classmethod
    def from_tree(
        cls, root: Node, *, result: str = UNFINISHED, tags: Mapping[str, str] | None = None
    ) -> Record:
        """The record of a tree as it is now."""
        return cls(root.position, result=result, tags=dict(tags or {})).with_tree(root)

    def with_tree(self, root: Node, *, copy: bool = True) -> Record:
        """This result and these tags with another tree. Without `copy`, it must not change."""
        if root.nesting() > MAX_NESTING:
            raise LimitError(f"variations may nest at most {MAX_NESTING} deep")
        root = root.copy() if copy or root.parent else root
        line = [root, *root.mainline()]
        return replace(
            self,
            start=root.position,
            moves=tuple(node.move for node in line if node.move),
            comments=_comments_of(line),
            marks=_marks_of(line),
            _root=root,
        )

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each move."""
        return tuple(accumulate(self.moves, advance, initial=self.start))

    def game(self, plies: int | None = None, *, take_back: bool = False) -> Game:
        """The game after that many plies, or after all of them.

        If a `modern` record holds a move that ends on its start, the game begins after it.
        """
        game = Game(self.start, take_back=take_back)
        for move in self.moves[:plies]:
            game = follow(game, move)
        return game

    def tree(self) -> Node:
        """The root of a new tree, with every variation, comment, mark and verdict."""
        if self._root is None:
            root = Node(self.start)
        elif self._root.position == self.start:
            root = self._root.copy()
        else:
            root = _replayed_from(self._root, self.start)
        node = root
        root.comment = self.comments.get(0, "")
        for ply, move in enumerate(self.moves, start=1):
            child = node.child(move) or node.append_unchecked(move)
            if child is not node.variations[0]:
                del node.variations[0]
                child.promote()
            node = child
            node.comment, node.marks = self.comments.get(ply, ""), list(self.marks.get(ply, ()))
        node.variations = []
        return root

    def _shared_tree(self) -> Node:
        """As `tree`, without a copy where the fields still describe the one that is kept."""
        root = self._root
        if root is None or root.position != self.start:
            return self.tree()
        line = [root, *root.mainline()]
        is_described = (
            [node.move for node in line] == [None, *self.moves]
            and _comments_of(line) == self.comments
            and _marks_of(line) == self.marks
        )
        return root if is_described else self.tree()

    def pgn(self) -> str:
        """The game as PGN, with the blank line that parts it from the next."""
        tags = {**pgn_tags.normalised(self.tags), "Result": self.result}
        return format_tree(self._shared_tree(), tags)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        ours, theirs = ((r.result, r.tags, r.format, r._shared_tree()) for r in (self, other))
        return ours == theirs


def _comments_of(line: Sequence[Node]) -> dict[int, str]:
    return {node.ply: node.comment for node in line if node.comment}


def _marks_of(line: Sequence[Node]) -> dict[int, list[int]]:
    return {node.ply: list(node.marks) for node in line if node.marks}


def _replayed_from(tree: Node, start: Position) -> Node:
    """What can be played of a tree from another start, without the verdicts on the old game."""
    root = Node(start)
    pending = [(tree, root)]
    while pending:
        old, new = pending.pop()
        new.starting_comment, new.comment = old.starting_comment, old.comment
        new.marks = list(old.marks)
        for child in old.variations:
            try:
                pending.append((child, new.append(str(child.move))))
            except IllegalMoveError:
                if child is old.variations[0]:
                    break
    return root


def follow(game: Game, move: Move) -> Game:
    """Play a recorded move in `game`, and return it. After a tolerated one, return a new game."""
    if is_tolerated(move, game.rules):
        return Game(advance(game.position, move), take_back=game.take_back)
    game.push(move, play_on=True)
    return game
