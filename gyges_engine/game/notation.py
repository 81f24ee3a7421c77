"""The ways to write a position."""

import re

from gyges_engine.errors import InvalidPositionError, quoted
from gyges_engine.game.board import SQUARES, WIDTH, Side, rows
from gyges_engine.limits import MAX_LINE

NAMED_POSITIONS = {
    "standard": "321123/000000/000000/000000/000000/321123 s",
    "startpos": "000000/000000/000000/000000/000000/000000 s",
}

# For each word that may end a position: the side to move, and the winner.
STATES = {
    "s": (Side.SOUTH, None),
    "n": (Side.NORTH, None),
    "south": (Side.SOUTH, None),
    "north": (Side.NORTH, None),
    "south-won": (Side.NORTH, Side.SOUTH),
    "north-won": (Side.SOUTH, Side.NORTH),
}

_BOARD = re.compile(r"[0-9./\s]*")
_EMPTY_GOALS = "00"


def write_position(cells: bytes, turn: Side, winner: Side | None) -> str:
    board = "/".join("".join(map(str, row)) for row in rows(cells))
    return f"{board} {winner.value}-won" if winner else f"{board} {turn.value[0]}"


def read_position(text: str) -> tuple[bytes, Side, Side | None]:
    """The cells, the side to move and the winner. An error gives only the reason."""
    if len(text) > MAX_LINE:
        raise InvalidPositionError(f"it is longer than {MAX_LINE:,} characters")
    text = text.strip().lower()
    text = NAMED_POSITIONS.get(text, text)
    word = _BOARD.sub("", text, count=1)
    board = text.removesuffix(word)
    if not board:
        raise InvalidPositionError("write standard, startpos, or six rows of six digits")
    if word and word not in STATES:
        raise InvalidPositionError(f"expected a digit or the side, s or n, at {quoted(word, 20)}")
    return _read_board(board), *STATES[word or "s"]


def _read_board(text: str) -> bytes:
    groups = text.replace(".", "0").replace("/", " ").split()
    # A digit in the wrong row would shift pieces silently, so breaks must fall between rows.
    read = 0
    for group in groups[:-1]:
        if len(group) % WIDTH and read < SQUARES:
            raise InvalidPositionError(f"row {read // WIDTH + 1} has {len(group)} squares, not 6")
        read += len(group)
    digits = "".join(groups)
    if len(digits) == SQUARES + len(_EMPTY_GOALS):
        if not digits.endswith(_EMPTY_GOALS):
            raise InvalidPositionError("the last two of 38 digits are the goals, and must be 00")
    elif len(digits) != SQUARES:
        raise InvalidPositionError(f"it has {len(digits)} squares, not {SQUARES}")
    return bytes(map(int, digits[:SQUARES]))
