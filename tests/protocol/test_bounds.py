"""A score that is only a bound says so, and is never recorded as exact."""

import shlex

import pytest
from engine.oracle import cut_short_move
from fake_engine import command

from gyges_engine import Engine, Limit, Position, Score
from gyges_engine.protocol import EngineProcess


@pytest.mark.parametrize(("quirk", "bound"), [("fail-high", "lower"), ("fail-low", "upper")])
def test_the_client_takes_no_score_and_no_chances_from_a_bound(quirk, bound):
    infos = []
    with EngineProcess(command("--quirk", quirk)) as engine:
        result = engine.play(Position.parse(), Limit(depth=2), on_info=infos.append)
    assert (result.score, result.depth, result.nodes) == (Score(cp=12), 1, 300)
    assert [(info.bound, info.wdl) for info in infos] == [(None, None), (bound, None)]


def test_a_match_records_no_bound(gyges, tmp_path):
    engines = (shlex.join(command("--quirk", quirk)) for quirk in ("fail-high", "fail-low"))
    run = gyges("match", *engines, "--depth", 2, "--games", 2, "--max-plies", 2, "--out", tmp_path)
    record = (tmp_path / "games.pgn").read_text(encoding="utf-8")
    assert run.status == 0
    assert "+0.12/1" in record
    assert "M9" not in record
    assert "-9.00" not in record


def test_our_engine_s_bound_reaches_our_client():
    position, infos = Position.parse().play(cut_short_move(500)), []
    with EngineProcess("self") as engine:
        result = engine.play(position, Limit(nodes=500), on_info=infos.append)
    finished, cut_short = infos
    assert (finished.bound, cut_short.bound) == (None, "lower")
    assert result.score == finished.score != cut_short.score


@pytest.mark.parametrize("multipv", [1, 3])
def test_a_score_is_that_of_a_finished_depth_or_else_a_bound(game_positions, multipv):
    engine, bounds = Engine(hash_mb=1), set()
    for text in game_positions[::25]:
        depths = []
        analysis = engine.analyse(
            Position.parse(text), Limit(nodes=3000), multipv=multipv, on_depth=depths.append
        )
        assert not any(line.bound for depth in depths for line in depth.lines)
        for line in analysis.lines:
            is_exact = line.score.win is not None or line in depths[-1].lines
            assert line.bound == (None if is_exact else "lower")
        bounds.add(analysis.bound)
    assert bounds == ({None, "lower"} if multipv == 1 else {None})
