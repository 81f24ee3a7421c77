"""What to search next: Lincke's drop-out expansion, with searches that grow as well as the graph.

A position's share is 1 at a root. It falls with each ply, and with each move that the book would
not recommend. A pass over the book gives each position its share of an effort, in nodes, and the
next pass has four times the effort. No search exceeds a cap, so later passes go further instead.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import exp
from typing import NamedTuple

from gyges_engine.book.choices import Choice, choices, temptations
from gyges_engine.book.graph import (
    Graph,
    Key,
    Node,
    as_stored,
    before,
    chance,
    child_key,
    code_of,
    estimate,
    in_setup,
    is_proven,
    key_of,
    position_of,
)
from gyges_engine.book.searches import GLANCE, Finding, Task
from gyges_engine.game import Game, Rules, Side
from gyges_engine.game.board import WIDTH
from gyges_engine.game.rules import TWO_ROWS

FULL_PASS = 3
"""The pass in which a share of 1 pays for a search as large as the cap."""
PLY_SHARE = 0.3
"""What is left of a share after the best move in play."""
DROP_OUT = 0.15
"""A move's share falls e times for so much winning chance that it gives away."""
TEMPTING_SHARE = 0.25
"""What a move gets for being picked at a glance. The book must know whether it is an error."""
BREADTH = 128
"""A pass leaves out the positions whose share is this many times less than a root's."""
FAVOURITES = 4
"""South's best set-up gets so many times the share of the rest, each of which needs a reply."""
RECHECK = 16
"""Another network's search is made again this many times sooner than a new one of its size."""
HOME_ROW_CHOICES = 3
"""So many of the best set-ups on the home row are listed on two rows as well."""

_STANDARD_SETUP = "321123"


class Root(NamedTuple):
    """A line to prepare. Its last position gets the share, and the others a short search."""

    game: Game
    share: float = 1.0


def whole_book() -> list[Root]:
    """The empty board and the standard set-ups, under all rules. Rarer options get less."""
    roots: list[Root] = []
    for rules in Rules.COMBINATIONS:
        share = 1 / 8 if rules.no_replacement else 1 / (1 + rules.two_rows)
        standard = Game("startpos", rules)
        standard.push(_STANDARD_SETUP)
        if not rules.two_rows:
            standard.push(_STANDARD_SETUP)
        roots += Root(Game("startpos", rules), share), Root(standard, share)
    return roots


class Owed(NamedTuple):
    effort: float
    task: Task


class Pass(NamedTuple):
    effort: float
    cap: int

    @classmethod
    def numbered(cls, number: int, cap: int) -> "Pass":
        return cls(cap * 4.0 ** (number - FULL_PASS), cap)

    @property
    def least(self) -> int:
        return min(8 * GLANCE, self.cap)

    def nodes(self, share: float) -> int:
        """The cap, halved until the share pays for it. It is 0 if the position drops out."""
        least = min(max(self.effort / BREADTH, self.least), self.cap // 2)
        nodes = self.cap
        while nodes > self.effort * share:
            nodes //= 2
        return nodes if nodes >= least else 0


def due(graph: Graph, roots: Sequence[Root], current: Pass) -> list[Owed]:
    """The searches that a pass still needs, one for each position."""
    found: list[Owed] = []
    for game, share in roots:
        *earlier, last = map(key_of, game.positions)
        found += (
            Owed(0, Task(key, current.least, current.least)) for key in earlier if key not in graph
        )
        found += _due_below(graph, last, current._replace(effort=current.effort * share))
    return list({owed.task.key: owed for owed in sorted(found)}.values())


def unlisted(graph: Graph, roots: Sequence[Root]) -> Iterator[Finding]:
    """Moves that no search may have chosen: those of a line, and the home row's on two rows."""
    wanted = [
        (key_of(position), code_of(as_stored(position, move)), before(graph[key_of(after)].value))
        for game, _ in roots
        for (position, after), move in zip(pairwise(game.positions), game.moves, strict=True)
        if key_of(after) in graph
    ]
    for key, position in zip(graph, map(position_of, graph), strict=True):
        if position.rules.two_rows and not any(position.cells[WIDTH:]):
            plain = key_of(position.with_rules(position.rules.name.removesuffix(f"+{TWO_ROWS}")))
            best = choices(graph, plain)[:HOME_ROW_CHOICES] if plain in graph else []
            wanted += [(key, choice.code, estimate(choice.value)) for choice in best]
    for key, code, value in wanted:
        if key in graph and not graph[key].lists(key, code):
            yield Finding(key, {code: value})


def _due_below(graph: Graph, root: Key, current: Pass) -> Iterator[Owed]:
    waiting, seen = [(-1.0, root, 0)], set()
    while waiting:
        share, key, expected = heapq.heappop(waiting)
        if key in seen:
            continue
        seen.add(key)
        share, node = -share, graph.get(key)
        if node is None:
            nodes = current.nodes(share) or current.least
            yield Owed(current.effort * share, Task(key, nodes, nodes // 8, expected))
        elif not is_proven(node.value):
            if task := _task(graph, key, share, current):
                yield Owed(current.effort * share, task)
            for choice, weight in _weighted(graph, key):
                after = child_key(key, choice.code)
                is_needed = in_setup(after) or current.nodes(share * weight)
                if is_needed and not is_proven(choice.value):
                    heapq.heappush(waiting, (-share * weight, after, before(choice.value)))


def _task(graph: Graph, key: Key, share: float, current: Pass) -> Task | None:
    node = graph[key]
    if in_setup(key):
        nodes = current.nodes(share / 4) if position_of(key).rules.two_rows else 0
        return Task(key, nodes) if nodes >= (1 if node.is_stale else 2) * node.nodes else None
    if is_proven(node.score):
        return None
    nodes = current.nodes(share)
    if nodes < 1.5 * node.nodes:
        # Once the best move is handed on, the search must find the best of the rest.
        is_spent = node.best and node.is_handed_on(graph.get(child_key(key, node.best)))
        boost = RECHECK if node.is_stale else PLY_SHARE / 2 if is_spent else 0
        if not boost or current.effort * share * boost < node.nodes:
            return None
        nodes = max(nodes, node.nodes)
    searching = Node(nodes=nodes)
    children = (child_key(key, code) for code in node.moves)
    left_out = frozenset(after for after in children if searching.is_handed_on(graph.get(after)))
    return Task(key, nodes, min(2 * node.nodes, nodes), node.value, left_out, lists_moves=False)


def _weighted(graph: Graph, key: Key) -> Iterator[tuple[Choice, float]]:
    """Each move, with the part of the position's share that it inherits."""
    node, position = graph[key], position_of(key)
    listed = sorted(choices(graph, key), key=lambda choice: choice.promise, reverse=True)
    if position.in_setup and position.turn is Side.SOUTH:
        if not node.glance:
            listed += (Choice(it, 0, 0) for it in node.moves if child_key(key, it) not in graph)
        for rank, choice in enumerate(listed, 1):
            yield choice, 1 / rank if position.rules.two_rows else max(FAVOURITES / rank, 1)
        return
    best = chance(node.value)
    # A position that is as good as decided needs only its main line.
    scale = 1 if position.in_setup else PLY_SHARE * max(4 * best * (1 - best), 0.25)
    tempting = temptations(node, listed)
    for rank, (choice, often) in enumerate(zip(listed, tempting, strict=True), 1):
        cost = max(chance(listed[0].value) - chance(choice.value), 0)
        yield choice, scale * max(exp(-cost / DROP_OUT) / rank**2, TEMPTING_SHARE * often)
