"""Whatever is in the hash table, the best move and every line are legal."""

import sys

import boards
import pytest
from engine import vandal
from engine.oracle import WINS, check_lines, replay, undecided
from protocol.server.wire import Wire, best_move, reports

from gyges_engine import Engine, Limit


@pytest.mark.parametrize("damage", [vandal.plant_moves, vandal.tear, vandal.scribble])
def test_lines_stay_legal_and_wins_true(engine, monkeypatch, damage):
    vandal.before_each_iteration(damage, monkeypatch.setattr)
    for position, plies in WINS[::12] + [(p, None) for p in undecided(4, boards.from_games)]:
        seen = []
        for multipv in (1, 2):
            limit = Limit(depth=7, nodes=30_000)
            seen.append(engine.analyse(position, limit, multipv=multipv, on_depth=seen.append))
        for analysis in seen:
            check_lines(position, analysis)
            assert analysis.best_move in position.safe_moves()
            if plies and analysis.score.win is not None:
                assert analysis.score.win >= plies


@pytest.mark.parametrize("tear", [vandal.tear_lists, vandal.tear_best_children])
def test_a_torn_cache_changes_nothing(monkeypatch, tear):
    def results():
        positions = undecided(6, boards.from_games)
        found = [Engine(hash_mb=1).analyse(each, Limit(nodes=100_000)) for each in positions]
        return [(analysis.nodes, analysis.lines) for analysis in found]

    expected = results()
    vandal.before_each_iteration(tear, monkeypatch.setattr)
    assert results() == expected


def test_the_real_process_with_wrong_moves_planted():
    with Wire([sys.executable, vandal.__file__]) as wire:
        wire.tell("uci", "setoption name Hash value 1")
        for position in [position for position, _ in WINS[::12]] + undecided(4, boards.from_games):
            wire.tell(f"setoption name Rules value {position.rules}")
            for _ in range(2):
                lines = wire.search(f"position fen {position}", "go depth 7 nodes 30000")
                assert position.parse_move(best_move(lines)) in position.safe_moves()
                replay(
                    position, lines[-1].split()[1::2]
                )  # The best move, and the one to ponder on.
                assert reports(lines)
                for report in reports(lines):
                    replay(position, report["pv"])
