"""A node's comment and verdict in PGN.

A verdict is a command in a comment, `{[%verdict good (+0.10); ...]}`, as a clock is in chess. A
person's text that would pass for one gets another `%`, which reading takes away.
"""

import re
from collections.abc import Iterator

from gyges_engine.errors import GygesError
from gyges_engine.records.marks import QUALITY
from gyges_engine.records.tree import Node
from gyges_engine.records.verdict import Verdict

_LONGEST = 10_000
"""A longer comment is split, because a very long line cannot be read. Reading joins the parts."""

_BRACES = str.maketrans("{}", "()")
# Controls, line ends, changes of direction and broken pairs. The joiners in names and emoji stay.
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BLANKS = re.compile(r"\s{2,}|[^\S ]")
_COMMAND = re.compile(r"\[%verdict ([^\[\]]*)\]")
_LOOKALIKE = re.compile(r"\[(%+verdict)")
_ESCAPED = re.compile(r"\[%(%+verdict)")
_MARKED = "; marked"
"""Ends a verdict whose move has the engine's mark. That mark is written for other programs to
show, and reading takes it away again."""


def one_line(text: str) -> str:
    """Text that is safe to print: a space stands for each line end or control character."""
    return _CONTROL.sub(" ", text)


def single_spaced(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def braced(text: str) -> Iterator[str]:
    """A person's text as one or more PGN comments."""
    text, at = _LOOKALIKE.sub(r"[%\1", one_line(text).translate(_BRACES)), 0
    while at < len(text):
        end = text.find(" ", at + _LONGEST)
        end = len(text) if end < 0 else end
        yield f"{{{text[at:end]}}}"
        at = end + 1


def unescaped(comment: str) -> str:
    return single_spaced(_ESCAPED.sub(r"[\1", comment))


def written_marks(node: Node) -> list[int]:
    """People's marks, and the verdict's mark too if no person has called the move good or bad."""
    mark = node.verdict and node.verdict.judgement.mark
    if mark and set(node.marks).isdisjoint(QUALITY.values()):
        return [mark, *node.marks]
    return node.marks


def write_notes(node: Node) -> Iterator[str]:
    if node.comment:
        yield from braced(node.comment)
    if node.verdict:
        yield f"{{[%verdict {node.verdict}{_MARKED if written_marks(node) != node.marks else ''}]}}"


def read_notes(node: Node, comment: str) -> None:
    """Fill in a node whose marks are read. A verdict that does not fit its move stays as text."""

    def take(command: re.Match[str]) -> str:
        if node.verdict or not (node.parent and node.move):
            return command[0]
        try:
            verdict = Verdict.parse(command[1].removesuffix(_MARKED))
            verdict.check(node.parent.position, node.move)
        except GygesError:
            return command[0]
        node.verdict = verdict
        if command[1].endswith(_MARKED):
            node.marks = [mark for mark in node.marks if mark != verdict.judgement.mark]
        return ""

    node.comment = unescaped(_COMMAND.sub(take, single_spaced(comment)))
