"""Files that hold one position a line."""

import re
from collections.abc import Callable
from functools import partial
from itertools import dropwhile

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.game.board import SQUARES
from gyges_engine.game.notation import NAMED_POSITIONS, STATES
from gyges_engine.game.position import Position
from gyges_engine.game.rules import Rules

# What a spreadsheet leaves around and between the cells of a row.
_CELL_MARKS = str.maketrans('",;', "   ")
_TWO_ROWS = re.compile(r"[0-3.]{5}[/ ][0-3.]{5}")
_UNDERLINE = re.compile(r"[-=_*~]{3,}")
_WORD = re.compile(r"[^\W\d](?:[^\W\d]|-)+")


def read_positions(path: textfile.StrPath, rules: Rules | str = "classic") -> list[Position]:
    """The positions in a file, which may have a title, blank lines and `#` comments.

    Raises FileError, naming the line, for anything else, and if there is no position.
    """
    return parse_positions(textfile.read_text(path), path, rules)


def parse_positions(text: str, name: textfile.StrPath, rules: Rules | str) -> list[Position]:
    """As `read_positions`, from the text of a file that messages call `name`."""
    read = partial(Position.parse, rules=Rules.parse(rules))
    return parse_lines(text, name, read, is_title, noun="position")


def parse_lines(
    text: str,
    name: textfile.StrPath,
    read: Callable[[str], Position],
    is_title: Callable[[str], bool],
    *,
    noun: str,
) -> list[Position]:
    """What `read` makes of each line below the title. Messages call a line's content `noun`."""
    lines = textfile.content_lines(text.translate(_CELL_MARKS), name)
    positions = []
    for number, line in dropwhile(lambda numbered: is_title(numbered[1]), lines):
        with textfile.at_line(name, number):
            positions.append(read(line))
    if not positions:
        detail = f": line {lines[0][0]} was taken for a title" if lines else ""
        raise FileError(f"{name} holds no {noun}{detail}")
    return positions


def is_title(line: str) -> bool:
    """Whether a line is prose. A mistyped position is not, for it must be reported, not skipped."""
    from difflib import get_close_matches  # Here, so that only a reader of files waits for it.

    line = line.lower()
    if len(re.findall("[0-9.]", line)) > SQUARES // 2 or _TWO_ROWS.search(line):
        return False
    if get_close_matches(line[:SQUARES], NAMED_POSITIONS, cutoff=0.8):
        return False
    return bool(_UNDERLINE.fullmatch(line)) or any(
        word not in STATES for word in _WORD.findall(line)
    )
