"""Which searches prove, and what later ones make of their proofs."""

import pytest
from protocol.server.wire import WIN_IN_11, best_move, reports


@pytest.mark.parametrize(
    "commands",
    [["go infinite"], ["setoption name UCI_AnalyseMode value true", "go movetime 600000"]],
    ids=["infinite", "UCI_AnalyseMode"],
)
def test_a_win_from_analysis_is_played_out_on_the_clock(uci, commands):
    position = f"position fen {WIN_IN_11} moves"
    uci.send("setoption name Rules value helios", position, *commands)
    while " score mate " not in (line := uci.until("info depth")[-1]):
        pass
    left = int(reports([line])[0]["mate"])
    uci.search("stop")
    uci.tell("setoption name UCI_AnalyseMode value false")
    while left:
        lines = uci.search(position, "go wtime 1 btime 1")
        report = reports(lines)[-1]
        assert 0 < int(report["mate"]) <= left
        left, position = int(report["mate"]) - 1, " ".join([position, *report["pv"][:2]])
    assert best_move(lines).endswith("goal")
