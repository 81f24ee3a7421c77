"""The game that a command line gives, as POSITION, `--moves` and `--rules`."""

import re
from collections.abc import Sequence

from gyges_engine.errors import GygesError, IllegalMoveError, InvalidMoveError, LimitError
from gyges_engine.game import Game, Position
from gyges_engine.game.move import split_moves
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.limits import MAX_HISTORY

# An option, a depth, or the start of a position.
_NOT_A_MOVE = re.compile(rf"--.*|-[a-z]|\d\d?|[\d.]{{6}}[\d./].*|{'|'.join(NAMED_POSITIONS)}", re.I)
_TWO_ROW_SETUP = re.compile(r"(?:[12]\.)?\d{6}/?\d{6},?")
_LISTS = ("--moves", "--searchmoves")


def gather_moves(arguments: Sequence[str]) -> list[str]:
    """Join the words after a list's option into one, for the parser gives an option one value."""
    gathered: list[str] = []
    for word in arguments:
        if "".join(gathered[-2:-1]) in _LISTS and _may_be_a_move(word):
            gathered[-1] += f" {word}"
        elif word.partition("=")[0] in _LISTS:
            gathered += word.split("=", maxsplit=1)
        else:
            gathered.append(word)
    return gathered


def _may_be_a_move(word: str) -> bool:
    return bool(_TWO_ROW_SETUP.fullmatch(word)) or not _NOT_A_MOVE.fullmatch(word)


def read_game(position: list[str] | None, moves: list[str] | None, rules: str) -> Game:
    """The game that POSITION, `--moves` and `--rules` describe."""
    return play_moves(Game(Position.parse(" ".join(position or ["standard"]), rules)), moves)


def play_moves(game: Game, moves: list[str] | None) -> Game:
    """Play `--moves` in a game, and return it."""
    written = split_moves(moves or [])
    if len(written) > MAX_HISTORY:
        raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
    for number, move in enumerate(written, start=1):
        try:
            game.push(move, play_on=True)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise GygesError(f"move {number} of --moves: {error}") from error
    return game
