"""Reading an opening book: game records, or a line for each opening."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, InvalidPositionError
from gyges_engine.game import Game, Position, Rules
from gyges_engine.game.move import split_moves
from gyges_engine.game.position_file import is_title, parse_lines
from gyges_engine.records import parse_records

_MOVES = re.compile(r"(?:^|\s)moves(?:\s|$)", re.IGNORECASE)
_SETUP = r"(?:[1-3]{6}|[0-3]{6}/?[0-3]{6})"
_SETUP_FIRST = re.compile(rf"(?:1\.\s*)?{_SETUP}(?:\s+{_SETUP}(?:$|\s+(?![0-9.]{{6}}))|$)")
# A tag, the start of an SGF tree, or a line that ends in a result and is no comment.
_RECORDS = re.compile(
    r'^[ \t]*(?:\[\w+[ \t]+"|\(;|[0-9][^#\n]*[ \t](?:\*|1-0|0-1|1/2-1/2)[ \t]*$)', re.MULTILINE
)


def read_openings(path: Path, rules: Rules, plies: int | None = None) -> list[Position]:
    """The position at the end of each game or line, or after its first `plies` plies.

    A line holds a position, `POSITION moves MOVE...`, or moves from the empty board.
    """
    text = textfile.read_text(path)
    if _RECORDS.search(text):
        return list(_read_games(text, path, rules, plies))
    read = partial(_read_line, rules=rules, plies=plies)
    return parse_lines(text, path, read, _is_title, noun="opening")


def _read_games(text: str, path: Path, rules: Rules, plies: int | None) -> Iterator[Position]:
    for number, record in enumerate(parse_records(text, rules, name=str(path)), 1):
        try:
            yield _opening(record.game(plies))
        except InvalidPositionError as error:
            raise FileError(f"{path}, game {number}: {error}") from None


def _is_title(line: str) -> bool:
    start = _MOVES.split(line, maxsplit=1)[0]
    return not _SETUP_FIRST.match(line) and is_title(start)


def _read_line(line: str, rules: Rules, plies: int | None) -> Position:
    start, *moves = ("", line) if _SETUP_FIRST.match(line) else _MOVES.split(line, maxsplit=1)
    game = Game(start or "startpos", rules)
    for move in list(split_moves(moves))[:plies]:
        game.push(move)
    return _opening(game)


def _opening(game: Game) -> Position:
    if outcome := game.outcome():
        advice = "; --openings-plies N takes only its first plies" if game.moves else ""
        raise InvalidPositionError(f"the game is already over: {outcome}{advice}")
    return game.position
