"""Writing PGN: chess's syntax with our moves. White is South, and Black is North."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from gyges_engine.game import Position, Side

_WIDTH = 79
_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
_EMPTY_BOARD = Position.parse("startpos").cells
_BRACES = str.maketrans("{}", "()")


def format_game(
    start: Position, moves: Iterable[tuple[str, str]], tags: Mapping[str, str], preface: str = ""
) -> str:
    """One game, and the blank line that ends it. Each move comes with its comment, or with ""."""
    header = {**_ROSTER, "Variant": "gyges", "Rules": start.rules.name}
    if start.cells != _EMPTY_BOARD or not start.in_setup:
        header |= {"SetUp": "1", "FEN": str(start)}
    header |= tags
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in header.items()]
    lines += ["", *_wrapped([*_comment(preface), *_tokens(start.turn, moves), header["Result"]])]
    return "\n".join(lines) + "\n\n"


def move_number(first: Side, ply: int) -> str:
    """`3.` for South's third move and `3...` for North's. Ply 1 is played by `first`."""
    pair, is_norths = divmod(ply - (first is Side.SOUTH), 2)
    return f"{pair + 1}{'...' if is_norths else '.'}"


def _tokens(first: Side, moves: Iterable[tuple[str, str]]) -> Iterator[str]:
    for ply, (move, comment) in enumerate(moves, start=1):
        number = move_number(first, ply)
        yield move if number.endswith("...") and ply > 1 else f"{number} {move}"
        yield from _comment(comment)


def _comment(text: str) -> Iterator[str]:
    if text:
        yield f"{{{one_line(text).translate(_BRACES)}}}"


def _wrapped(tokens: list[str]) -> Iterator[str]:
    """Break only between tokens, so that no line of a comment can pass for a tag."""
    line = tokens[0]
    for token in tokens[1:]:
        if len(line) + 1 + len(token) > _WIDTH:
            yield line
            line = token
        else:
            line += f" {token}"
    yield line


def _escaped(value: str) -> str:
    return one_line(value).replace("\\", "\\\\").replace('"', '\\"')


def one_line(text: str) -> str:
    """Text that is safe to print: a space stands for each line end or control character."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
