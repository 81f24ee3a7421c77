"""A position drawn in ASCII, which every console can show."""

from gyges_engine.game.board import FILES, Side, rows
from gyges_engine.game.state import State


def caption(position: State) -> str:
    """What the board alone does not show."""
    if position.winner:
        return f"{position.winner} has won ({position.rules} rules)"
    task = "set up" if position.in_setup else "move"
    return f"{position.turn} to {task} ({position.rules} rules)"


def draw(position: State) -> str:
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
