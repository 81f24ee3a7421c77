import subprocess
import sys
from pathlib import Path

from gyges_engine import Engine, Limit, Position, Rules
from gyges_engine.book.rows import SOUTHS, norths
from gyges_engine.book.setup_book import Book

TOOL = Path(__file__).parents[2] / "tools" / "build_book.py"


def build(folder, *arguments):
    command = [sys.executable, TOOL, folder, "--rules", "modern", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900)


def test_mirror_images_are_searched_once():
    assert sum(len(norths(south)) for south in SOUTHS) == 4068


def test_a_book_holds_what_a_search_gives_and_a_resumed_run_is_the_same(tmp_path):
    assert build(tmp_path, "--nodes", 600, "--concurrency", 2).returncode == 0
    path, log = tmp_path / "setups.book", tmp_path / "rows.jsonl"
    whole, book = path.read_bytes(), Book.load(path)
    assert (book.nodes, list(book.tables)) == (600, [Rules.MODERN])
    for south in SOUTHS[::8]:
        north = norths(south)[-7]
        position = Position(bytes(south) + bytes(24) + bytes(north), rules=Rules.MODERN)
        cp = Engine(hash_mb=1).analyse(position, Limit(nodes=600)).score.cp
        table = book.tables[Rules.MODERN]
        assert table.cp(south, north) == table.cp(south[::-1], north[::-1]) == cp

    path.unlink()
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:-3])[:-9])
    assert "row 4/4 " in build(tmp_path, "--nodes", 600).stdout
    assert path.read_bytes() == whole

    refused = build(tmp_path, "--nodes", 601)
    assert (refused.returncode, path.read_bytes()) == (2, whole)
    assert "nodes was 600" in refused.stderr

    with log.open("a", encoding="ascii") as file:
        file.write('{"rules": "modern", "south": [1, 1, 2, 2, 3, 3], "scores": [0]}\n')
    refused = build(tmp_path, "--nodes", 600)
    assert refused.stderr == f"build_book: {log}, record 49: it is damaged\n"


def test_rules_with_an_option_are_refused(tmp_path):
    refused = build(tmp_path, "--nodes", 600, "--rules", "modern+two-rows")
    assert refused.returncode == 2 and "without options, not modern+two-rows" in refused.stderr
