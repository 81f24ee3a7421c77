"""Problems, and the file that holds them. docs/engine-authors.md describes the format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from pathlib import Path
from typing import TypeVar

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.game import Move, Position, Rules
from gyges_engine.game.board import canonical
from gyges_engine.game.move import split_moves
from gyges_engine.game.position_file import is_title
from gyges_engine.game.score import Score

T = TypeVar("T")

HEADER = "gyges-suite 1"
BEST, AVOID, WIN, LOSS = KINDS = ("best", "avoid", "win", "loss")

_SHIPPED = Path(__file__).parents[2] / "data"
_KIND = re.compile(rf"\s({'|'.join(KINDS)})(?:\s|$)", re.IGNORECASE)
# What a spreadsheet leaves around and between the cells of a row.
_CELL_MARKS = str.maketrans('",;', "   ")


@dataclass(frozen=True)
class Problem:
    position: Position
    kind: str
    """One of `KINDS`."""
    moves: tuple[Move, ...] = ()
    """Those that `best` accepts, or that `avoid` does not."""

    @property
    def answer(self) -> str:
        return " ".join([self.kind, *map(str, self.moves)])

    def __str__(self) -> str:
        return f"{self.position} {self.answer}"

    def is_solved_by(self, move: Move | None, score: Score | None) -> bool:
        """`move` is legal, or None."""
        if self.kind in (WIN, LOSS):
            plies = (score.win or 0) if score else 0
            return plies > 0 if self.kind == WIN else plies < 0
        return move is not None and (self._effect(move) in self._effects) == (self.kind == BEST)

    @cached_property
    def _effects(self) -> set[bytes]:
        return set(map(self._effect, self.moves))

    def _effect(self, move: Move) -> bytes:
        """The same for all goals, and for moves that lead to one board or its mirror image."""
        return b"" if move.is_goal else canonical(self.position.play(move).cells)


def shipped_suite(rules: Rules) -> list[Problem]:
    if rules not in Rules.ALL:
        raise GygesError(f"there is no suite for {rules} rules: give your own with --file")
    return read_suite(_SHIPPED / f"{rules}.suite")


def read_suite(path: textfile.StrPath) -> list[Problem]:
    """The problems of a file, all under one rule set. Raises FileError, naming a bad line."""
    lines = textfile.content_lines(textfile.read_text(path).translate(_CELL_MARKS), path)
    problems: list[Problem] = []
    rules, has_header = Rules.CLASSIC, False
    for number, line in dropwhile(lambda numbered: _is_title(numbered[1]), lines):
        with textfile.at_line(path, number):
            match line.lower().split():
                case ["gyges-suite", *_] as words:  # It comes again in files that were joined.
                    if " ".join(words) != HEADER:
                        raise GygesError(f"this release reads {HEADER}, not {quoted(line)}")
                    rules, has_header = Rules.CLASSIC, True
                case _ if not has_header:
                    raise GygesError(f"a suite begins with the line `{HEADER}`")
                case ["rules", *name]:
                    rules = Rules.parse("".join(name))
                case _:
                    if problems and (first := problems[0].position.rules) != rules:
                        raise GygesError(f"a suite has one rule set, not {first} and {rules}")
                    problems.append(_read_problem(line, rules))
    if not problems:
        raise FileError(f"{path} holds no problem")
    return problems


def format_suite(rules: Rules, lines: Iterable[object]) -> str:
    return "".join(f"{line}\n" for line in (HEADER, f"rules {rules}", *lines))


def sample(problems: Sequence[T], count: int) -> list[T]:
    """So many, evenly spaced. A suite that rises in difficulty keeps its range."""
    count = min(count, len(problems))
    return [problems[(2 * at + 1) * len(problems) // (2 * count)] for at in range(count)]


def _is_title(line: str) -> bool:
    return not line.lower().startswith(("gyges-suite", "rules ")) and is_title(line)


def _read_problem(line: str, rules: Rules) -> Problem:
    if not (found := _KIND.search(line)):
        raise GygesError(f"expected a position, and then one of {', '.join(KINDS)}")
    position, kind = Position.parse(line[: found.start()], rules), found[1].lower()
    if not position.legal_moves():
        raise GygesError("the position has no move to ask for")
    moves = tuple(map(position.parse_move, split_moves([line[found.end() :]])))
    if bool(moves) != (kind in (BEST, AVOID)):
        raise GygesError(f"{kind} takes no moves" if moves else f"{kind} needs one or more moves")
    return Problem(position, kind, moves)
