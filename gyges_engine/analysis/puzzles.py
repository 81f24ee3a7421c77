"""Puzzles, and the file that holds them. docs/solver.md describes the format."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.game import Move, Position, Rules
from gyges_engine.game.move import format_moves

VERSION = 1
HEADER = f"gyges-puzzles {VERSION}"
DISTANCES = (3, 5, 7, 9, 11)
GRADES = range(1, 6)

_SHIPPED = Path(__file__).parent.parent / "data" / "puzzles.txt"
_ROW = re.compile(r"(\S+)\s+(\S+\s+\S+)\s+([0-9]{1,2})\s+([0-9])\s+(.+)")


@dataclass(frozen=True)
class Puzzle:
    """The side to move wins in exactly `plies`, and only one resulting board wins so soon."""

    position: Position
    plies: int
    line: tuple[Move, ...]
    """From the key move to the goal, against the longest defence."""
    grade: int
    """From 1, the easiest, to 5."""

    def __str__(self) -> str:
        fields = self.position.rules, self.position, self.plies, self.grade
        return "\t".join([*map(str, fields), format_moves(self.line)])


def read_puzzles(path: textfile.StrPath) -> list[Puzzle]:
    """The puzzles that `gyges puzzles` wrote. Raises FileError, naming the line, for a bad file."""
    return parse_puzzles(textfile.read_text(path), path)


def parse_puzzles(text: str, path: textfile.StrPath, *, replay: bool = True) -> list[Puzzle]:
    """As `read_puzzles`, from a file's text. Without `replay`, the moves are taken to be legal."""
    puzzles, has_header = [], False
    for number, line in textfile.content_lines(text, path):
        name, *version = line.lower().split()
        with textfile.at_line(path, number):
            if name == "gyges-puzzles":  # It comes again in files that were joined.
                if version != [str(VERSION)]:
                    raise GygesError(f"this release reads {HEADER}, not {quoted(line)}")
                has_header = True
            elif has_header or (
                _ROW.fullmatch(line) and name.partition("+")[0] in map(str, Rules.ALL)
            ):
                puzzles.append(puzzle := _parse(line))
                functools.reduce(Position.play, puzzle.line if replay else (), puzzle.position)
    if not has_header:
        raise FileError(f"{path} is not a file of puzzles: it has no line `{HEADER}`")
    return puzzles


def _parse(row: str) -> Puzzle:
    if not (found := _ROW.fullmatch(row)):
        raise GygesError("expected the rules, a position, the plies, a grade and the moves")
    line, plies, grade = tuple(map(Move.parse, found[5].split())), int(found[3]), int(found[4])
    if plies not in DISTANCES:
        raise GygesError(f"a puzzle is a win in 3, 5, 7, 9 or 11 plies, not {plies}")
    if len(line) != plies or not line[-1].is_goal:
        raise GygesError(f"the line must be {plies} moves that end in the goal")
    if grade not in GRADES:
        raise GygesError(f"the grade must be from {GRADES[0]} to {GRADES[-1]}")
    return Puzzle(Position.parse(found[2], found[1]), plies, line, grade)


def easiest_first(puzzles: Iterable[Puzzle]) -> list[Puzzle]:
    return sorted(puzzles, key=lambda puzzle: (puzzle.grade, puzzle.plies))


def shipped_puzzles(rules: Rules | str = "classic") -> Sequence[Puzzle]:
    """Easiest first. There are none under `helios` rules, or with an option."""
    return _shipped().get(Rules.parse(rules), ())


@functools.cache
def _shipped() -> dict[Rules, tuple[Puzzle, ...]]:
    puzzles = easiest_first(parse_puzzles(_SHIPPED.read_text("utf-8"), _SHIPPED, replay=False))
    return {r: tuple(p for p in puzzles if p.position.rules == r) for r in Rules.ALL}
