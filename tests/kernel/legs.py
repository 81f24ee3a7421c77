"""Legs, in plain Python, for the tests of the network's inputs."""

import numpy as np

WAYS = 1j, -1j, 1, -1
"""East, west, north and south, where a square is its row plus its file times i."""


def pieces_of(grid):
    return {complex(*square): size for square, size in np.ndenumerate(grid) if size}


def legs(pieces, square, firsts, passable):
    """Each landing with its last step, if no step undoes the one before."""
    front = {(square + way, way) for way in firsts}
    for _ in range(pieces[square] - 1):
        on_board = [(at, last) for at, last in front if 0 <= at.real < 6 and 0 <= at.imag < 6]
        free = [(at, last) for at, last in on_board if at not in pieces or at in passable]
        front = {(at + way, way) for at, last in free for way in WAYS if way != -last}
    return front


def links(pieces, square):
    return [any(at in pieces for at, _ in legs(pieces, square, [way], ())) for way in WAYS]


def base_line(pieces):
    return {square for square in pieces if square.real == min(each.real for each in pieces)}


def flood_without_reversals(pieces, edges):
    starts = base_line(pieces)
    reached = set().union(*(legs(pieces, square, WAYS, ()) for square in starts))
    while True:
        onward = [(at, set(WAYS) - {-last}) for at, last in reached if at in pieces]
        more = set().union(*(legs(pieces, *each, starts if edges else ()) for each in onward))
        if more <= reached:
            return {at for at, _ in reached}
        reached |= more
