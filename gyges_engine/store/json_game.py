"""Reading a played game from `KEY.json`, where the browser of version 0.1 kept it."""

from dataclasses import dataclass
from typing import Annotated

from gyges_engine.game import Position, Side
from gyges_engine.game.move import read_move
from gyges_engine.records.record import RESULTS, UNFINISHED
from gyges_engine.store.json_files import parse_file, stamped
from gyges_engine.store.played_game import PlayedGame, legal_part
from gyges_engine.store.shelf import Stored
from gyges_engine.validation import Finite, one_of, validate


@dataclass(frozen=True)
class _Members:
    start: str
    rules: str
    moves: list[str]
    engineSide: Side | None
    level: Finite
    seconds: Finite
    resigned: Side | None
    result: Annotated[str, one_of(*RESULTS)]


def parse(text: str) -> Stored[PlayedGame]:
    """A game with an illegal move ends before that move, and has a `fault`."""
    members = parse_file(text)
    old = validate(_Members, members)
    start = Position.parse(old.start, old.rules)
    moves, fault = legal_part(start, old.moves)
    day = stamped(None, members).updated.astimezone().date()
    game = PlayedGame.new(start, "gyges serve", day)
    game.assign_players(set(Side) - {old.engineSide}, engine_name="Engine")
    game.skill, game.seconds = round(old.level), old.seconds
    game.set_moves(list(map(read_move, moves)))
    if not fault and old.result != UNFINISHED and (old.resigned or not game.is_over):
        game.end(old.result, "resignation" if old.resigned else "")
    return stamped(game, members, fault)
