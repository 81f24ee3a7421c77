import codecs
import errno
import os

import pytest

from gyges_engine import FileError, Position, textfile
from gyges_engine.limits import MAX_LINE

TEXT = "Gygès\nsecond line\n"


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "saved.txt"
        path.write_bytes(data)
        return path

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(saved, mark, encoding, line_end):
    assert textfile.read_text(saved(mark + TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@pytest.mark.parametrize("text", ['[White "€5"] 321123', "# Иван\nstandard\n", "½-½ standard"])
def test_what_we_write_is_read_back_however_little_it_looks_like_a_language(tmp_path, text):
    textfile.write_text(tmp_path / "a", text)
    assert textfile.read_text(tmp_path / "a") == text


def test_joined_files_lose_their_inner_marks(saved):
    assert textfile.read_text(saved(TEXT.encode("utf-8-sig") * 2 + b"\x1a")) == TEXT * 2


def test_lines_keep_their_numbers_and_lose_their_comments(saved):
    path = saved(b"# title\n\n  one  \ntwo # why\n \t\nC#\n")
    assert textfile.read_lines(path) == [(3, "one"), (4, "two"), (6, "C#")]


def test_an_empty_file_has_no_lines(saved):
    assert textfile.read_lines(saved(b"")) == []


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", TEXT.encode() + b"\0"])
def test_a_binary_file_is_refused(saved, data):
    with pytest.raises(FileError, match="is not a text file"):
        textfile.read_text(saved(data))


@pytest.mark.parametrize("name", ["missing.txt", ".", "nul\0in the name"])
def test_what_cannot_be_opened_is_refused(tmp_path, name):
    with pytest.raises(FileError, match="cannot read"):
        textfile.read_text(tmp_path / name)


def test_a_line_may_reach_the_limit_but_not_pass_it(saved):
    assert len(textfile.read_lines(saved(b"x" * MAX_LINE))) == 1
    with pytest.raises(FileError, match="line 2: longer than 1,000,000 characters"):
        textfile.read_lines(saved(b"\n" + b"x" * (MAX_LINE + 1)))


def test_a_huge_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(textfile, "MAX_FILE_MB", 1)
    with pytest.raises(FileError, match="larger than 1 MB"):
        textfile.read_text(saved(b"x\n" * 2**19 + b"x"))


def test_bad_input_is_put_at_its_line():
    with (
        pytest.raises(FileError, match=r"^a\.txt, line 7: '12' is not a position"),
        textfile.at_line("a.txt", 7),
    ):
        Position.parse("12")


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(saved):
    path = saved(b"old")
    with (
        pytest.raises(FileError, match=r"cannot write .*saved\.txt: No space"),
        textfile.replacing(path) as file,
    ):
        file.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]


def test_two_writers_of_one_file_each_write_it_whole(saved):
    path = saved(b"old")
    with textfile.replacing(path) as slow:
        slow.write(b"slow ")
        textfile.write_text(path, "the quick one")
        slow.write(b"one")
        slow.flush()
        assert path.read_bytes() == b"the quick one"
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"slow one"]


def test_an_input_is_no_output_under_any_name(saved, tmp_path):
    os.link(path := saved(b"old"), link := tmp_path / "link")
    textfile.refuse_to_overwrite(tmp_path / "new", path)
    textfile.refuse_to_overwrite(path, None, tmp_path / "missing", tmp_path)
    with pytest.raises(FileError, match="link is an input too"):
        textfile.refuse_to_overwrite(link, tmp_path / "missing", path)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
def test_a_replaced_file_keeps_its_permissions_and_its_links(saved, tmp_path):
    (path := saved(b"old")).chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    textfile.write_text(link, TEXT)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (TEXT.encode(), 0o600)
