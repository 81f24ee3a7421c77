"""The board in colour. It reads without colour too: a route is drawn with characters."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from rich.text import Text

from gyges_engine.game import GOAL, Move, Position, Side, square_name
from gyges_engine.game.board import FILES, WIDTH, base_line

_PIECE_STYLES = {1: "bold bright_blue", 2: "bold green", 3: "bold yellow"}
_MARK_STYLE = "bold red"
_MARGIN = " " * 4


@dataclass(frozen=True)
class Marks:
    ends: Collection[int] = ()
    """In brackets: where a move begins, lands and drops, or where a piece may land."""
    steps: Collection[int] = ()
    """The squares that a route passes through."""

    @classmethod
    def of(cls, position: Position, move: Move) -> Marks:
        if move.setup is not None or move.start == move.landing:
            return cls({move.start})
        ends = {move.start, move.landing} | ({move.drop} if move.drop is not None else set())
        return cls(ends, {square for leg in position.route(move) for square in leg})


def draw(position: Position, marks: Marks, bottom: Side) -> Text:
    order = range(WIDTH) if bottom is Side.SOUTH else range(WIDTH - 1, -1, -1)
    lines = [_goal(bottom.opponent, position)]
    for row in reversed(order):
        line = Text.assemble((f" {row + 1}  ", "dim"))
        for file in order:
            line += _square(position.cells[row * WIDTH + file], row * WIDTH + file, marks)
        if _is_base_line(position, row):
            line.append(f"  < {position.turn}'s base line", "dim")
        lines.append(line)
    lines.append(Text(_MARGIN + "".join(f" {FILES[file]} " for file in order), "dim"))
    lines.append(_goal(bottom, position))
    return Text("\n").join(lines)


def spell_route(position: Position, move: Move) -> str:
    """Every step of a move, as in `a1 a2 b2 (b1) c1 c2`, with the bounces in brackets."""
    legs = [[square_name(square) for square in leg] for leg in position.route(move)]
    for leg in legs[:-1]:
        leg[-1] = f"({leg[-1]})"
    return " ".join([square_name(move.start), *(name for leg in legs for name in leg)])


def _square(size: int, square: int, marks: Marks) -> Text:
    sign, style = (str(size), _PIECE_STYLES[size]) if size else (".", "dim")
    if square in marks.ends and square != GOAL:
        return Text.assemble(("[", _MARK_STYLE), (sign, style), ("]", _MARK_STYLE))
    if square in marks.steps and size:
        return Text.assemble(("(", _MARK_STYLE), (sign, style), (")", _MARK_STYLE))
    return Text(" * ", _MARK_STYLE) if square in marks.steps else Text(f" {sign} ", style)


def _goal(owner: Side, position: Position) -> Text:
    style = _MARK_STYLE if position.winner is owner.opponent else "bold"
    return Text(_MARGIN + f"{owner}'s goal".center(3 * WIDTH).rstrip(), style)


def _is_base_line(position: Position, row: int) -> bool:
    in_play = any(position.cells) and not (position.in_setup or position.winner)
    return in_play and row == base_line(position.cells, position.turn)
