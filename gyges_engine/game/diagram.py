"""A position drawn in ASCII, which every console can show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gyges_engine.game.board import FILES, Side, rows

if TYPE_CHECKING:
    from gyges_engine.game.position import Position


def caption(position: Position) -> str:
    """What the board alone does not show."""
    if position.winner:
        return f"{position.winner} has won ({position.rules} rules)"
    task = "set up" if position.in_setup else "move"
    return f"{position.turn} to {task} ({position.rules} rules)"


def draw(position: Position) -> str:
    board = [
        f"{number}  " + " ".join(str(size or ".") for size in row)
        for number, row in enumerate(rows(position.cells), start=1)
    ]
    return "\n".join(
        [
            f"      {Side.NORTH}",
            *reversed(board),
            "   " + " ".join(FILES),
            f"      {Side.SOUTH}",
            caption(position),
        ]
    )
