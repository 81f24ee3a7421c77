"""Moves as the page draws them: square by square, with the two goals told apart."""

from collections.abc import Iterable, Iterator, Sequence

from gyges_engine.game import Move, Position, Rules, Side, legality, square_name
from gyges_engine.game.move import WrittenMove
from gyges_engine.records.tolerance import is_tolerated
from gyges_engine.web.schema import Json

_GOAL_AHEAD_OF = {Side.SOUTH: 36, Side.NORTH: 37}


def route_of(position: Position, move: Move, via: Sequence[int] | None = None) -> Json | None:
    """A shortest route, or one with exactly the bounces `via`. None if the move has none."""
    if is_tolerated(move, position.rules):
        position = position.with_rules(Rules.HELIOS.with_options(*position.rules.options))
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


def landings(
    positions: Iterable[Position], start: int | None = None, bounces: Sequence[int] = ()
) -> list[Json]:
    """Where a piece, or each piece, can land in any of these positions, which differ only in rules.

    Without `bounces`, that is every square in its reach. With them it is one leg further, since
    the player is choosing the route. A landing on a piece has `drops`, where that piece may go.
    """
    found: dict[str, Json] = {}
    for position in positions:
        stems = _drops_by_stem(position)
        for each in sorted({stem.start for stem in stems}) if start is None else [start]:
            for route in _landings(position, stems, each, bounces):
                found.setdefault(route["move"], route)
    return list(found.values())


def _drops_by_stem(position: Position) -> dict[Move, list[int]]:
    drops: dict[Move, list[int]] = {}
    for move in [] if position.in_setup else position.legal_moves():
        squares = drops.setdefault(Move(move.start, move.landing), [])
        squares.extend(() if move.drop is None else [move.drop])
    return drops


def _landings(
    position: Position, stems: dict[Move, list[int]], start: int, bounces: Sequence[int]
) -> Iterator[Json]:
    own = [stem for stem in stems if stem.start == start]
    for stem in own:
        # A click on the piece puts it back, so its start is offered only after a chosen bounce.
        is_offered = bounces or stem.landing != start
        if is_offered and (route := route_of(position, stem, bounces or None)):
            yield {**route, "drops": stems[stem]}
    if not (own and position.rules.no_replacement):
        return
    # Without replacement no move ends on a piece. One is offered if a bounce there can finish.
    for piece, size in enumerate(position.cells):
        is_other = size and piece != start
        route = route_of(position, Move(start, piece), bounces) if is_other else None
        if route and any(_landings(position, stems, start, [*bounces, piece])):
            yield {**route, "drops": []}
