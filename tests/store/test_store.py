"""The store of games, and the files that earlier releases wrote into it."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from gyges_engine import FileError, GygesError, Position, Side
from gyges_engine.game.move import read_move
from gyges_engine.records import read_records
from gyges_engine.store import Index, PlayedGame, Store

DATA = Path(__file__).parent / "data"
KEY = "0123456789abcdef"
ANNOTATED = "2024-03-04-050607-123456-4321"

# The moves as written, the engine's side, skill, seconds, rules and result of each sample.
SAMPLES = {
    KEY: ("321123 231213 c1xe1-a5 f6xe6-d4", Side.NORTH, 5, 1, "classic", "*"),
    "89abcdef01234567": ("c1-d1-e1-d2 c6-c5", Side.SOUTH, 12, 3, "modern", "1-0"),
    "2024-01-02-030405-678901-1234": ("321123 231213 c1xe1-a5", Side.SOUTH, 2, 1, "classic", "*"),
    ANNOTATED: ("321123 231213 c1xe1-a5 f6xe6-d4 a1xe1-b3", None, 7, 1, "modern", "*"),
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA, tmp_path / "games")


@pytest.fixture
def games(folder):
    return Store.on_disk(folder).games


def new_game(*moves):
    game = PlayedGame.new(Position.parse("standard"), "test")
    game.set_moves(list(map(read_move, moves)))
    return game


@pytest.mark.parametrize("key", SAMPLES)
def test_a_released_game_opens_whole_and_is_saved_as_pgn(games, folder, key):
    moves, *terms = SAMPLES[key]
    stored = games.load(key)
    game, record = stored.content, stored.content.record
    assert game.written_moves() == list(map(read_move, moves.split()))
    assert [game.engine_side, game.skill, game.seconds, record.rules.name, record.result] == terms
    assert games.save(key, game, "new", [stored.revision]) == "saved"
    assert games.load(key).content.record.pgn() == record.pgn()
    assert [path.name for path in folder.glob(f"{key}.*")] == [f"{key}.pgn"]
    assert next(read_records(folder / f"{key}.pgn")).tree() == record.tree()
    assert games.states().keys() == SAMPLES.keys()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", [f"{KEY}.json", f"{ANNOTATED}.pgn"])
def test_a_game_that_an_editor_has_saved_again_is_read(games, folder, name, encoding):
    path = folder / name
    before = games.load(path.stem).content.record
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert games.load(path.stem).content.record == before


def test_only_a_writer_that_has_seen_a_game_may_replace_it(games):
    first, second = new_game("c1-c2"), new_game("c1-c2", "c6-c5")
    assert [games.save("new", first, "a", [""]) for _ in range(2)] == ["saved", "saved"]
    assert games.save("new", second, "b", ["a"]) == "saved"
    assert [games.save("new", first, "c", [seen]) for seen in ("a", "")] == ["changed"] * 2
    assert games.load("new").content.record.moves == second.record.moves
    games.delete("new")
    assert (games.save("new", first, "c", ["b"]), games.load("new")) == ("deleted", None)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (f"{KEY}.json", "{", "not JSON"),
        (f"{KEY}.json", '{"version": 2}', "version 2"),
        (f"{KEY}.json", '{"version": 1}', "'start' is missing"),
        (f"{KEY}.pgn", "", "no game"),
        (f"{KEY}.pgn", '[Round "1"]\n\n1. 321123 321123 2. a1-a6 *', "line 3"),
        (f"{KEY}.pgn", '[Round "1"]\n\n1. 321123 *\n\n' * 2, "several games"),
    ],
)
def test_a_damaged_file_is_named_and_never_written_over(games, folder, name, text, cause):
    (folder / name).write_text(text, encoding="utf-8")
    errors = []
    listed = dict(Index(games, lambda stored: stored.revision).newest(errors.append))
    assert listed.keys() == SAMPLES.keys() - {KEY}
    (error,) = map(str, errors)
    assert name in error and cause in error
    assert games.save(KEY, new_game(), "a", [""]) == "changed"
    assert (folder / name).read_text(encoding="utf-8") == text


@pytest.mark.parametrize("key", ["../games", "a/b", "a\\b", "c:d", ".lock", "", "a\0"])
def test_a_key_is_no_path(games, key):
    with pytest.raises(GygesError, match="not the key of a game"):
        games.delete(key)


def test_a_full_disk_is_named_and_leaves_the_stored_game(games, folder, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    before = games.load(KEY)
    with pytest.raises(FileError, match=r"could not be stored: .*No space left"):
        games.save(KEY, new_game(), "a", [before.revision])
    assert games.load(KEY).content.record == before.content.record
    assert [path.name for path in folder.glob(f"*{KEY}*")] == [f"{KEY}.json"]


def test_solved_puzzles_are_added_to_unless_their_file_is_damaged(folder):
    store, path = Store.on_disk(folder), folder / "puzzles.json"
    sample = json.loads(path.read_bytes())
    assert store.solved_puzzles() == sample["puzzles"]
    store.solved_puzzles(["modern x"])
    assert json.loads(path.read_bytes()) == {**sample, "puzzles": [*sample["puzzles"], "modern x"]}
    path.write_bytes(b"{")
    with pytest.raises(FileError, match=r"puzzles\.json cannot be read"):
        store.solved_puzzles(["modern y"])
    assert path.read_bytes() == b"{"
