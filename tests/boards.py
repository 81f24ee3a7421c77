"""Seeded boards for property tests, each as `(cells, north)`."""

import random
from pathlib import Path

import referee

CROWDED = [
    "000000/201112/020030/003001/300320/000000 s",
    "030011/000302/200000/012031/030002/000000 s",
    "130020/110302/020020/003000/010030/000000 s",
    "130202/002020/010003/000300/100310/000000 s",
]
"""So many routes are open at once that the walk's queue fills: the first two under classic rules,
the others under modern. They were found by climbing on the queue's length."""

AWKWARD = [
    "000000/003300/332000/010121/002200/000100 s",  # The only win crosses its own start.
    "303030/222211/000001/130000/000000/000000 s",  # The base line is blocked.
    "000000/000000/000000/000000/000000/000000 n",
    "000000/000000/000000/000000/000000/000001 s",
    "000000/000000/000000/000000/000000/000001 n",
    "000000/000000/113221/213332/000000/000000 n",
    "000000/000000/000000/000000/013231/002321 s",
]

DEAD_ENDS = [
    "031130/323212/001200/000000/000000/000000 s",
    "222130/231331/000100/000000/000000/000000 s",
    "120300/213023/301102/000000/000000/000000 s",
    "202030/123331/010100/000000/000000/000000 s",
    "030230/112201/001030/000000/000000/000000 s",
    "003030/332202/100010/000000/000000/000000 s",
    "003333/211122/100000/002000/000000/000000 s",
    "020300/303022/131102/010000/000000/000000 s",
    "030300/102031/020103/000012/000000/000000 s",
]
"""The base line's routes all end on pieces, so without replacement it is blocked: in the last two
only under classic rules. They were found by a random walk among such boards."""


def flipped(board):
    """The same position with the sides exchanged."""
    cells, north = board
    return b"".join(cells[row : row + 6] for row in range(30, -1, -6)), not north


def text(board):
    cells, north = board
    rows = ("".join(map(str, cells[row : row + 6])) for row in range(0, 36, 6))
    return f"{'/'.join(rows)} {'n' if north else 's'}"


def _place(rng, squares, cells=bytes(36)):
    """Fill `squares` with pieces that are still in the box."""
    box = [size for size in (1, 2, 3) for _ in range(4 - cells.count(size))]
    rng.shuffle(box)
    cells = bytearray(cells)
    for square, size in zip(squares, box, strict=False):
        cells[square] = size
    return bytes(cells)


def scattered(rng):
    return _place(rng, rng.sample(range(36), rng.choice([12, 12, rng.randint(1, 12)]))), False


def sparse(rng):
    return _place(rng, rng.sample(range(36), rng.randint(3, 5))), False


def tiny(rng):
    return _place(rng, rng.sample(range(36), 2)), False


def dense(rng):
    """All twelve pieces in a small rectangle."""
    height, width = rng.choice([(2, 6), (3, 4), (3, 6), (4, 3), (4, 4), (6, 2), (6, 3)])
    row, file = rng.randint(0, 6 - height), rng.randint(0, 6 - width)
    squares = [6 * (row + r) + file + f for r in range(height) for f in range(width)]
    return _place(rng, rng.sample(squares, 12)), False


def _way_out(cells):
    """The empty squares that some piece on row 1 would pass, if any can move."""
    for start in range(6):
        for first in referee.NEIGHBOURS[start] if cells[start] else ():
            if not cells[first]:
                if cells[start] == 2:
                    return [first]
                for second in referee.NEIGHBOURS[first]:
                    if not cells[second]:
                        return [first, second]
    return []


def walled(rng):
    """A base line of long pieces, shut in as far as the pieces last, less a stone or two."""
    cells, box = bytearray(36), [1, 2, 3] * 4
    rng.shuffle(box)
    way = range(6)
    while way and box:
        square = max(way) if len(way) == 2 and rng.random() < 0.7 else rng.choice(way)
        size = rng.choice([size for size in box if size > 1 or square >= 6] or [0])
        if not size:
            break
        box.remove(size)
        cells[square] = size
        way = _way_out(cells)
    pieces = [square for square in range(36) if cells[square]]
    rest = [square for square in range(6, 36) if not cells[square]]
    for square in rng.sample(pieces, rng.choice([0, 0, 1, 1, 2])):
        cells[square] = 0
    return _place(rng, rng.sample(rest, 12), bytes(cells)), False


def facing_a_wall(rng):
    """The opponent is the one who is nearly blocked, so a move can shut him in or let him out."""
    return flipped(walled(rng))[0], False


def dead_end(rng):
    """One of DEAD_ENDS or its mirror image, less a stone or not, and with more from the box."""
    cells = bytearray(referee.parse(rng.choice(DEAD_ENDS))[0])
    if rng.random() < 0.5:
        cells = bytearray(flipped((bytes(cells[::-1]), False))[0])
    rest = [square for square in range(12, 36) if not cells[square]]
    if rng.random() < 0.4:
        cells[rng.choice([square for square in range(36) if cells[square]])] = 0
    return _place(rng, rng.sample(rest, rng.randint(0, 3)), bytes(cells)), False


def facing_a_dead_end(rng):
    return flipped(dead_end(rng))[0], False


_GAMES = (Path(__file__).parent / "data" / "positions.txt").read_text(encoding="utf-8").splitlines()


def from_games(rng):
    return referee.parse(rng.choice(_GAMES))


def after_games(rng):
    """A game position with the other side to move, who often has a win."""
    cells, north = from_games(rng)
    return cells, not north


KINDS = (from_games, after_games, scattered, dense, walled, facing_a_wall)


def sample(count, *kinds, seed=0):
    """`count` boards of each kind, for either side."""
    rng = random.Random(seed)
    boards = [kind(rng) for _ in range(count) for kind in kinds or KINDS]
    return [flipped(board) if rng.random() < 0.5 else board for board in boards]


def special():
    boards = list(map(referee.parse, CROWDED + AWKWARD))
    return boards + list(map(flipped, boards))
