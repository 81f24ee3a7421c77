"""Building a tree from the tokens of a game's moves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gyges_engine.errors import GygesError, LimitError
from gyges_engine.limits import MAX_NESTING
from gyges_engine.records.comments import read_notes, unescaped
from gyges_engine.records.errors import LineError
from gyges_engine.records.marks import number_of
from gyges_engine.records.tree import Node

Kind = Literal["move", "mark", "comment", "open", "close", "filler"]
"""A filler, such as a move's number, is needed only to keep an unplayable variation as text."""


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int
    source: str = ""
    """In a variation: the token as it was written, with the space before it."""


Play = Callable[[Node, str], Node]
"""Append the move that a text names."""


@dataclass
class _Variation:
    alternative_to: Node
    before_move: list[Token] = field(default_factory=list)
    """The opening bracket, and all that follows until the first move is played."""


class TreeBuilder:
    """Unless `strict`, the part of a variation that cannot be played becomes a comment."""

    def __init__(self, root: Node, play: Play, *, strict: bool) -> None:
        self._node, self._play, self._strict = root, play, strict
        self._open: list[_Variation] = []
        self._comments: dict[int, tuple[Node, list[str]]] = {}
        self._early_marks: list[Token] = []
        """Marks before the game's first move, which they belong to."""

    def build(self, tokens: Sequence[Token]) -> None:
        """Add the tokens to the root. Raises LineError."""
        rest = iter(tokens)
        for token in rest:
            try:
                self._take(token)
            except GygesError as error:
                if self._strict or not (self._open or token.kind == "open"):
                    raise LineError(token.line, error) from None
                self._keep_as_text(token, rest)
        if self._early_marks:
            raise LineError(self._early_marks[0].line, "the mark has no move")
        for node, comments in self._comments.values():
            read_notes(node, " ".join(comments))

    def _take(self, token: Token) -> None:
        node = self._node
        before_move = self._open[-1].before_move if self._open else []
        if token.kind == "move":
            self._node = self._play(node, token.text)
            if before := before_move or self._early_marks:
                words = (each.text for each in before if each.kind == "comment")
                self._node.starting_comment = unescaped(" ".join(words))
                self._mark(each for each in before if each.kind == "mark")
                before.clear()
        elif token.kind == "open":
            if before_move or node.parent is None:
                raise GygesError("a variation follows the move that it is an alternative to")
            if len(self._open) == MAX_NESTING:
                raise LimitError(f"variations may nest at most {MAX_NESTING} deep")
            self._open.append(_Variation(node, [token]))
            self._node = node.parent
        elif token.kind == "close":
            if before_move:
                raise GygesError("the variation has no move")
            self._node = self._open.pop().alternative_to
        elif before_move:
            before_move.append(token)
        elif token.kind == "comment":
            self._comment(node, token.text)
        elif token.kind == "mark" and node.parent:
            self._mark([token])
        elif token.kind == "mark":
            self._early_marks.append(token)

    def _mark(self, marks: Iterable[Token]) -> None:
        self._node.marks = sorted({*self._node.marks, *(number_of(mark.text) for mark in marks)})

    def _keep_as_text(self, token: Token, rest: Iterator[Token]) -> None:
        """Keep a token that cannot stand where it does, and the rest of its variation."""
        text, depth = [token], int(token.kind != "close")
        while depth and (following := next(rest, None)):
            text.append(following)
            depth += (following.kind == "open") - (following.kind == "close")
        if token.kind == "open":
            self._take(Token("comment", _as_written(text), token.line, _as_written(text)))
            return
        variation = self._open.pop()
        if variation.before_move:
            self._comment(variation.alternative_to, _as_written(variation.before_move + text))
        else:
            self._comment(self._node, _as_written(text).removesuffix(")"))
        self._node = variation.alternative_to

    def _comment(self, node: Node, text: str) -> None:
        self._comments.setdefault(id(node), (node, []))[1].append(text)


def _as_written(tokens: Sequence[Token]) -> str:
    return "".join(token.source for token in tokens)
