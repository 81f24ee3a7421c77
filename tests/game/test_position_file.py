import pytest

from gyges_engine import FileError, Position, read_positions

ONE = "202110/000330/000000/000200/000100/030123 s"
TWO = "002130/300300/021100/002000/000200/030100 n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        path = tmp_path / "set.txt"
        path.write_bytes(text.encode(encoding))
        return read_positions(path, "modern")

    return save_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\n{TWO}",
        f"\r\n{ONE}\r\n\r\n{TWO}\r\n\r\n",
        f"# Gygès\n  {ONE}  # quiet\n#{ONE}\n\t{TWO}\n",
        f"Gygès puzzles, set 2\nExported 2024-03-01 10:30:00\n\nposition\n{ONE}\n{TWO}\n",
        f'position,\n"{ONE}",\n,\n"{TWO}",\n',
        f"board;side\n{ONE.replace(' ', ';')}\n{TWO.replace(' ', ';')}\n",
        f"My puzzles\n==========\n{ONE}\n{TWO}\n",
        f"My puzzles\n----------\n{ONE}\n{TWO}\n",
    ],
)
def test_files_as_people_save_them(read, text, encoding):
    assert read(text, encoding) == [Position.parse(ONE, "modern"), Position.parse(TWO, "modern")]


@pytest.mark.parametrize(
    "first", [ONE[1:], ONE + "outh!", ONE[:13] + " east", "standart", "321123", "x" + ONE]
)
def test_a_mistyped_first_position_is_not_taken_for_a_title(read, first):
    with pytest.raises(FileError, match=r"set\.txt, line 1: .* is not a position"):
        read(f"{first}\n{TWO}\n")


def test_a_bad_line_is_named_by_its_number_in_the_file(read):
    with pytest.raises(FileError, match="line 5: 'more puzzles' is not a position"):
        read(f"Title\n\n# comment\n{ONE}\nmore puzzles\n{TWO}\n")


@pytest.mark.parametrize(
    ("text", "reason"), [("# nothing\n", "holds no position$"), ("hello\n", "taken for a title")]
)
def test_a_file_without_a_position_is_refused(read, text, reason):
    with pytest.raises(FileError, match=reason):
        read(text)
