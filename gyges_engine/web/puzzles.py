"""The shipped puzzles, and files of more. The solver judges each move, and defends."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from time import perf_counter

from gyges_engine import textfile
from gyges_engine.analysis.puzzles import (
    HEADER,
    Puzzle,
    easiest_first,
    parse_puzzles,
    shipped_puzzles,
)
from gyges_engine.engine import Limit
from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import GygesError, LimitError, quoted
from gyges_engine.game import Game, Move, Rules
from gyges_engine.game.position import advance
from gyges_engine.records import Record
from gyges_engine.solver import Solution
from gyges_engine.solver.solver import Solver
from gyges_engine.store import Store
from gyges_engine.store.shelf import KEY
from gyges_engine.web.games import read_game
from gyges_engine.web.limits import MAX_UPLOAD_BYTES
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import Fields, GameFields, Json, Upload

_PROOF_SECONDS = 20
_PROOF_HASH_MB = 16
_LEAST_SLICE = 0.02
_FILE = re.compile(rf"({KEY.pattern})\.txt")
_LONGEST_NAME = 40


class Collection(Fields):
    """A stored file, or else the shipped puzzles of a rule set."""

    file: str | None = None
    rules: str = "classic"


class Attempt(GameFields, Collection):
    pass


class PuzzleFile(Upload):
    name: str


class Puzzles:
    def __init__(self, store: Store) -> None:
        self._folder = store.folder.subfolder("puzzles")

    def files(self) -> list[str]:
        return sorted(found[1] for found in map(_FILE.fullmatch, self._folder.names()) if found)

    def add(self, question: PuzzleFile) -> str:
        """Check and store a file. Returns its name, with a digest so that it replaces no other."""
        name = quoted(question.name)
        puzzles = parse_puzzles(
            textfile.decode(question.content("file", MAX_UPLOAD_BYTES), name), name
        )
        if not puzzles:
            raise GygesError(f"{name} holds no puzzle")
        text = "".join(f"{line}\n" for line in dict.fromkeys([HEADER, *map(str, puzzles)]))
        stem = "-".join(re.findall(r"\w+", question.name.rsplit(".", 1)[0]))[:_LONGEST_NAME]
        file = f"{stem or 'puzzles'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
        with self._folder.locked("the puzzles could not be stored"):
            self._folder.write(f"{file}.txt", text)
        return file

    def remove(self, question: Collection) -> None:
        if question.file in self.files():
            with self._folder.locked("the puzzles could not be removed"):
                self._folder.delete(f"{question.file}.txt")

    def listing(self, question: Collection) -> list[Json]:
        return [
            {
                "start": str(puzzle.position),
                "rules": puzzle.position.rules.name,
                "plies": puzzle.plies,
                "grade": puzzle.grade,
            }
            for puzzle in self._puzzles(question)
        ]

    def judge(self, question: Attempt) -> Pausing[Json]:
        """Whether the last move keeps the win in time, and if it does, the longest `defence`."""
        puzzle, record = self._attempt(question, solver_to_move=False)
        position, left = record.positions[-1], puzzle.plies - len(record.moves)
        if position.winner:
            return {"wins": True, "defence": None}
        defence = _main_line_move(puzzle, record)
        # Only one first move wins in time, so no other needs a proof.
        if defence is None and len(record.moves) > 1 and left > 0:
            solution = yield from _solve(record.game(), left)
            defence = solution.move if solution.result == "loss" else None
        return {"wins": defence is not None, "defence": defence and str(defence)}

    def hint(self, question: Attempt) -> Pausing[Json | None]:
        """The route of a move that keeps the win in time."""
        puzzle, record = self._attempt(question, solver_to_move=True)
        position, left = record.positions[-1], puzzle.plies - len(record.moves)
        move = _main_line_move(puzzle, record)
        if move is None:
            solution = yield from _solve(record.game(), left)
            move = solution.move if solution.result == "win" else None
        if move is None:
            raise GygesError("the win has already been let slip")
        return route_of(position, move)

    def _attempt(self, question: Attempt, *, solver_to_move: bool) -> tuple[Puzzle, Record]:
        record = read_game(question)
        if (len(record.moves) % 2 == 0) != solver_to_move:
            raise GygesError("it is the other side's turn")
        for puzzle in self._puzzles(question):
            if puzzle.position == record.start:
                return puzzle, record
        raise GygesError("there is no such puzzle")

    def _puzzles(self, question: Collection) -> Sequence[Puzzle]:
        if question.file is None:
            return shipped_puzzles(Rules.parse(question.rules))
        if question.file not in self.files():
            raise GygesError(f"there is no file of puzzles called {quoted(question.file)}")
        name = f"{question.file}.txt"
        return _parsed(self._folder.read(name), name)


@lru_cache(maxsize=1)
def _parsed(text: str, name: str) -> Sequence[Puzzle]:
    return easiest_first(parse_puzzles(text, name, replay=False))


def _main_line_move(puzzle: Puzzle, record: Record) -> Move | None:
    """The main line's next move, if the attempt has come to the same board by whatever moves."""
    ply = len(record.moves)
    boards = list(accumulate(puzzle.line, advance, initial=puzzle.position))
    on_line = ply < len(puzzle.line) and boards[ply] == record.positions[-1]
    return puzzle.line[ply] if on_line else None


def _solve(game: Game, plies: int) -> Pausing[Solution]:
    """Solve in slices, which grow until a whole line fits in one. The table keeps the work."""
    solver, began = Solver(game.position, hash_mb=_PROOF_HASH_MB), perf_counter()
    while (elapsed := perf_counter() - began) < _PROOF_SECONDS:
        limit = Limit(mate=plies, time=max(_LEAST_SLICE, elapsed / 10))
        solution = solver.solve(game, limit, shortest=True)
        if solution.pv or solution.exhausted:  # Time may run out between a proof and its line.
            return solution
        yield
    raise LimitError(f"that could not be checked in {_PROOF_SECONDS} seconds")
