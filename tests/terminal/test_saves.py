import errno

import pytest

from gyges_engine import FileError, Position
from gyges_engine.records import Record
from gyges_engine.terminal import saves


def test_a_full_disk_is_named_and_leaves_the_saved_game(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "game.pgn"
    path.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(FileError) as raised:
        saves.save(Record(Position.parse()), path)
    assert str(raised.value) == f"cannot write {path}: No space left on device"
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
