"""The whole store as one file."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from gyges_engine import FileError
from gyges_engine.records import archive
from gyges_engine.store import Store
from gyges_engine.store.backup import MANIFEST, Restored, restore, write_backup
from gyges_engine.web import backups

DATA = Path(__file__).parent / "data"
SAMPLE = Path(__file__).parents[1] / "data" / "backup-v1.zip"
KEY = "0123456789abcdef"
GAME = "2024-03-04-050607-123456-4321"


@pytest.fixture
def full(tmp_path):
    folder = shutil.copytree(DATA, tmp_path / "full")
    (folder / "puzzles").mkdir()
    (folder / "puzzles" / "Zoë 1.txt").write_text("gyges-puzzles 1\n", encoding="utf-8")
    return Store.on_disk(folder)


@pytest.fixture
def empty(tmp_path):
    return Store.on_disk(tmp_path / "empty")


def backup(store):
    return write_backup(store, on_error=pytest.fail)


def texts(store):
    root = store.folder.path
    files = (path for path in root.rglob("[!.]*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in files}


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return data.getvalue()


def test_everything_comes_back_with_its_time_and_only_once(full, empty):
    (full.folder.path / ".token").write_text("secret", encoding="ascii")
    (full.folder.path / "damaged.pgn").write_text("1. a1-", encoding="ascii")
    data, solved = backup(full), len(full.solved_puzzles())
    assert ".token" not in members(data)
    assert restore(empty, data) == Restored(added=7, solved=solved)
    assert texts(empty) == texts(full)
    for key, state in full.games.states().items():
        assert empty.games.states()[key].modified_ns // 10**6 == state.modified_ns // 10**6
    assert restore(empty, data) == Restored(present=7)


def test_a_backup_of_version_1_opens(full, empty):
    assert restore(empty, SAMPLE.read_bytes()).faults == []
    assert texts(empty) == texts(full)


def test_what_has_changed_since_stays_and_the_backups_file_becomes_a_copy(full):
    data, old = backup(full), full.games.load(KEY)
    moves = old.content.record.moves
    old.content.rewind(2)
    full.games.save(KEY, old.content, "new", [old.revision])  # It also moves from JSON to PGN.
    (full.folder.path / "puzzles" / "Zoë 1.txt").write_text("changed", encoding="utf-8")
    full.solved_puzzles(["modern x"])
    before, keys = texts(full), set(full.games.states())
    assert restore(full, data) == Restored(added=2, copies=2, present=4)
    assert before.items() < texts(full).items()
    (copy,) = set(full.games.states()) - keys
    assert full.games.load(copy).content.record.moves == moves
    assert len(list(full.folder.path.glob("puzzles/Zoë 1*.txt"))) == 2
    assert restore(full, data).added == 0


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_backup_that_was_unpacked_saved_on_windows_and_packed_again_is_read(
    full, empty, separator
):
    files = {
        f"games/{name}".replace("/", separator): text.decode()
        .replace("\n", "\r\n")
        .encode("utf-16")
        for name, text in members(backup(full)).items()
    }
    assert restore(empty, zipped({**files, f"__MACOSX/games/._{MANIFEST}": b"\0"})).faults == []
    assert texts(empty) == texts(full)


def test_a_bad_member_is_named_and_the_rest_is_restored(full, empty, tmp_path):
    files = members(backup(full))
    manifest = json.loads(files[MANIFEST])
    for name in ("../outside.pgn", "other/x.json", ".token", "binary.pgn"):
        files[name], manifest["files"][name] = b"\0\1\0\0\xff", 0
    del files[f"{GAME}.pgn"]
    restored = restore(empty, zipped({**files, MANIFEST: json.dumps(manifest)}))
    assert restored.faults == [
        f"{GAME}.pgn is missing from the backup",
        "'../outside.pgn' is not a file of the store",
        "'other/x.json' is not a file of the store",
        "'.token' is not a file of the store",
        "binary.pgn is not a text file",
    ]
    assert texts(empty).keys() == texts(full).keys() - {f"{GAME}.pgn"}
    assert not (tmp_path / "outside.pgn").exists()


def test_files_that_were_added_by_hand_are_restored_or_named(full, empty):
    added = {f"{'a' * 300}.pgn": "1. 112233", "mine.pgn": "1. 321123", "notes.doc": "words"}
    stranger, too_long = restore(empty, zipped(members(backup(full)) | added)).faults
    assert stranger == "'notes.doc' is not a file of the store"
    assert "cannot write" in too_long
    assert texts(empty) == texts(full) | {"mine.pgn": "1. 321123"}


def test_only_the_first_faults_are_named(empty):
    manifest = {"version": 1, "files": {f"{number}.pgn": 0 for number in range(100)}}
    assert restore(empty, zipped({MANIFEST: json.dumps(manifest)})).faults[19:] == [
        "19.pgn is missing from the backup",
        "80 more files could not be restored",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "this is no backup"),
        (zipped({"game.pgn": "1. 321123"}), "this is no backup"),
        (zipped({MANIFEST: "{}"})[:-9], "damaged zip archive"),
        (zipped({MANIFEST: '{"version": 2}'}), "of version 2, and this program reads 1"),
        (zipped({MANIFEST: '{"version": 1, "files": {"a.pgn": -1}}'}), "must be a time"),
    ],
    ids=["empty", "records", "cut", "newer", "time"],
)
def test_what_is_no_backup_is_refused(empty, data, cause):
    with pytest.raises(FileError, match=cause):
        restore(empty, data)
    assert not empty.folder.path.exists()


def test_a_file_that_is_no_text_is_named_as_left_out(full):
    (full.folder.path / "binary.pgn").write_bytes(b"\0\1\0\0\xff")
    faults = []
    assert f"{GAME}.pgn" in members(write_backup(full, faults.append))
    assert ["binary.pgn is not a text file" in str(fault) for fault in faults] == [True]


@pytest.mark.parametrize(
    ("module", "limit"), [(backups, "MAX_BACKUP_BYTES"), (archive, "MAX_ARCHIVED_FILES")]
)
def test_a_download_says_if_it_is_too_large_to_restore(full, monkeypatch, module, limit):
    assert backups.download(full)["isRestorable"]
    monkeypatch.setattr(module, limit, 2)
    assert not backups.download(full)["isRestorable"]
