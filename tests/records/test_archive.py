import io
import random
import zipfile

import pytest
from recorded import as_boardspace, random_game

from gyges_engine.records import RecordError, archive, parse_records, read_records

GAME = random_game(1, "modern", plies=6)
SGF = as_boardspace(GAME)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return buffer.getvalue()


def test_every_game_is_read_and_nothing_is_written(tmp_path, monkeypatch, gyges):
    files = {
        "games/": "",
        "../a.sgf": SGF,
        "games/b.sgf": (SGF * 2).encode("utf-16"),
        "__MACOSX/._a.sgf": "321123",
        ".DS_Store": b"\0",
        ".c.sgf": SGF,
        ".git/index": b"DIRC\0",
        "rules.pdf": b"%PDF\0",
        "README": "Games of last year",
        "logo.png": b"\x89PNG\0\0\0\rIHDR",
    }
    (path := tmp_path / "games.zip").write_bytes(zipped(files))
    monkeypatch.chdir(tmp_path)
    assert [record.moves for record in read_records(path)] == [GAME.moves] * 4
    assert gyges("convert", "-", stdin=path.read_bytes()).out.count("[Event") == 4
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("text", [f"{SGF}\0", f"{SGF}\0 ", "# x\nsta\0ndard\n"])
def test_a_file_with_a_nul_byte_is_named(text):
    with pytest.raises(RecordError, match="file 'b' is not a text file"):
        list(parse_records(zipped({"a": SGF, "b": text})))


def test_a_bad_file_is_named_and_harms_no_other():
    data, errors = zipped({"a": "a1-a4", "b.zip": zipped({"c": SGF}), "d": SGF}), []
    assert len(list(parse_records(data, name="x.zip", on_error=errors.append))) == 1
    assert str(errors[0]).startswith("x.zip, file 'a', game 1, line 1: a1-a4 is illegal")
    assert str(errors[1]) == "x.zip, file 'b.zip' is an archive too: unpack it first"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({}), "holds no game"),
        (zipped({"a": SGF})[:-30], "damaged zip archive"),
        (zipped({"a": SGF}, zipfile.ZIP_BZIP2), "unusual method"),
        (zipped({"a": SGF}).replace(b"\x14\0\0\0\x08", b"\x14\0\1\0\x08"), "needs a password"),
        (zipped(dict.fromkeys("abcd", SGF)), "holds more than 3 files"),
        (zipped(dict.fromkeys("ab", " " * 600_000)), "larger than 1 MB when unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ARCHIVED_FILES", 3)
    monkeypatch.setattr(archive, "MAX_FILE_MB", 1)
    with pytest.raises(RecordError, match=message):
        next(parse_records(data))


def test_damage_gives_the_game_or_a_message():
    rng, sound, refused = random.Random(0), zipped({"é": "321123 321123"}), 0
    for _ in range(400):
        data = bytearray(sound)
        data[rng.randrange(4, len(data))] = rng.randrange(256)
        try:
            assert [len(record.moves) for record in parse_records(bytes(data))] == [2]
        except RecordError:
            refused += 1
    assert refused > 20
