"""The page's questions about stored games, which the terminal shares."""

import pytest
from sample_game import OPENING

from gyges_engine.records import parse_records, read_records

KEY = "0123456789abcdef"
ANNOTATED = "2024-03-04-050607-123456-4321"
GAME = {"start": "startpos", "moves": ["321123"], "engineSide": "north", "level": 3, "seconds": 1}


def save(ask, revision="a", *replaces, key=KEY, **changes):
    fields = {"key": key, "revision": revision, "replaces": replaces or [""]}
    return ask("save game", **fields, **{**GAME, **changes})


@pytest.fixture
def play(gyges, site, monkeypatch):
    monkeypatch.setenv("GYGES_GAMES_DIR", str(site.games))
    return lambda typed, *flags: gyges("play", *flags, stdin=typed.replace(",", "\n").encode()).out


def test_a_game_passes_between_the_browser_and_the_terminal(client, play):
    moves = [*OPENING[:2], "c1-d1-e1-d2", "c6-c5"]
    save(client.ask, moves=moves, rules="modern", seconds=0.01)
    out = play("games,a1-a4", "--resume")
    assert out.startswith("You are South, against skill 3, under modern rules.")
    assert "South, skill 3   modern   ply 4    Unfinished." in out
    assert save(client.ask, "b", "a") == "changed"
    game = client.ask("load", key=KEY)
    assert (game["moves"][:5], len(game["moves"])) == ([*moves, "a1-a4"], 6)
    ending = {"result": "0-1", "termination": "resignation"}
    assert save(client.ask, "b", game["revision"], moves=moves, rules="modern", ending=ending)
    assert "North wins (resignation)." in play("", "--resume")
    assert [entry["result"] for entry in client.ask("saved")["entries"]] == ["0-1"]


@pytest.mark.parametrize("key", [ANNOTATED, KEY.upper()[::-1]], ids=["in place", "in a copy"])
def test_the_page_keeps_the_names_and_annotations_of_a_terminal_game(client, site, key):
    site.copy_samples("*.pgn")
    (before,) = read_records(site.games / f"{ANNOTATED}.pgn")
    game = client.ask("load", key=ANNOTATED)
    assert (game["engineSide"], game["level"], game["takeBack"]) == (None, 7, False)
    game |= {"moves": OPENING, "key": key, "copyOf": ANNOTATED}
    client.ask("save game", **{**game, "revision": "a", "replaces": ["", game["revision"]]})
    expected = before.tree()
    [*expected.mainline()][-1].add(OPENING[-1])
    (shared,) = parse_records(client.ask("export", **client.ask("game as study", **game)))
    for record in (site.played()[key], shared):
        assert (record.tree(), record.tags["White"]) == (expected, "Zoë")


def test_a_chosen_route_reaches_the_games_study_and_is_no_comment_there(client):
    study = client.ask(
        "game as study", **GAME | {"start": "standard", "moves": ["c1-b1-c2"]}, key=KEY
    )
    assert study["nodes"][1] == {"id": 1, "parent": 0, "move": "c1-c2", "written": "c1-b1-c2"}


def test_games_are_listed_newest_first_a_page_at_a_time_until_deleted(client, site, monkeypatch):
    monkeypatch.setattr("gyges_engine.web.library.LISTED_GAMES", 2)
    site.keep([])
    for digit in "12":
        save(client.ask, key=digit * 16)
    (site.games / "damaged.pgn").write_bytes(b"")
    first, both = (client.ask("saved", pages=count) for count in (1, 2))
    assert (len(first["entries"]), first["more"], both["more"]) == (2, True, False)
    assert both["entries"][-1]["key"] == KEY
    assert "damaged.pgn cannot be read" in both["faults"][0]
    client.ask("delete", key=KEY)
    assert client.ask("load", key=KEY) is None


def test_an_illegal_move_leaves_the_stored_game_alone(client):
    save(client.ask)
    assert "illegal" in save(client.refusal, moves=["a1-a2"])
    assert client.ask("load", key=KEY)["moves"] == GAME["moves"]


def test_a_folder_that_cannot_be_written_is_reported(client, site):
    site.games.touch()
    assert "could not be stored" in save(client.refusal)


def test_a_record_that_was_loaded_twice_counts_once_in_the_explorer(client, play, tmp_path):
    (tmp_path / "game.pgn").write_text('[White "A"]\n\n1. 321123 112233 0-1', encoding="utf-8")
    for _ in range(2):
        play("", "--load", tmp_path / "game.pgn")
        play("321123", "--side", "both")
    assert client.ask("explore", start="startpos")["played"][0]["games"] == 3
