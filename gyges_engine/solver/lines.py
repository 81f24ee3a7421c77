"""Following a won position: along its main line, or through every defence."""

from __future__ import annotations

from collections.abc import Callable

from gyges_engine.game import Move, Position
from gyges_engine.game.board import canonical
from gyges_engine.game.legality import query
from gyges_engine.game.position import advance
from gyges_engine.kernel import api
from gyges_engine.solver.proof_file import Proof, Step
from gyges_engine.solver.solution import Solution


def needs_no_search(position: Position) -> Solution | None:
    if position.winner:
        return Solution(plies=0, shortest=True)
    if api.rules.can_win(*query(position)):
        return Solution(plies=1, pv=(_goal_move(position),), shortest=True)
    return None


def _goal_move(position: Position) -> Move:
    return next(move for move in position.legal_moves() if move.is_goal)


def last_moves(defenceless: Position) -> list[Move]:
    """Any move, and the goal move that it allows."""
    move = defenceless.legal_moves()[0]
    return [move, _goal_move(advance(defenceless, move))]


def safe_children(position: Position) -> dict[Position, Move]:
    """Each position that a safe move leads to, with one such move."""
    return {advance(position, move): move for move in reversed(position.safe_moves())}


def proof_of(root: Position, plies: int, step_for: Callable[[Position, int], Step]) -> Proof:
    """Gather the steps of a result. `step_for` gives a move that wins within so many plies."""
    steps: dict[bytes, Step] = {}
    if plies <= 1:
        return Proof(root, plies, [])
    waiting = [(root, plies)] if plies % 2 else [(each, plies - 1) for each in safe_children(root)]
    while waiting:
        attack, left = waiting.pop()
        key = canonical(attack.cells)
        if key not in steps or steps[key].plies > left:
            steps[key] = step = step_for(attack, left)
            if step.plies > 3:
                # A step may be about the mirror image, whose defences serve as well.
                played = advance(Position(step.cells, attack.turn, attack.rules), step.move)
                waiting += [(each, step.plies - 2) for each in safe_children(played)]
    return Proof(root, plies, list(steps.values()))
