"""A short game for the browser's tests, in which South leaves a win."""

from functools import reduce

from gyges_engine import Position

OPENING = ["321123", "231213", "c1xe1-a5", "f6xe6-d4", "a1xe1-b3", "b6xd4-f2"]
CARELESS, WIN = "b1xd1-a1", "a6-goal"


def after_opening(plies=None):
    return reduce(Position.play, OPENING[:plies], Position.parse("startpos"))


def link_to(view, moves, rules="classic"):
    return f"#/{view}?v=1&rules={rules}&moves={','.join(moves)}"
