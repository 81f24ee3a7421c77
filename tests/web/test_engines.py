"""Driving engines, also those that die or lack features."""

import sys
from pathlib import Path

import pytest
from processes import is_gone, wait_until

from gyges_engine import Position
from gyges_engine.engine.steps import finish
from gyges_engine.protocol import EngineProcess
from gyges_engine.web import lines, schema, searches
from gyges_engine.web.engines import Request

EXAMPLE = [sys.executable, str(Path(__file__).parents[2] / "tools" / "example_engine.py")]
MOVE = {"start": "standard", "seconds": 0.01}


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


@pytest.mark.parametrize("ending", ["close", "stop"])
def test_a_search_is_stopped_when_the_page_closes_or_says_so(site, tmp_path, monkeypatch, ending):
    # In this dialect, the fake engine takes an hour to mean that it should wait for `stop`.
    monkeypatch.setattr("gyges_engine.web.lines.MAX_SEARCH_SECONDS", 3600)
    heard = tmp_path / "transcript"
    client = site.start("--transcript", heard, "--dialect", "helios").connect()
    client.send("analyse", start="standard", rules="helios")
    wait_until(lambda: "go" in lines_of(heard))
    assert "stop" not in lines_of(heard)
    if ending == "close":
        client.socket.close()
    else:
        client.send("stop")
    wait_until(lambda: "stop" in lines_of(heard))


def test_an_engine_that_dies_is_restarted_with_a_message(site, tmp_path):
    client = site.start("--crash-after", 0, "--once", tmp_path / "once").connect()
    assert Position.parse().parse_move(client.ask("best", **MOVE)["move"])
    (notice,) = client.notices
    assert notice.startswith("The engine was restarted, because the engine exited")


@pytest.mark.parametrize(("fault", "cause"), [("crash", "exited"), ("illegal", "is illegal")])
def test_an_engine_that_always_fails_is_reported(site, fault, cause):
    assert cause in site.start(f"--{fault}-after", 0).connect().refusal("best", **MOVE)


def test_one_engine_serves_tab_after_tab_and_ends_with_the_server(site, tmp_path):
    site.start("--pid-file", tmp_path / "pids")
    for _ in range(2):
        site.connect().ask("best", **MOVE)
    (pid,) = lines_of(tmp_path / "pids")
    site.stop()
    wait_until(lambda: is_gone(int(pid)))


def test_a_helios_engine_is_given_a_set_up(site):
    client = site.start("--dialect", "helios").connect()
    assert client.ask("engine")["rules"] == ["helios"]
    setup = client.ask("best", start="startpos", rules="helios", seconds=1)["move"]
    assert sorted(setup) == list("112233")
    assert "does not play classic" in client.refusal("best", **MOVE)


def test_the_example_engine_plays_though_it_has_no_scores(site):
    client = site.start(engine=EXAMPLE).connect()
    assert client.ask("engine") == {
        "name": "Example",
        "rules": ["classic", "modern", "helios"],
        "levels": False,
    }
    (line,) = client.ask("analyse", start="standard")["lines"]
    assert line["score"] is None
    assert Position.parse().parse_move(line["moves"][0])
    assert "reports no score" in client.refusal("review", moves=["c1-c2"], **MOVE)


def test_our_engine_reports_three_lines_and_scores_for_south(site):
    client = site.start(engine="self").connect()
    assert client.ask("engine")["levels"]
    client.send("analyse", start="standard")
    while len(client.receive()["progress"]["lines"]) < 3:
        pass
    north_wins = client.ask("analyse", start="000000/000000/300000/000000/000000/000000 n")
    score = north_wins["lines"][0]["score"]
    assert score == {"chance": 0, "winner": "north", "plies": 1, "exact": True}


def test_another_engine_proves_in_analysis_and_the_next_move_is_play_again():
    game = {"start": "002130/300300/021100/002000/000200/030100 s", "rules": "helios"}
    sent = []
    with EngineProcess("self", options={"Hash": 4}, log=sent.append) as engine:

        def report(state):
            if "winner" in state["lines"][0]["score"]:
                engine.stop()

        request = Request(report, notify=print)
        best = finish(lines.analyse(engine, schema.GameFields(**game), request))["lines"][0]
        turn = schema.EngineTurn(**game, seconds=0.01)
        played = finish(searches.best_move(engine, turn, request))
    assert (best["score"]["winner"], best["moves"][-1][2:]) == ("south", "-goal")
    assert played["move"] == best["moves"][0]
    modes = [line.split()[-1] for line in sent if "setoption name UCI_AnalyseMode" in line]
    assert modes == ["true", "false"]
