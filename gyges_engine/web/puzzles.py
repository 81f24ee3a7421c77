"""The shipped puzzles. The solver judges each move, and defends for as long as it can."""

from itertools import accumulate

from gyges_engine.analysis.puzzles import Puzzle, shipped_puzzles
from gyges_engine.engine import Limit
from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Game, Move, Rules
from gyges_engine.game.position import advance
from gyges_engine.records import Record
from gyges_engine.solver import Solution
from gyges_engine.solver.solver import Solver
from gyges_engine.web.engines import Cancelled, Request
from gyges_engine.web.games import read_game
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import GameFields, Json, RuleSet

_PROOF_SECONDS = 20
_PROOF_HASH_MB = 16


def listing(question: RuleSet) -> list[Json]:
    return [
        {"start": str(puzzle.position), "plies": puzzle.plies, "grade": puzzle.grade}
        for puzzle in shipped_puzzles(Rules.parse(question.rules))
    ]


def judge(question: GameFields, request: Request) -> Json:
    """Whether the last move keeps the win in time, and if it does, the longest `defence`."""
    puzzle, record = _attempt(question, solver_to_move=False)
    position, left = record.positions[-1], puzzle.plies - len(record.moves)
    if position.winner:
        return {"wins": True, "defence": None}
    defence = _main_line_move(puzzle, record)
    if defence is None and len(record.moves) > 1 and left > 0:  # Only one first move wins in time.
        solution = _solve(record.game(), left, request)
        defence = solution.move if solution.result == "loss" else None
    return {"wins": defence is not None, "defence": defence and str(defence)}


def hint(question: GameFields, request: Request) -> Json | None:
    """The route of a move that keeps the win in time."""
    puzzle, record = _attempt(question, solver_to_move=True)
    position, left = record.positions[-1], puzzle.plies - len(record.moves)
    move = _main_line_move(puzzle, record)
    if move is None and (solution := _solve(record.game(), left, request)).result == "win":
        move = solution.move
    if move is None:
        raise GygesError("the win has already been let slip")
    return route_of(position, move)


def _attempt(question: GameFields, *, solver_to_move: bool) -> tuple[Puzzle, Record]:
    record = read_game(question)
    if (len(record.moves) % 2 == 0) != solver_to_move:
        raise GygesError("it is the other side's turn")
    for puzzle in shipped_puzzles(record.rules):
        if puzzle.position == record.start:
            return puzzle, record
    raise GygesError("there is no such puzzle")


def _main_line_move(puzzle: Puzzle, record: Record) -> Move | None:
    """The main line's next move, if the attempt has come to the same board by whatever moves."""
    ply = len(record.moves)
    boards = list(accumulate(puzzle.line, advance, initial=puzzle.position))
    on_line = ply < len(puzzle.line) and boards[ply] == record.positions[-1]
    return puzzle.line[ply] if on_line else None


def _solve(game: Game, plies: int, request: Request) -> Solution:
    """Solve a second at a time, so that closing the tab stops it. The table keeps the work."""
    solver = Solver(game.position, hash_mb=_PROOF_HASH_MB)
    for _ in range(_PROOF_SECONDS):
        if request.stop.is_set():
            raise Cancelled
        solution = solver.solve(game, Limit(mate=plies, time=1), shortest=True)
        if solution.pv or solution.exhausted:  # Time may run out between a proof and its line.
            return solution
    raise LimitError(f"that could not be checked in {_PROOF_SECONDS} seconds")
