"""A position drawn as an SVG image. A piece has as many rings as its size, like the real ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gyges_engine.game.board import FILES, GOAL, WIDTH, Side
from gyges_engine.game.diagram import caption

if TYPE_CHECKING:
    from gyges_engine.game.move import Move
    from gyges_engine.game.position import Position

Point = tuple[int, int]

_PITCH = 50
_IMAGE_WIDTH = (WIDTH + 2) * _PITCH
_IMAGE_HEIGHT = (WIDTH + 4) * _PITCH - _PITCH // 2
_GOALS = {
    Side.NORTH: (_IMAGE_WIDTH // 2, _PITCH * 3 // 4),
    Side.SOUTH: (_IMAGE_WIDTH // 2, (WIDTH + 2) * _PITCH + _PITCH // 4),
}
_SPOT_RADIUS = 21
_RING_RADII = (17, 11, 5)
_WOOD, _SPOT, _INK, _ROUTE = "#ecd9b0", "#d9bf8a", "#3b2a1a", "#c8341f"
_PIECE_COLOURS = {1: "#2f6f9f", 2: "#2e7d4f", 3: "#5b3a29"}


def draw(position: Position, move: Move | None = None, legs: Sequence[list[int]] = ()) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_IMAGE_WIDTH}" height="{_IMAGE_HEIGHT}"'
        f' viewBox="0 0 {_IMAGE_WIDTH} {_IMAGE_HEIGHT}" role="img" font-family="sans-serif"'
        ' font-size="15" text-anchor="middle">',
        f"<title>{position}</title>",
        f'<rect width="100%" height="100%" rx="12" fill="{_WOOD}"/>',
        *_goals(position.winner),
        *_squares(position.cells),
        *_labels(),
        *(_route(position.turn, move, legs) if move and legs else ()),
        _text((_IMAGE_WIDTH // 2, _IMAGE_HEIGHT - _PITCH // 2), caption(position)),
        "</svg>",
    ]
    return "\n".join(parts)


def _centre(square: int) -> Point:
    row, file = divmod(square, WIDTH)
    return (file + 1) * _PITCH + _PITCH // 2, (WIDTH + 1 - row) * _PITCH - _PITCH // 4


def _goals(winner: Side | None) -> Iterator[str]:
    for side, centre in _GOALS.items():
        yield _circle(centre, _SPOT_RADIUS, _ROUTE if winner is side.opponent else _SPOT, _INK)
        yield _text(centre, side.name[0])


def _squares(cells: bytes) -> Iterator[str]:
    for square, size in enumerate(cells):
        yield _circle(_centre(square), _SPOT_RADIUS, _PIECE_COLOURS.get(size, _SPOT))
        for radius in _RING_RADII[:size]:
            yield _circle(_centre(square), radius, "none", "white")


def _labels() -> Iterator[str]:
    for index, file in enumerate(FILES):
        x, y = _centre(index)
        yield _text((x, y + _PITCH * 2 // 3), file)
        x, y = _centre(index * WIDTH)
        yield _text((x - _PITCH * 3 // 4, y), str(index + 1))


def _route(mover: Side, move: Move, legs: Sequence[list[int]]) -> Iterator[str]:
    squares = [move.start, *(square for leg in legs for square in leg)]
    points = [_GOALS[mover.opponent] if square == GOAL else _centre(square) for square in squares]
    yield _line(points, dashes="none")
    yield _circle(points[-1], 7, _ROUTE, "white")
    if move.drop is not None:
        yield _line([points[-1], _centre(move.drop)], dashes="2 9")
        yield _circle(_centre(move.drop), 9, "none", _ROUTE)


def _circle(centre: Point, radius: int, fill: str, stroke: str = "none") -> str:
    return (
        f'<circle cx="{centre[0]}" cy="{centre[1]}" r="{radius}" fill="{fill}"'
        f' stroke="{stroke}" stroke-width="2.5"/>'
    )


def _line(points: Sequence[Point], dashes: str) -> str:
    corners = " ".join(f"{x},{y}" for x, y in points)
    return (
        f'<polyline points="{corners}" fill="none" stroke="{_ROUTE}" stroke-width="4"'
        f' stroke-linecap="round" stroke-linejoin="round" stroke-dasharray="{dashes}"/>'
    )


def _text(centre: Point, words: str) -> str:
    return f'<text x="{centre[0]}" y="{centre[1]}" dy="0.35em" fill="{_INK}">{words}</text>'
