"""However bad the policy and however short the shortlist, results stay true and are found."""

from pathlib import Path

import boards
import numpy as np
import pytest
from engine.oracle import STANDARD, Checker, check_lines, label, undecided, wins_in

from gyges_engine import Engine, Game, Limit, Score
from gyges_engine.kernel import api
from gyges_engine.network import Weights, shipped_weights

OTHER_NETWORK = Path(__file__).parents[1] / "data" / "network-v2.net"


def engine_with(weights, folder):
    (folder / "some.net").write_bytes(weights.to_bytes())
    return Engine(hash_mb=1, eval_file=folder / "some.net")


@pytest.fixture
def misled(tmp_path):
    """Its policy is the shipped one upside down, and its shortlist begins with one child."""
    value, policy = shipped_weights().value, shipped_weights().policy
    output, bias = ((-np.frombuffer(raw, np.int16)).tobytes() for raw in policy.arrays[1:3])
    weights = Weights(value, policy._replace(output=output, bias=bias))
    engine = engine_with(weights, tmp_path)
    engine.tune(shortlist=1, favourites=1, policy_margin=20)
    return engine


def test_a_misled_search_claims_nothing_false(misled):
    checker, claims = Checker(), []
    for position in wins_in(3, 5, 7)[::3]:
        best = Engine(hash_mb=1).analyse(position, Limit(nodes=20_000)).best_move
        for game in Game(position), Game(position.play(best)):
            misled.new_game()
            analysis = misled.analyse(game, Limit(nodes=30_000))
            check_lines(game.position, analysis)
            if 0 < abs(analysis.score.win or 0) <= checker.LONGEST:
                assert checker.confirms(game, analysis), (label(game.position), analysis)
                claims.append(analysis.score.win)
    assert min(claims) < 0 < max(claims)


def test_the_shortlist_grows_until_a_misled_search_finds_the_win(misled):
    misled.tune(shortlist=1, shortlist_growth=2000, policy_margin_growth=400)
    for position in wins_in(5)[::6]:
        misled.new_game()
        assert misled.analyse(position, Limit(nodes=3_000_000)).score == Score(win=5), label(
            position
        )


def test_the_policy_spares_most_evaluations(tmp_path):
    without = engine_with(Weights(shipped_weights().value), tmp_path)
    nodes = [each.analyse(STANDARD, Limit(depth=8)).nodes for each in (Engine(hash_mb=1), without)]
    assert 2 * nodes[0] < nodes[1]


def test_the_caches_change_no_result(monkeypatch):
    """Nor after a change of the rules or the network."""

    def results(slots):
        monkeypatch.setattr(api.search.Memory.__init__, "__defaults__", (slots,))
        engine, found = Engine(hash_mb=1), []

        def search(position):
            analysis = engine.analyse(position, Limit(nodes=30_000))
            found.append((analysis.nodes, analysis.lines))

        for position in STANDARD, *undecided(6, boards.from_games), *wins_in(7)[:3]:
            for rules in "classic", "modern", "classic+no-replacement":
                search(position.with_rules(rules))
        for network in OTHER_NETWORK, None:
            engine.set_eval_file(network)
            search(STANDARD)
        return found

    api.load("search")
    assert results(1) == results(4096) == results(0)
