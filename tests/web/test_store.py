"""Stored games, and the puzzles that are solved."""

import errno
import json
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"
KEY = "0123456789abcdef"
GAME = {"start": "startpos", "moves": ["321123"], "engineSide": "north", "level": 3, "seconds": 1}


def save(ask, revision="a", *replaces, key=KEY, **changes):
    fields = {"key": key, "revision": revision, "replaces": replaces or [""]}
    return ask("save game", **fields, **{**GAME, **changes})


def test_a_game_of_version_1_is_read_and_written(client, site):
    shutil.copytree(DATA, site.games)
    sample = json.loads((DATA / f"{KEY}.json").read_text(encoding="utf-8"))
    game = client.ask("load", key=KEY)
    assert game["moves"] == sample["moves"]
    client.ask("save game", **{**game, "revision": "a", "replaces": [game["revision"]]})
    written = json.loads((site.games / f"{KEY}.json").read_text(encoding="utf-8"))
    assert written == {**sample, "updated": written["updated"], "revision": "a"}


def test_games_are_listed_newest_first_until_deleted(client, site):
    site.keep([])
    save(client.ask, key="f" * 16, resigned="south")
    listed = [(game["key"], game["result"]) for game in client.ask("saved")["entries"]]
    assert listed == [("f" * 16, "0-1"), (KEY, "*")]
    client.ask("delete", key=KEY)
    assert client.ask("load", key=KEY) is None


def test_an_illegal_move_leaves_the_stored_game_alone(client):
    save(client.ask)
    assert "illegal" in save(client.refusal, moves=["a1-a2"])
    assert client.ask("load", key=KEY)["moves"] == GAME["moves"]


def test_files_that_cannot_be_read_are_named_and_passed_over(client, site):
    site.games.mkdir()
    for text, cause in [("{", "not JSON"), ('{"version": 2}', "version 2")]:
        (site.games / f"{KEY}.json").write_text(text, encoding="utf-8")
        assert cause in client.refusal("load", key=KEY)
        assert client.ask("saved")["entries"] == []
        assert save(client.ask) == "changed"


def test_a_folder_that_cannot_be_written_is_reported(client, site):
    site.games.touch()
    assert "could not be stored" in save(client.refusal)


def test_a_full_store_takes_no_new_game_but_keeps_the_old_ones_going(client, monkeypatch):
    monkeypatch.setattr("gyges_engine.web.store.folder.MAX_STORED_GAMES", 1)
    save(client.ask)
    assert "delete one first" in save(client.refusal, key="f" * 16)
    save(client.ask)


def test_a_full_disk_is_named_and_leaves_the_stored_game(client, site, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save(client.ask)
    monkeypatch.setattr("os.fsync", fail)
    assert f"{KEY}.json: No space left" in save(client.refusal, moves=[])
    assert client.ask("load", key=KEY)["moves"] == GAME["moves"]
    assert [path.name for path in site.games.iterdir() if path.name != ".lock"] == [f"{KEY}.json"]


def test_only_a_page_that_has_seen_a_game_may_replace_it(client):
    assert [save(client.ask), save(client.ask)] == ["saved", "saved"]
    assert save(client.ask, "b", "a", resigned="south") == "saved"
    assert [save(client.ask, "c", "a"), save(client.ask, "c")] == ["changed", "changed"]
    assert client.ask("load", key=KEY)["resigned"] == "south"
    client.ask("delete", key=KEY)
    assert save(client.ask, "c", "b") == "deleted"
    assert client.ask("load", key=KEY) is None


def test_a_long_list_comes_a_page_at_a_time(client, monkeypatch):
    monkeypatch.setattr("gyges_engine.web.store.library.LISTED_GAMES", 2)
    for digit in "123":
        save(client.ask, key=digit * 16)
    pages = [client.ask("saved", pages=count) for count in (1, 2)]
    assert [(len(page["entries"]), page["more"]) for page in pages] == [(2, True), (3, False)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_that_an_editor_has_saved_again_is_read(client, site, encoding):
    text = (DATA / f"{KEY}.json").read_text(encoding="utf-8")
    site.games.mkdir()
    (site.games / f"{KEY}.json").write_text(text, encoding=encoding, newline="\r\n")
    assert client.ask("load", key=KEY)["moves"] == json.loads(text)["moves"]


def test_solved_puzzles_of_version_1_are_read_and_added_to(client, site):
    shutil.copytree(DATA, site.games)
    sample = json.loads((DATA / "puzzles.json").read_text(encoding="utf-8"))
    assert client.ask("solved") == sample["puzzles"]
    client.ask("solved", puzzles=["modern x"])
    written = json.loads((site.games / "puzzles.json").read_text(encoding="utf-8"))
    assert written == {**sample, "puzzles": [*sample["puzzles"], "modern x"]}


def test_a_damaged_list_of_solved_puzzles_is_named_and_left_alone(client, site):
    site.games.mkdir()
    (site.games / "puzzles.json").write_text("{", encoding="utf-8")
    assert "puzzles.json cannot be read" in client.refusal("solved", puzzles=["modern x"])
    assert (site.games / "puzzles.json").read_text(encoding="utf-8") == "{"
