"""Stored games."""

import errno
import json
import shutil
from pathlib import Path

DATA = Path(__file__).parent / "data"
KEY = "0123456789abcdef"
GAME = {"start": "startpos", "moves": ["321123"], "engineSide": "north", "level": 3, "seconds": 1}


def test_a_game_of_version_1_is_read_and_written(client, site):
    shutil.copytree(DATA, site.games)
    sample = json.loads((DATA / f"{KEY}.json").read_text(encoding="utf-8"))
    game = client.ask("load", key=KEY)
    assert game["moves"] == sample["moves"]
    client.ask("save", **game)
    written = json.loads((site.games / f"{KEY}.json").read_text(encoding="utf-8"))
    assert written == {**sample, "updated": written["updated"]}


def test_games_are_listed_newest_first_until_deleted(client, site):
    shutil.copytree(DATA, site.games)
    client.ask("save", key="f" * 16, resigned="south", **GAME)
    listed = [(game["key"], game["result"]) for game in client.ask("saved")]
    assert listed == [("f" * 16, "0-1"), (KEY, "*")]
    client.ask("delete", key=KEY)
    assert client.refusal("load", key=KEY) == "there is no such game"


def test_an_illegal_move_leaves_the_stored_game_alone(client):
    client.ask("save", key=KEY, **GAME)
    assert "illegal" in client.refusal("save", key=KEY, **{**GAME, "moves": ["a1-a2"]})
    assert client.ask("load", key=KEY)["moves"] == GAME["moves"]


def test_files_that_cannot_be_read_are_named_and_passed_over(client, site):
    site.games.mkdir()
    for text, cause in [("{", "not JSON"), ('{"version": 2}', "version 2")]:
        (site.games / f"{KEY}.json").write_text(text, encoding="utf-8")
        assert cause in client.refusal("load", key=KEY)
        assert client.ask("saved") == []


def test_a_folder_that_cannot_be_written_is_reported(client, site):
    site.games.touch()
    assert "could not be stored" in client.refusal("save", key=KEY, **GAME)


def test_a_full_store_takes_no_new_game_but_keeps_the_old_ones_going(client, monkeypatch):
    monkeypatch.setattr("gyges_engine.web.store.MAX_STORED_GAMES", 1)
    client.ask("save", key=KEY, **GAME)
    assert "delete one first" in client.refusal("save", key="f" * 16, **GAME)
    client.ask("save", key=KEY, **GAME)


def test_a_full_disk_is_named_and_leaves_the_stored_game(client, site, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client.ask("save", key=KEY, **GAME)
    monkeypatch.setattr("os.fsync", fail)
    assert f"{KEY}.json: No space left" in client.refusal("save", key=KEY, **{**GAME, "moves": []})
    assert client.ask("load", key=KEY)["moves"] == GAME["moves"]
    assert [path.name for path in site.games.iterdir()] == [f"{KEY}.json"]
