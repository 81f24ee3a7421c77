"""What the moves of a line do not show: which are passes, and whether it ends in a repetition.

A line starts from a position, or from a game, whose history then counts. Its moves must be legal.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from gyges_engine.game.game import OCCURRENCES_TO_DRAW, Game
from gyges_engine.game.move import PASS_MARK, REPETITION_MARK, Move
from gyges_engine.game.position import Position, advance

_MOST_SQUARES_CHANGED = 3


def positions_along(start: Game | Position, moves: Sequence[Move]) -> list[Position]:
    """The line's first position, and that after each move."""
    first = start.position if isinstance(start, Game) else start
    return list(accumulate(moves, advance, initial=first))


def passes(start: Game | Position, moves: Sequence[Move]) -> list[int]:
    """The indices of the moves that leave the board as it was, as an exchange of two 1s can."""
    steps = enumerate(pairwise(positions_along(start, moves)))
    return [index for index, (before, after) in steps if before.cells == after.cells]


def repeats(start: Game | Position, moves: Sequence[Move]) -> bool:
    """Whether the line ends in a draw by repetition, or in a circle that would lead to one."""
    *earlier, last = positions_along(start, moves)
    seen = start.positions.count(last) if moves and isinstance(start, Game) else 0
    return last in earlier or seen + 1 >= OCCURRENCES_TO_DRAW


def format_line(start: Game | Position, moves: Sequence[Move]) -> str:
    """The moves with their marks, for a person to read. `split_moves` reads them back."""
    passing = passes(start, moves)
    words = [f"{move} {PASS_MARK}" if n in passing else str(move) for n, move in enumerate(moves)]
    return " ".join([*words, REPETITION_MARK] if repeats(start, moves) else words)


def move_to(position: Position, cells: bytes) -> Move | None:
    """A move that leaves these cells, and does not score."""
    changed = {square for square, size in enumerate(cells) if size != position.cells[square]}
    if len(changed) > _MOST_SQUARES_CHANGED:
        return None
    for move in position.legal_moves():
        fits = not move.is_goal and changed <= {move.start, move.landing, move.drop}
        if fits and advance(position, move).cells == cells:
            return move
    return None
