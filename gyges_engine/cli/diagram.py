"""`gyges diagram`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.cli.loaded_game import GameOption, Loading, LoadOption, OwnRulesOption, PlyOption
from gyges_engine.cli.options import MovesOption, PositionArgument
from gyges_engine.errors import GygesError, IllegalMoveError
from gyges_engine.game import GOAL, Position, Side, parse_square, svg
from gyges_engine.game.move import split_moves
from gyges_engine.kernel import api


def command(
    position: PositionArgument = None,
    moves: MovesOption = None,
    rules: OwnRulesOption = None,
    load: LoadOption = None,
    game_number: GameOption = None,
    ply: PlyOption = None,
    arrows: Annotated[
        list[str] | None,
        typer.Option("--arrow", metavar="MOVE", help="Draw this move of either side. Repeatable."),
    ] = None,
    marks: Annotated[
        list[str] | None,
        typer.Option("--mark", metavar="SQUARE", help="Ring this square. Repeatable."),
    ] = None,
    flip: Annotated[bool, typer.Option("--flip", help="Put North at the bottom.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Draw a position as SVG. An arrow follows its move's real route."""
    textfile.refuse_to_overwrite(out, load)
    shown = Loading(load, game_number, ply).read_game(position, moves, rules).position
    squares = [parse_square(name) for name in " ".join(marks or []).replace(",", " ").split()]
    if GOAL in squares:
        raise GygesError("--mark takes a square from a1 to f6, not a goal")
    if arrows:
        api.load("rules")
    drawn = [_arrow(shown, move) for move in split_moves(arrows or [])]
    image = svg.draw(shown, drawn, squares, Side.NORTH if flip else Side.SOUTH)
    if out is None:
        print(image)
    else:
        textfile.write_text(out, f"{image}\n")


def _arrow(position: Position, text: str) -> svg.Arrow:
    """A move of the side to move, or else a threat of the other."""
    if position.in_setup:
        raise GygesError("--arrow needs a position in play: a set-up has no route")
    refusals = []
    for turned in (position, replace(position, turn=position.turn.opponent)):
        try:
            return svg.Arrow(turned.turn, turned.parse_move(text), turned.route(text))
        except IllegalMoveError as error:
            refusals.append(error)
    raise refusals[0]
