"""A move, and the ways to write one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from operator import index
from typing import NamedTuple

from gyges_engine.errors import InvalidMoveError, quoted
from gyges_engine.game.board import (
    GOAL,
    SQUARES,
    WIDTH,
    Side,
    is_setup,
    mirror_square,
    parse_square,
    square_name,
)
from gyges_engine.kernel.api import codes

NO_SQUARE = -1
"""The start and the landing of a set-up move."""
PASS_MARK, REPETITION_MARK = "(pass)", "(repetition)"
"""What follows a pass, and a line that ends in a repetition, where a person reads them."""


@dataclass(frozen=True, slots=True)
class Move:
    """A piece's start and last landing, and where the piece that it replaces is dropped.

    Routes that agree in these three are one move. A set-up move has only `setup`.
    """

    start: int = NO_SQUARE
    landing: int = NO_SQUARE
    drop: int | None = None
    setup: tuple[int, ...] | None = field(default=None, kw_only=True)
    """The sizes on files a to f of the home row, or of two rows, the lower first, 0 if empty."""

    def __post_init__(self) -> None:
        self._make_plain()
        if self.setup is not None:
            if not is_setup(self.setup):
                example = "320100/001023" if len(self.setup) > WIDTH else "321123"
                raise InvalidMoveError(f"a set-up is two pieces of each size, such as {example}")
            if (self.start, self.landing, self.drop) != (NO_SQUARE, NO_SQUARE, None):
                raise InvalidMoveError("a set-up has no start, landing or drop")
        elif not (0 <= self.start < SQUARES and 0 <= self.landing <= GOAL):
            raise InvalidMoveError("a move starts on a square, and ends on one or in the goal")
        elif self.drop is not None and (self.is_goal or not 0 <= self.drop < SQUARES):
            raise InvalidMoveError("a piece is replaced on a square, and dropped on a square")

    def _make_plain(self) -> None:
        """Hold Python's own integers: NumPy's overflow in `code`, and JSON refuses them."""
        try:
            if type(self.start) is not int or type(self.landing) is not int:
                object.__setattr__(self, "start", index(self.start))
                object.__setattr__(self, "landing", index(self.landing))
            if self.drop is not None and type(self.drop) is not int:
                object.__setattr__(self, "drop", index(self.drop))
            if self.setup is not None:
                object.__setattr__(self, "setup", tuple(map(index, self.setup)))
        except TypeError:
            raise InvalidMoveError(
                "Move() takes squares and sizes as integers; Move.parse() reads text"
            ) from None

    @staticmethod
    def parse(text: str) -> Move:
        """Read a move in any accepted notation. Only a position knows whether it is legal."""
        return read_move(text).move

    @staticmethod
    @cache
    def from_code(code: int) -> Move:
        """The move that the kernel calls `code`."""
        start, landing, drop = codes.unpack(int(code))
        return Move(start, landing, None if drop == codes.NO_DROP else drop)

    @property
    def code(self) -> int:
        """The kernel's name for this move."""
        if self.setup is not None:
            raise InvalidMoveError("a set-up move has no code")
        drop = codes.NO_DROP if self.drop is None else self.drop
        return codes.pack(self.start, self.landing, drop)

    @property
    def is_goal(self) -> bool:
        return self.landing == GOAL

    def __str__(self) -> str:
        if self.setup is not None:
            digits = "".join(map(str, self.setup))
            return digits if len(digits) == WIDTH else f"{digits[:WIDTH]}/{digits[WIDTH:]}"
        start, landing = square_name(self.start), square_name(self.landing)
        if self.drop is None:
            return f"{start}-{landing}"
        return f"{start}x{landing}-{square_name(self.drop)}"

    def __repr__(self) -> str:
        return f"Move.parse({str(self)!r})"


def mirror_move(move: Move) -> Move:
    """The same move on the board's mirror image. It must not be a set-up."""
    drop = None if move.drop is None else mirror_square(move.drop)
    return Move(mirror_square(move.start), mirror_square(move.landing), drop)


class WrittenMove(NamedTuple):
    """A move, with whatever else its text claimed. A position checks the claims too."""

    move: Move
    via: tuple[int, ...] | None = None
    """The bounces, if they were spelt out."""
    goal_of: Side | None = None
    """Whose goal is entered, if the notation tells the two apart."""


_SIGN = re.compile(r" ?(->|[-→–—−×x|/]) ?", re.IGNORECASE)
_SIGNS = str.maketrans("→–—−×", "----x")
_LONGEST_MOVE = 200

_SQUARE = "(?:[a-f][1-6]|goal)"
_SETUP = re.compile("[0-9]{6}(?:/?[0-9]{6})?")
_NUMBERED = re.compile(r"[0-9]{1,2}(?:\|[0-9]{1,2}){1,2}")
# Three squares in a row with no signs could be a bounce or a replacement, so they are refused.
_PLAIN = re.compile(f"{_SQUARE}(?:{_SQUARE}|(?:-{_SQUARE})+)")
_REPLACEMENT = re.compile(f"{_SQUARE}(?:-{_SQUARE})*x{_SQUARE}-?{_SQUARE}")
_NO_DROP = re.compile(f"{_SQUARE}(?:-{_SQUARE})*x{_SQUARE}")
_NUMBERED_GOALS = {36: Side.SOUTH, 37: Side.NORTH}
_MOVE_NUMBER = re.compile(r"^[0-9]{1,4}\.+")


def split_moves(texts: Iterable[str]) -> list[str]:
    """The moves in typed lists of them: apart by spaces or commas, with any numbers and marks."""
    words = _close_up(" ".join(texts)).replace(",", " ").split()
    moves = (_MOVE_NUMBER.sub("", word) for word in words)
    return [move for move in moves if move not in ("", PASS_MARK, REPETITION_MARK)]


def format_moves(moves: Iterable[Move]) -> str:
    return " ".join(map(str, moves))


def _close_up(text: str) -> str:
    """Remove the spaces around the signs inside moves."""
    return _SIGN.sub(r"\1", " ".join(text.split()))


# A client sends the whole game again before each move, so the same texts keep coming.
@lru_cache(maxsize=8192)
def read_move(text: str) -> WrittenMove:
    """Read one move, keeping what a bare `Move` would forget."""
    try:
        if len(text) > _LONGEST_MOVE:
            raise InvalidMoveError("it is too long")
        return _read(_close_up(text).lower().replace("->", "-").translate(_SIGNS))
    except InvalidMoveError as error:
        raise InvalidMoveError(f"{quoted(text)} is not a move: {error}") from None


def _read(text: str) -> WrittenMove:
    if _SETUP.fullmatch(text):
        return WrittenMove(Move(setup=tuple(map(int, text.replace("/", "")))))
    if _NUMBERED.fullmatch(text):
        return _read_numbered(*map(int, text.split("|")))
    squares = [parse_square(name) for name in re.findall(_SQUARE, text)]
    if _PLAIN.fullmatch(text):
        drop = None
    elif _REPLACEMENT.fullmatch(text):
        drop = squares.pop()
    elif _NO_DROP.fullmatch(text):
        raise InvalidMoveError("a replacement ends with its drop, as in a1xb1-c4")
    elif re.fullmatch("[0-9]+/[0-9]+", text):
        raise InvalidMoveError("a set-up on two rows has six digits a row, as in 320100/001023")
    else:
        raise InvalidMoveError("write a1-b3, a1xb1-c4, b3-goal or 321123, on squares a1 to f6")
    start, *via, landing = squares
    if GOAL in via:
        raise InvalidMoveError("no piece passes through a goal")
    return WrittenMove(Move(start, landing, drop), tuple(via) or None)


def _read_numbered(start: int, landing: int, drop: int | None = None) -> WrittenMove:
    """Helios's notation numbers the squares as we do, and each goal apart."""
    goal_of = _NUMBERED_GOALS.get(landing)
    return WrittenMove(Move(start, GOAL if goal_of else landing, drop), goal_of=goal_of)
