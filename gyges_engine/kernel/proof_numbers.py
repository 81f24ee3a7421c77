"""Depth-first proof-number search, which finds long proofs.

Each node has two efforts: the guessed work of showing that its mover gets his way, and that the
other player does. The mover needs one child, so his effort is the least of theirs; the other
player needs all, so his is the sum. The network makes the first guesses. The search stays with the
cheapest child until another looks cheaper, here or higher up.

Efforts only choose what to look at. Results come from `conclusion`, which ignores them.
"""

from gyges_engine.kernel.board import Board
from gyges_engine.kernel.compiler import entry, inline
from gyges_engine.kernel.facts import (
    MOST_EFFORT,
    NOTHING,
    efforts_of,
    guessed,
    is_settled,
    key_for,
    mover_fails,
    remember,
)
from gyges_engine.kernel.hash_table import probe
from gyges_engine.kernel.intrinsics import shift_right, wrapping_multiply
from gyges_engine.kernel.movegen import generate
from gyges_engine.kernel.moves import play
from gyges_engine.kernel.proof_space import (
    Frame,
    Prover,
    board_in,
    child_key,
    conclusion,
    odds_for,
    open_frame,
)
from gyges_engine.kernel.workspace import Shared, must_stop

UNLIMITED = 1 << 61

_NEWS_NODES = 20_000
"""After so long below one child, others may have been settled by transposition or other threads."""
_SCRAMBLER = 0x5851F42D4C957F2D


@inline
def _weigh_children(prover: Prover, ply: int, plies: int) -> None:
    frame, siblings = prover.frames[ply], prover.worker.siblings
    for child in range(frame.count):
        frame.resistance[child], frame.cost[child] = odds_for(prover, child, plies)
        _learn(frame, child, frame.facts[child], plies)
    # Going round in a circle is of no use to the attacker, and as good as a draw to the defender.
    for earlier in range(ply - 1, -1, -2):
        for child in range(frame.count):
            if Board(siblings.lo[child], siblings.hi[child]) == board_in(prover.frames[earlier]):
                circling = guessed(1, MOST_EFFORT) if plies & 1 else guessed(MOST_EFFORT, 1)
                if not is_settled(frame.facts[child], plies - 1):
                    _learn(frame, child, circling, plies)


@inline
def _learn(frame: Frame, child: int, fact: int, plies: int) -> None:
    frame.facts[child] = fact
    resistance, cost = efforts_of(fact)
    if is_settled(fact, plies - 1):
        frame.resistance[child], frame.cost[child] = 0, UNLIMITED
    elif cost:
        frame.resistance[child], frame.cost[child] = resistance, cost


@inline
def _catch_up(shared: Shared, frame: Frame, plies: int) -> int:
    """A child's cost never falls here, which makes sure that the node's loop ends."""
    for child in range(frame.count):
        if frame.resistance[child]:
            fact = probe(shared.table, child_key(frame, child))
            if is_settled(fact, plies - 1) or efforts_of(fact)[1] > frame.cost[child]:
                _learn(frame, child, fact, plies)
    return conclusion(frame, plies)


@inline
def _survey(frame: Frame, temper: int) -> tuple[int, int, int, int]:
    """The child to search, the cost of its rival, and the node's two efforts."""
    chosen, total = 0, 0
    least = first = second = UNLIMITED
    for child in range(frame.count):
        cost = frame.cost[child]
        least, total = min(least, cost), min(total + frame.resistance[child], MOST_EFFORT)
        noise = shift_right(wrapping_multiply(frame.key_words[child], temper * _SCRAMBLER), 61)
        cost += (cost >> 2) * noise
        second = min(second, max(first, cost))
        if cost < first:
            chosen, first = child, cost
    return chosen, second, least, total


@entry
def prove(
    prover: Prover, shared: Shared, ply: int, plies: int, my_limit: int, their_limit: int
) -> int:
    """Search `frames[ply]` until it is settled, an effort reaches its limit, or it must stop."""
    worker, frame = prover.worker, prover.frames[ply]
    board, began = board_in(frame), worker.nodes
    generate(board, shared.rules, frame.sets)
    fact = open_frame(prover, shared, frame, plies)
    if fact == NOTHING:
        _weigh_children(prover, ply, plies)
    while fact == NOTHING:
        child, rival, mine, theirs = _survey(frame, prover.temper)
        if mine >= my_limit or theirs >= their_limit or must_stop(worker, shared):
            fact = guessed(mine, theirs)
            break
        cost, resistance = frame.cost[child], frame.resistance[child]
        # Each change of mind costs an expansion, so a child may grow well past its rival.
        cost_limit = max(min(my_limit, rival + (rival >> 1)), cost + (cost >> 2) + 1)
        room = their_limit - theirs + resistance if their_limit <= MOST_EFFORT else UNLIMITED

        below, before = prover.frames[ply + 1], worker.nodes
        below.lo, below.hi = play(board, frame.moves[child])
        found = prove(prover, shared, ply + 1, plies - 1, room, cost_limit)
        _learn(frame, child, found, plies)
        if worker.nodes - before > _NEWS_NODES and not mover_fails(found, plies - 1):
            fact = _catch_up(shared, frame, plies)
        elif is_settled(found, plies - 1):
            fact = conclusion(frame, plies)
    remember(shared.table, key_for(board, plies), fact, worker.nodes - began)
    return fact
