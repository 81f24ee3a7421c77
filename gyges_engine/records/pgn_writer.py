"""Writing PGN: chess's syntax with our moves. White is South, and Black is North."""

from collections.abc import Iterable, Iterator, Mapping

from gyges_engine.game import Position, Side
from gyges_engine.records.comments import braced, one_line, write_notes, written_marks
from gyges_engine.records.tree import Node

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


def format_tree(root: Node, tags: Mapping[str, str]) -> str:
    """One game, and the blank line that ends it."""
    tokens = [*braced(root.comment), *_line(root.variations, root.position.turn)]
    return _game(root.position, tags, tokens)


def format_game(start: Position, moves: Iterable[tuple[str, str]], tags: Mapping[str, str]) -> str:
    """As `format_tree`, for moves that are already text. Each comes with its comment, or ""."""
    tokens, resumes = [], True
    for ply, (move, comment) in enumerate(moves, start=1):
        tokens += [_numbered(move, move_number(start.turn, ply), resumes), *braced(comment)]
        resumes = bool(comment)
    return _game(start, tags, tokens)


def move_number(first: Side, ply: int) -> str:
    """`3.` for South's third move and `3...` for North's. Ply 1 is played by `first`."""
    pair, is_norths = divmod(ply - (first is Side.SOUTH), 2)
    return f"{pair + 1}{'...' if is_norths else '.'}"


def _game(start: Position, tags: Mapping[str, str], tokens: list[str]) -> str:
    header = {**_ROSTER, "Variant": "gyges", "Rules": start.rules.name}
    if any(start.cells) or not start.in_setup:
        header |= {"SetUp": "1", "FEN": str(start)}
    header |= tags
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in header.items()]
    lines += ["", *_wrapped([*tokens, header["Result"]])]
    return "\n".join(lines) + "\n\n"


def _line(choices: list[Node], first: Side) -> list[str]:
    """The line that begins with the first choice. Only a variation recurses."""
    tokens: list[str] = []
    resumes = True
    while choices:
        node, *others = choices
        move = " $".join(map(str, [node.move, *written_marks(node)]))
        if node.starting_comment:
            tokens += braced(node.starting_comment)
        tokens.append(_numbered(move, move_number(first, node.ply), resumes))
        if node.comment or node.verdict:
            tokens += write_notes(node)
        for other in others:
            variation = _line([other], first)
            variation[0] = f"({variation[0]}"
            variation[-1] += ")"
            tokens += variation
        choices = node.variations
        resumes = bool(others or node.comment or node.verdict or node.marks)
    return tokens


def _numbered(move: str, number: str, resumes: bool) -> str:
    """North's move has its number where a line begins, and after an annotation."""
    return f"{number} {move}" if resumes or not number.endswith("...") else move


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
