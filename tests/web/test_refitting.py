"""A study under other rules, and the result that belongs to it."""

import pytest
from sample_game import CARELESS, OPENING, WIN

from gyges_engine.errors import GygesError
from gyges_engine.web.refitting import Refitted, refit
from gyges_engine.web.studies import Study

MODERN_ONLY = "c1-d2"
START = "123123/000000/000000/000000/000000/321123 s"


def study(*nodes, root=None, **fields):
    """Each node is its parent's id, its move, and any other members."""
    listed = [
        {"id": number, "parent": parent, "move": move, **dict(*more)}
        for number, (parent, move, *more) in enumerate(nodes, start=1)
    ]
    nodes = [{"id": 0, **(root or {})}, *listed]
    return Refitted.model_validate({"start": START, "nodes": nodes, **fields})


def test_a_route_that_no_longer_fits_gives_way_to_its_move():
    routes = [(0, "c1-d2", {"written": "c1-d1-d2"}), (0, "c1-c2", {"written": "c1-d1-c2"})]
    _, kept, rerouted = refit(study(*routes, start="standard"))["nodes"]
    assert kept["written"] == "c1-d1-d2"
    assert (rerouted["move"], rerouted.get("written")) == ("c1-c2", None)


def test_only_a_variation_is_set_aside_and_only_on_request():
    lines = [(0, "a1-a2"), (0, MODERN_ONLY), (2, "c6-c5", {"comment": "So"}), (2, "d6-d5")]
    root, move = refit(study(*lines, root={"comment": "Mine."}, setAside=True))["nodes"]
    assert move["move"] == "a1-a2"
    assert root["comment"] == (
        f"Mine. Not legal under classic: {MODERN_ONLY} c6-c5 (So) or, after {MODERN_ONLY}, d6-d5"
    )
    for refused in (study(*lines), study((0, MODERN_ONLY), setAside=True)):
        with pytest.raises(GygesError, match=f"{MODERN_ONLY} is illegal"):
            refit(refused)
    with pytest.raises(GygesError, match="does not follow its parent"):
        refit(study((7, "a1-b3"), setAside=True))


@pytest.mark.parametrize(("moves", "result"), [(OPENING, "1-0"), ([*OPENING, CARELESS, WIN], "*")])
def test_the_roots_result_holds_unless_a_goal_contradicts_it(moves, result):
    fields = study(*enumerate(moves), root={"ending": {"result": "1-0"}}, start="startpos")
    assert Study.read(fields).record().result == result
