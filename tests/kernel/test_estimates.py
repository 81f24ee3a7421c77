"""A leaf's score is drawn towards its parent's evaluation, and a cut-off's towards beta."""

from pathlib import Path

import boards
import pytest
from engine.oracle import undecided

from gyges_engine import Engine, Limit
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import new_parameters
from gyges_engine.kernel.api.scores import INFINITY, PROVEN
from gyges_engine.network import Weights

NETWORK = Path(__file__).parents[1] / "data" / "network-df8f96c.net"


def score_of(engine, position, move, depth, **parameters):
    engine.new_game()
    engine.tune(threat_extension=0, **parameters)
    return engine.analyse(position, Limit(depth=depth), root_moves=[move]).score.cp


@pytest.mark.parametrize(("share", "longest"), [(50, 500), (25, 500), (50, 10)])
def test_a_reply_is_drawn_towards_the_move_before_it(share, longest):
    engine, pulls = Engine(hash_mb=1, eval_file=NETWORK), []
    for position in undecided(20, boards.from_games):
        move = engine.analyse(position, Limit(depth=1)).best_move
        parent = score_of(engine, position, move, 1)
        leaf = score_of(engine, position, move, 2, parent_share=0)
        # A proof is not drawn anywhere, and nor is a repetition's 0, which may be the best reply.
        if leaf and parent * leaf > 0:
            drawn = score_of(engine, position, move, 2, parent_share=share, longest_pull=longest)
            pulls.append(max(-longest, min((parent - leaf) * share / 100, longest)))
            assert drawn == pytest.approx(leaf + pulls[-1], abs=1)
    assert min(pulls) < -5 < 5 < max(pulls)


def test_the_children_of_the_root_keep_their_evaluations():
    engine = Engine(hash_mb=1, eval_file=NETWORK)
    for position in undecided(5, boards.from_games):
        move = position.safe_moves()[0]
        score = score_of(engine, position, move, 1, parent_share=90)
        assert score == -engine.evaluate(position.play(move)).cp


def kernel_score(weights, parameters, position, moves, depth, window):
    memory = api.search.Memory(1, parameters, *weights.for_kernel)
    cells, north, rules = query(position)
    memory.begin(rules, north, frozenset())
    searcher, codes = api.search.Searcher(memory), [move.code for move in moves]
    searcher.begin()
    return searcher.search(cells, north, depth, *window, moves=codes).score


def refuted_score(weights, position, alpha, share, longest=4000):
    """Of one move, by the first reply that holds it below alpha."""
    parameters = new_parameters(beta_share=share, blend_fade=0, longest_blend=longest)
    moves = position.safe_moves()[:1]
    return kernel_score(weights, parameters, position, moves, 2, (alpha, alpha + 1))


def test_a_cut_off_claims_part_of_its_lead_but_the_whole_of_a_proof():
    weights, alpha, blended = Weights.load(NETWORK), 2000, 0
    for position in undecided(20, boards.from_games):
        whole, part = (refuted_score(weights, position, alpha, share) for share in (0, 25))
        if abs(whole) >= PROVEN:
            assert part == whole
        else:
            assert part == whole + (alpha - whole) // 4
            assert refuted_score(weights, position, alpha, 25, longest=30) == min(part, whole + 30)
            blended += part > whole
    assert blended > 10


def test_a_margin_on_the_principal_variation_keeps_a_first_move_that_is_nearly_as_good():
    weights, kept = Weights.load(NETWORK), []

    def score(position, moves, margin):
        parameters = new_parameters(pv_margin=margin)
        return kernel_score(weights, parameters, position, moves, 1, (-INFINITY, INFINITY))

    for position in undecided(30, boards.from_games):
        moves = position.safe_moves()
        first, best = score(position, moves[:1], 0), score(position, moves, 0)
        if abs(first) < 3000 and abs(best) < 3000:
            kept.append(first < best <= first + 200)
            assert score(position, moves, 200) == (first if best <= first + 200 else best)
    assert any(kept) and not all(kept)
