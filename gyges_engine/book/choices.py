"""What a node's moves are worth, their order, and backing that up through the graph."""

import sys
from bisect import bisect
from collections.abc import Iterator, Sequence
from math import exp
from operator import mul
from typing import NamedTuple

from gyges_engine.book.graph import (
    MOST_CP,
    SLIP_STEPS,
    Graph,
    Key,
    Node,
    before,
    chance,
    child_key,
    code_of,
    estimate,
    in_setup,
    is_proven,
    position_of,
    value_of,
)
from gyges_engine.book.proven_openings import proven_moves
from gyges_engine.game import Side

TIERS = "lost", "losing", "worse", "level", "better", "winning", "won"
_TIER_CHANCES = 0.2, 0.4, 0.6, 0.8

PRACTICAL_WEIGHT = 0.5
"""The share of a likely slip, the opponent's or one's own, that counts towards a move's merit."""
TEMPERATURE = 0.1
"""At a glance, a player picks a move e times less often if it looks so much worse in chance."""


class Choice(NamedTuple):
    code: int
    value: int
    nodes: int
    """The size of the search on which the value rests."""
    trap: float = 0.0
    """The winning chance that the opponent expects to give away in reply."""
    risk: float = 0.0
    """What the mover expects to give away after a sound reply."""

    @property
    def tier(self) -> int:
        """An index of TIERS. A lead counts only as far as it outlasts the doubt."""
        if is_proven(self.value):
            return len(TIERS) - 1 if self.value > 0 else 0
        said = chance(self.value)
        return 1 + bisect(_TIER_CHANCES, max(said - _doubt(self.nodes), min(said, 0.5)))

    @property
    def promise(self) -> tuple[int, float]:
        """The order in which to check moves, which takes a lead at its word."""
        return self._replace(nodes=sys.maxsize).tier, self.merit

    @property
    def merit(self) -> float:
        """What orders the moves of one tier. Proven ones go by their distance."""
        if is_proven(self.value):
            return self.value
        return chance(self.value) - _doubt(self.nodes) + PRACTICAL_WEIGHT * (self.trap - self.risk)

    @property
    def standing(self) -> tuple[int, float]:
        return self.tier, self.merit


def _doubt(nodes: int) -> float:
    """The best-looking of many short searches is mostly an error, so they are marked down."""
    return float(0.2 * (100_000 / max(nodes, 1)) ** (1 / 3))


def choices(graph: Graph, key: Key) -> list[Choice]:
    """The best first. A move and its mirror image on a symmetric board are listed once."""
    return sorted(_valued(graph, key), key=lambda choice: choice.standing, reverse=True)


def _valued(graph: Graph, key: Key) -> Iterator[Choice]:
    node = graph.get(key) or Node()
    proofs = {
        child_key(key, code_of(move)): Choice(code_of(move), value_of(score), 0)
        for move, score in proven_moves(position_of(key)).items()
    }
    yield from proofs.values()
    for code, at_a_glance in node.moves.items():
        if (after := child_key(key, code)) in proofs:
            continue
        if child := graph.get(after):
            choice = Choice(code, before(child.value), child.checked, child.slip, child.next_slip)
        elif node.glance:
            choice = Choice(code, at_a_glance, node.glance)
        else:
            continue
        if code == node.best and node.score > max(choice.value, MOST_CP):
            yield Choice(code, node.score, node.nodes)
        elif in_setup(key) or is_proven(choice.value) or node.is_handed_on(child):
            yield choice
        elif code == node.best:
            yield choice._replace(value=node.score, nodes=node.nodes)
        else:  # The node's search was deeper, and found this move no better than its own.
            yield choice._replace(value=min(choice.value, node.score))


def temptations(node: Node, among: Sequence[Choice]) -> list[float]:
    """How often each of these moves is picked at a glance."""
    looks = [exp(chance(node.moves.get(each.code, each.value)) / TEMPERATURE) for each in among]
    total = sum(looks)
    return [look / total for look in looks]


def back_up(graph: Graph) -> None:
    """Give each node its value and its slips. Lines that only repeat are worth a draw."""
    in_play = [key for key in reversed(list(graph)) if not in_setup(key)]
    for key in in_play:
        graph[key].value = 0
    # Values grow away from 0 until they hold. A proof can overturn one, which a cycle would keep.
    while _settle(graph, in_play):
        for node in (graph[key] for key in in_play if not is_proven(graph[key].value)):
            node.value = 0
    ranked = {key: _note_slip(graph, key) for key in in_play}
    for key, listed in ranked.items():
        _note_next_slip(graph, key, listed)
    for key in sorted(filter(in_setup, graph), key=lambda key: -key[1]):  # North's, then South's.
        _note_next_slip(graph, key, listed := _note_slip(graph, key))
        if listed:
            graph[key].value = _setup_value(key, listed[0].value)


def _settle(graph: Graph, keys: Sequence[Key]) -> bool:
    """Repeat minimax until nothing changes. Returns whether a position was newly proven."""
    has_changed, has_proved = True, False
    while has_changed:
        has_changed = False
        for key in keys:
            node = graph[key]
            value = max((choice.value for choice in _valued(graph, key)), default=node.score)
            if value < -MOST_CP:  # Only the node's search can speak for the moves not listed.
                value = max(value, node.score) if node.score < -MOST_CP else estimate(value)
            if node.value < value < -MOST_CP:
                # A defence that only comes back here would lengthen the loss by itself, for ever.
                ending = (it for it in _valued(graph, key) if not _repeats(graph, key, it))
                value = max([node.value, *(choice.value for choice in ending)])
            if value != node.value:
                has_changed, has_proved = True, has_proved or is_proven(value)
                node.value = value
    return has_proved


def _repeats(graph: Graph, key: Key, choice: Choice | None) -> bool:
    """Whether the best line after a move comes to a position for the second time."""
    seen = set()
    while choice and key not in seen:
        seen.add(key)
        key = child_key(key, choice.code)
        choice = max(_valued(graph, key), key=lambda each: each.value, default=None)
    return choice is not None


def _setup_value(key: Key, first_choice: int) -> int:
    """A loss is proven only where every move has a value, as North's on the home row do."""
    position = position_of(key)
    is_complete = position.turn is Side.NORTH and not position.rules.two_rows
    return first_choice if is_complete else max(first_choice, -MOST_CP)


def _note_slip(graph: Graph, key: Key) -> list[Choice]:
    node, listed = graph[key], choices(graph, key)
    node.checked = listed[0].nodes if in_setup(key) and listed else node.nodes
    costs = (max(chance(listed[0].value) - chance(each.value), 0) for each in listed)
    node.slip = _rounded(sum(map(mul, temptations(node, listed), costs)))
    return listed


def _note_next_slip(graph: Graph, key: Key, listed: Sequence[Choice]) -> None:
    sound = (graph.get(child_key(key, each.code)) for each in listed if each.tier == listed[0].tier)
    known = [child for child in sound if child]
    total = sum(child.nodes for child in known)
    graph[key].next_slip = _rounded(sum(child.slip * child.nodes for child in known) / (total or 1))


def _rounded(slip: float) -> float:
    """As the file holds it, so that a reader ranks the moves as the grower did."""
    return round(slip * SLIP_STEPS) / SLIP_STEPS
