"""Moves as the page draws them: square by square, with the two goals told apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gyges_engine.game import Move, Position, Rules, Side, legality, square_name
from gyges_engine.game.move import WrittenMove
from gyges_engine.records.tolerance import is_tolerated
from gyges_engine.web.schema import Json

_GOAL_AHEAD_OF = {Side.SOUTH: 36, Side.NORTH: 37}


def route_of(position: Position, move: Move, via: Sequence[int] | None = None) -> Json | None:
    """A shortest route, or one with exactly the bounces `via`. None for a set-up, or for none."""
    if is_tolerated(move, position.rules):
        position = position.with_rules(Rules.HELIOS)
    legs = legality.route(position, WrittenMove(move, None if via is None else tuple(via)))
    if legs is None:
        return None
    if move.is_goal:
        legs[-1][-1] = _GOAL_AHEAD_OF[position.turn]
    return {"move": str(move), "start": move.start, "legs": legs, "drop": move.drop}


def spelt_out(written: WrittenMove) -> str:
    """Our notation for a move, with whatever bounces its player chose."""
    start, text = str(written.move)[:2], str(written.move)[2:]
    return start + "".join(f"-{square_name(square)}" for square in written.via or ()) + text


def winning_routes(position: Position) -> list[Json]:
    """A route to the goal for each piece that has one, the easiest to see first."""
    routes = (route_of(position, move) for move in position.legal_moves() if move.is_goal)
    return sorted(filter(None, routes), key=lambda route: sum(map(len, route["legs"])))


def landings(positions: Iterable[Position], start: int, bounces: Sequence[int]) -> list[Json]:
    """Where a piece can land in any of these positions, which differ only in their rules.

    From its start, that is everywhere in reach. After a bounce it is one leg further, since the
    player is then choosing the route. On a piece, `drops` has the squares that it may be put on.
    """
    found: dict[int, Json] = {}
    for position in positions:
        for landing, drops in _drops_by_landing(position, start).items():
            # A click on the piece itself puts it back, so a return takes a chosen bounce.
            if landing in found or (landing == start and not bounces):
                continue
            if route := route_of(position, Move(start, landing), bounces or None):
                found[landing] = {**route, "drops": drops}
    return list(found.values())


def _drops_by_landing(position: Position, start: int) -> dict[int, list[int]]:
    drops: dict[int, list[int]] = {}
    for move in position.legal_moves():
        if move.start == start:
            drops.setdefault(move.landing, []).extend(() if move.drop is None else [move.drop])
    return drops
