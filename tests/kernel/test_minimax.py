"""With its selectivity set to nothing, the search gives the minimax score."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import boards
import pytest
from engine.oracle import children, game_through, label, shuttles, undecided

from gyges_engine import Game
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import TABLE, new_parameters
from gyges_engine.kernel.api.scores import DRAW, INFINITY, WIN
from gyges_engine.kernel.search.table import CONTEXTS
from gyges_engine.network import Weights

UNSELECTIVE = [name for name in TABLE if name.endswith(("_reduction", "_extension"))]
UNSELECTIVE += ["parent_share", "beta_share"]


@pytest.fixture(scope="module")
def weights():
    """It has no policy, so there is no shortlist."""
    return Weights.load(Path(__file__).parents[1] / "data" / "network-df8f96c.net")


def seen_twice(game):
    return {position for position, count in Counter(game.positions).items() if count > 1}


def search(weights, game, depth, contempt, threads=1):
    """The scores that the threads find."""
    parameters = new_parameters(**dict.fromkeys(UNSELECTIVE, 0))
    memory = api.search.Memory(1, parameters, *weights.for_kernel)
    cells, north, rules = query(game.position)
    memory.begin(rules, north, frozenset(query(each)[:2] for each in seen_twice(game)), contempt)
    # No entry can hold this context, so no deeper score is taken from the table.
    memory.shared.table.context = CONTEXTS
    memory.use_threads(threads)

    def score(searcher):
        searcher.begin()
        return searcher.search(cells, north, depth, -INFINITY, INFINITY).score

    with ThreadPoolExecutor(threads) as pool:
        return set(pool.map(score, [api.search.Searcher(memory) for _ in range(threads)]))


def minimax(weights, game, depth, contempt):
    """Careless moves lose at once."""
    drawn = seen_twice(game)

    def value(path):
        position, ply = path[-1], len(path) - 1
        draw = DRAW + (contempt if ply % 2 else -contempt)
        if ply and (position in drawn or position in path[:-1]):
            return draw
        if ply == depth:
            return api.search.evaluate(weights.network, *query(position))[0]
        if not api.rules.has_move(*query(position)):
            return draw
        scores = [-value([*path, after]) for after in children(position, position.safe_moves())]
        if drawn and drawn & children(position, position.legal_moves()).keys():
            scores.append(draw)
        return max(scores, default=ply + 2 - WIN)

    return value([game.position])


def with_a_repetition(position):
    """The game in which one move and its undoing have been played, and played again; if any."""
    for after in shuttles(position, position.safe_moves()[::5]):
        return [game_through(after, position, after, position)]
    return []


@pytest.mark.parametrize(
    ("kind", "count", "depth"),
    [
        (boards.from_games, 6, 1),
        (boards.from_games, 2, 2),
        (boards.walled, 2, 2),
        (boards.facing_a_wall, 2, 2),
        (boards.sparse, 4, 3),
        (boards.tiny, 2, 5),
    ],
)
def test_an_unselective_search_is_minimax(weights, kind, count, depth):
    for position, contempt in zip(undecided(count, kind, seed=depth), cycle([0, -900, 900])):
        for game in Game(position), *(with_a_repetition(position) if depth > 2 else ()):
            asked = weights, game, depth, contempt
            assert search(*asked) == {minimax(*asked)}, label(position)


def test_threads_that_defer_each_other_s_moves_skip_none(weights):
    for position in undecided(4, boards.from_games):
        asked = weights, Game(position), 4, 0
        assert search(*asked, threads=4) == search(*asked), label(position)
