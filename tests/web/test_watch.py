"""The server's side of Watch, on real matches."""

import shutil
from pathlib import Path

import pytest
from matches import fake, logged
from processes import PATIENCE, python, wait_until

RELEASED = Path(__file__).parents[1] / "data" / "match-v1"
SHORT = ["random", "random", "--max-plies", 2, "--seed", 1]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def watcher(site, out):
    return site.start(watch=out).connect()


def test_a_server_without_a_match_says_so(client):
    assert client.ask("watching") is False
    assert "--watch DIR" in client.refusal("match")


def test_a_released_folder_is_shown_and_left_as_it_is(watcher, out):
    assert (watcher.ask("watching"), watcher.ask("match")) == (True, None)
    shutil.copytree(RELEASED, out)
    match = watcher.ask("match", game=1)
    assert (match["played"], match["planned"], match["live"]) == (4, 4, [])
    assert [game["number"] for game in match["finished"]] == [4, 3, 2, 1]
    assert match["engines"][0]["rating"].endswith("+∞]")
    game = match["game"]
    assert game["line"]["moves"] == ["b1-d3", "c6xa6-e2", "c1-goal"]
    scores = [report["score"] for report in game["reports"]]
    assert [score.get("cp") or score["winner"] for score in scores] == [-73, -12, "south"]
    assert watcher.ask("match", game=5)["game"] is None
    assert "page must be" in watcher.refusal("match", page=-1)
    files = [{path.name: path.read_bytes() for path in each.iterdir()} for each in (out, RELEASED)]
    assert files[0] == files[1]


def test_a_match_that_grows_or_is_replaced(watcher, gyges, out):
    gyges("match", *SHORT, "--games", 2, "--out", out)
    assert watcher.ask("match")["played"] == 2
    gyges("match", "random", *SHORT, "--games", 8, "--out", out)
    first, second = (watcher.ask("match", page=page) for page in (0, 1))
    assert (len(first["engines"]), first["hasOlder"], second["hasOlder"]) == (3, True, False)
    assert sorted(game["number"] for game in first["finished"] + second["finished"]) == [
        game.number for game in logged(out)
    ]

    log = out / "games.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines[:4]) + lines[4][:30])
    assert watcher.ask("match")["played"] == 3
    log.write_bytes(b"".join(lines[:5]))
    assert watcher.ask("match")["played"] == 4
    log.write_bytes(b"".join(lines[:5]) + b"damage\n")
    assert "the log is damaged" in watcher.refusal("match")


def test_a_game_under_way_is_shown_until_its_runner_is_killed(watcher, out, tmp_path):
    stalled = tmp_path / "stalled"
    engines = [fake("--play", "first", "--stall-after", 1, "--once", stalled), fake("--name", "B")]
    flags = ["--nodes", 1, "--timeout", PATIENCE, "--seed", 1, "--out", out]
    with python("-m", "gyges_engine", "match", *engines, *flags):
        wait_until(stalled.exists)
        (out / "games.live" / "1.jsonl").write_bytes(b'{"version": 1}\n["torn')
        (game,) = watcher.ask("match")["live"]
        assert (game["number"], game["names"]) == (1, {"south": "Fake", "north": "B"})
        assert [report["score"]["cp"] for report in game["reports"]] == [12, -12]
        last = watcher.ask("game", **game["line"])["frames"][-1]
        assert game["frame"] == {key: last[key] for key in game["frame"]}
    wait_until(lambda: not watcher.ask("match")["live"])
