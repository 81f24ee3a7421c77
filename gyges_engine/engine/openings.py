"""What the engine knows before it searches: the book's moves, and the openings that are proven."""

import math
from random import Random

from gyges_engine.book.book import default_book
from gyges_engine.book.proven_openings import proof_at
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Game
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line
from gyges_engine.prover.proofs import Entry, seen_twice

_NODES_A_SECOND = 10_000_000
"""As fast as one thread may be, so that a book move is never the shallower choice."""


def asks_for_a_move(spec: SearchSpec, clock: TimeManager) -> bool:
    """Whoever wants several lines, certain moves, a proof or an endless search is analysing."""
    limit = spec.limit
    has_an_end = clock.has_deadline or bool(limit.depth or limit.nodes)
    is_free = spec.multipv == 1 and spec.root_moves is None
    return has_an_end and is_free and not (spec.prove or limit.mate)


def book_line(spec: SearchSpec, clock: TimeManager, threads: int, random: Random) -> Line | None:
    """A set-up, or a later move that was checked more deeply than this search could be.

    A game that began after the set-ups is always searched, since its position was given to be.
    """
    game = spec.game
    nodes = min(spec.limit.nodes or math.inf, clock.longest * threads * _NODES_A_SECOND)
    if nodes == math.inf:  # A depth does not say how large the search would be.
        return default_book().choose(game, random) if game.position.in_setup else None
    return default_book().choose(game, random, int(nodes)) if game.start.in_setup else None


def proven_opening(game: Game) -> Entry | None:
    """The result of a proven pair of set-ups, or of the position after its winning move.

    The index lacks the rest of the proof, so this is not among the engine's `Proofs`, which can
    be played out. It cannot go round a repetition either.
    """
    position = game.position
    before = game.positions[-2] if game.moves else position
    if proof := proof_at(position):
        entry = Entry(proof.plies, proof.move)
    elif (proof := proof_at(before)) and proof.move and advance(before, proof.move) == position:
        entry = Entry(proof.plies - 1, None)
    else:
        return None
    return None if seen_twice(game) else entry
