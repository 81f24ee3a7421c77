"""Reading an opening book: game records, or a list of positions with one on each line."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, InvalidPositionError
from gyges_engine.game import Game, Position, Rules
from gyges_engine.game.move import split_moves
from gyges_engine.game.position_file import is_title, parse_lines
from gyges_engine.records import archive, parse_records

_MOVES = re.compile(r"(?:^|\s)moves(?:\s|$)", re.IGNORECASE)
_SETUP = r"(?:[1-3]{6}|[0-3]{6}/?[0-3]{6})"
_SETUP_FIRST = re.compile(rf"(?:1\.\s*)?{_SETUP}(?:\s+{_SETUP}(?:$|\s+(?![0-9.]{{6}}))|$)")
_POSITION = r'(?:[0-9.]{5,7}[/ \t",;]*){5}|(?:standard|startpos)(?:[ \t",;]*(?:#|$)|\s+moves\b)'
_POSITION_LINE = re.compile(rf'^[ \t"]*(?:{_POSITION})', re.IGNORECASE | re.MULTILINE)
_LONE_SETUP = re.compile(rf"^[ \t]*{_SETUP}[ \t]*(?:#|$)", re.MULTILINE)
_THREE_SETUP_LINES = re.compile(rf"(?:^[ \t]*{_SETUP}\b.*\n?){{3}}", re.MULTILINE)
"""A game has two set-ups, and games with one on each line have blank lines between them."""
_MOVE = r"(?:[0-9]{1,4}[.):]+ *|[-*•] +)?[a-f][1-6][\Wx]{0,4}(?:[a-f][1-6]|goal)"
_RECORD_LINE = re.compile(rf'^[ \t]*(?:\[\S+ +"|\{{|\(;|{_MOVE})', re.IGNORECASE | re.MULTILINE)
"""Only a record has a line that begins with a tag, a comment, an SGF tree or a piece's move."""


def read_openings(path: Path, rules: Rules, plies: int | None = None) -> list[Position]:
    """The position at the end of each game or line, or after its first `plies` plies.

    A file of games goes to the reader of records. In a list of positions, a line may also be
    `POSITION moves MOVE...`, or moves from the empty board.
    """
    data = textfile.read_bytes(path)
    if archive.recognises(data):
        return list(_read_games(data, path, rules, plies))
    text = textfile.decode(data, path)
    if _is_list(text):
        read = partial(_read_line, rules=rules, plies=plies)
        return parse_lines(text, path, read, _is_title, noun="opening")
    return list(_read_games(text, path, rules, plies))


def _is_list(text: str) -> bool:
    """Whether the text has one opening on each line, in a form that is no record of games."""
    has_lone_setups = _LONE_SETUP.search(text) and _THREE_SETUP_LINES.search(text)
    return bool(has_lone_setups or _POSITION_LINE.search(text)) and not _RECORD_LINE.search(text)


def _read_games(
    content: str | bytes, path: Path, rules: Rules, plies: int | None
) -> Iterator[Position]:
    for number, record in enumerate(parse_records(content, rules, name=str(path)), 1):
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
