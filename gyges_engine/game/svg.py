"""A position drawn as an SVG image. A piece has as many rings as its size, like the real ones."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from gyges_engine.game.board import FILES, GOAL, SQUARES, WIDTH, Side
from gyges_engine.game.diagram import caption
from gyges_engine.game.move import Move
from gyges_engine.game.state import State

Point = tuple[int, int]

_PITCH = 50
_IMAGE_WIDTH = (WIDTH + 2) * _PITCH
_IMAGE_HEIGHT = (WIDTH + 4) * _PITCH - _PITCH // 2
_FAR_GOAL = (_IMAGE_WIDTH // 2, _PITCH * 3 // 4)
_NEAR_GOAL = (_IMAGE_WIDTH // 2, (WIDTH + 2) * _PITCH + _PITCH // 4)
_SPOT_RADIUS = 21
_RING_RADII = (17, 11, 5)
_WOOD, _SPOT, _INK = "#ecd9b0", "#d9bf8a", "#3b2a1a"
_PIECE_COLOURS = {1: "#2f6f9f", 2: "#2e7d4f", 3: "#5b3a29"}
_ARROW_COLOURS = ("#c8341f", "#7b2fbe", "#e07b00", "#d6249f")
_MARK, _WON = "#f2b705", _ARROW_COLOURS[0]
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 18, 9


class Arrow(NamedTuple):
    """A move of either side, and the squares that each of its legs steps on."""

    mover: Side
    move: Move
    legs: Sequence[list[int]]


def draw(
    position: State,
    arrows: Iterable[Arrow] = (),
    marks: Iterable[int] = (),
    bottom: Side = Side.SOUTH,
) -> str:
    view = _View(bottom)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_IMAGE_WIDTH}" height="{_IMAGE_HEIGHT}"'
        f' viewBox="0 0 {_IMAGE_WIDTH} {_IMAGE_HEIGHT}" role="img" font-family="sans-serif"'
        ' font-size="15" text-anchor="middle">',
        f"<title>{position}</title>",
        f'<rect width="100%" height="100%" rx="12" fill="{_WOOD}"/>',
        *(_circle(view.centre(square), _PITCH // 2, _MARK, _INK) for square in marks),
        *view.goals(position.winner),
        *view.squares(position.cells),
        *view.labels(),
    ]
    for arrow, colour in zip(arrows, cycle(_ARROW_COLOURS)):
        parts += view.arrow(arrow, colour)
    parts += [_text((_IMAGE_WIDTH // 2, _IMAGE_HEIGHT - _PITCH // 2), caption(position)), "</svg>"]
    return "\n".join(parts)


class _View(NamedTuple):
    """The board as the player at the bottom sees it."""

    bottom: Side

    def seen(self, square: int) -> int:
        return square if self.bottom is Side.SOUTH else SQUARES - 1 - square

    def centre(self, square: int) -> Point:
        return _place(self.seen(square))

    def goal(self, owner: Side) -> Point:
        return _NEAR_GOAL if owner is self.bottom else _FAR_GOAL

    def goals(self, winner: Side | None) -> Iterator[str]:
        for side in Side:
            fill = _WON if winner is side.opponent else _SPOT
            yield _circle(self.goal(side), _SPOT_RADIUS, fill, _INK)
            yield _text(self.goal(side), side.name[0])

    def squares(self, cells: bytes) -> Iterator[str]:
        for square, size in enumerate(cells):
            yield _circle(self.centre(square), _SPOT_RADIUS, _PIECE_COLOURS.get(size, _SPOT))
            for radius in _RING_RADII[:size]:
                yield _circle(self.centre(square), radius, "none", "white")

    def labels(self) -> Iterator[str]:
        for index in range(WIDTH):
            x, y = _place(index)
            yield _text((x, y + _PITCH * 2 // 3), FILES[self.seen(index) % WIDTH])
            x, y = _place(index * WIDTH)
            yield _text((x - _PITCH * 3 // 4, y), str(self.seen(index * WIDTH) // WIDTH + 1))

    def arrow(self, arrow: Arrow, colour: str) -> Iterator[str]:
        """A line along the route, with a dot at each bounce, and a dotted one to the drop."""
        mover, move, legs = arrow
        squares = [move.start, *(square for leg in legs for square in leg)]
        goal = self.goal(mover.opponent)
        points = [goal if square == GOAL else self.centre(square) for square in squares]
        yield _line(points, colour, dashes="none")
        for leg in legs[:-1]:
            yield _circle(self.centre(leg[-1]), 6, colour, "white")
        if move.drop is not None:
            yield _line([points[-1], self.centre(move.drop)], colour, dashes="2 9")
            yield _circle(self.centre(move.drop), 9, "none", colour)
        yield _head(points[-2], points[-1], colour)


def _place(square: int) -> Point:
    row, file = divmod(square, WIDTH)
    return (file + 1) * _PITCH + _PITCH // 2, (WIDTH + 1 - row) * _PITCH - _PITCH // 4


def _head(origin: Point, end: Point, colour: str) -> str:
    """A triangle that covers the end of the line from `origin`."""
    angle = math.degrees(math.atan2(end[1] - origin[1], end[0] - origin[0]))
    tip = _HEAD_LENGTH // 3
    base = tip - _HEAD_LENGTH
    return (
        f'<polygon points="{tip},0 {base},{_HEAD_HALF_WIDTH} {base},{-_HEAD_HALF_WIDTH}"'
        f' transform="translate({end[0]} {end[1]}) rotate({angle:.0f})" fill="{colour}"'
        ' stroke="white" stroke-width="1.5" stroke-linejoin="round"/>'
    )


def _circle(centre: Point, radius: int, fill: str, stroke: str = "none") -> str:
    return (
        f'<circle cx="{centre[0]}" cy="{centre[1]}" r="{radius}" fill="{fill}"'
        f' stroke="{stroke}" stroke-width="2.5"/>'
    )


def _line(points: Sequence[Point], colour: str, dashes: str) -> str:
    corners = " ".join(f"{x},{y}" for x, y in points)
    return (
        f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="4"'
        f' stroke-linecap="round" stroke-linejoin="round" stroke-dasharray="{dashes}"/>'
    )


def _text(centre: Point, words: str) -> str:
    return f'<text x="{centre[0]}" y="{centre[1]}" dy="0.35em" fill="{_INK}">{words}</text>'
