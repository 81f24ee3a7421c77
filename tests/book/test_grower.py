"""Growing a book with real searches, of a few thousand nodes."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from retrograde import Tablebase

from gyges_engine import Game, Position, batch
from gyges_engine.book import grower
from gyges_engine.book.book import Book
from gyges_engine.book.graph import WIN, child_key, is_proven, key_of, position_of
from gyges_engine.book.grower import EMPTY, Grower
from gyges_engine.book.plan import Root
from gyges_engine.book.searches import ALL_REPLIES_NODES, Searcher, Task

pytestmark = pytest.mark.usefixtures("proven")

DATA = Path(__file__).parents[1] / "data"
HALF = Position.parse("startpos").play("321123")
PREPARE = "--moves", "321123 112233", "--nodes", 4000, "--start", "empty"


class InProcess:
    def __init__(self):
        self.searcher, self.tasks = Searcher(), []

    def map(self, function, tasks):
        self.tasks += tasks
        return (function(self.searcher, task) for task in tasks)


def grow(folder, position, passes, start=None, cap=4000):
    """The book, and the searches that were made."""
    with closing(Grower(folder, start)) as growing:
        for _ in growing.grow(pool := InProcess(), [Root(Game(position))], cap, passes):
            pass
    return Book.load(growing.path), pool.tasks


def test_an_old_book_is_a_start_and_its_first_reply_gets_a_full_search(tmp_path):
    old = Book.load(DATA / "book-v1.book")
    book, _ = grow(tmp_path, HALF, 3, DATA / "book-v1.book")
    replies = book.moves(HALF)
    assert (len(replies), replies[0].nodes) == (90, 4000)
    assert book.moves(HALF.play(replies[0].move))
    other = Position.parse("startpos").play("112233")
    assert [each[:4] for each in book.moves(other)] == [each[:4] for each in old.moves(other)]


def test_a_book_goes_on_from_its_file_and_checks_again_under_another_network(tmp_path, monkeypatch):
    pair = HALF.play("112233")
    grow(tmp_path / "a", pair, 5, EMPTY)
    assert grow(tmp_path / "a", pair, 5)[1] == []
    assert grow(tmp_path / "b", pair, 5, tmp_path / "a" / "setups.book")[1] == []

    monkeypatch.setattr(grower, "fingerprint", lambda: 7)
    for folder in "ab":
        book, (first, *_) = grow(tmp_path / folder, pair, 5)
        assert (first.key, first.nodes) == (key_of(pair), 4000)
        assert not book.graph[first.key].is_stale


def test_no_proven_value_contradicts_a_full_table(tmp_path):
    table, chance = Tablebase([1, 2, 3], "classic"), np.random.default_rng(0)
    for length in 2 * [0, 0, 0, *range(4, 13)]:
        root = batch.to_position(chance.choice(table.boards[table.plies == length]), "classic")
        book, _ = grow(tmp_path, root, 6, EMPTY, cap=200)
    claims = {key: node.value for key, node in book.graph.items() if is_proven(node.value)}
    assert {value > 0 for value in claims.values()} == {False, True}
    for key, value in claims.items():
        plies = table[position_of(key)]
        assert 0 < plies <= WIN - abs(value) and plies % 2 == (value > 0)


@pytest.mark.parametrize("rules", ["modern+no-replacement", "classic+two-rows"])
def test_replies_are_found_under_an_option(tmp_path, rules):
    half = HALF.with_rules(rules)
    replies = grow(tmp_path, half, 3, EMPTY, cap=1000)[0].moves(half)
    assert replies[0].move in half.safe_moves() and len(replies) >= 8
    assert (len(replies) == 90) != half.rules.two_rows


def test_a_large_search_on_two_rows_lists_a_win_that_the_evaluation_overlooks():
    half = Position.parse("startpos", "modern+no-replacement+two-rows").play("302123/000100")
    found = Searcher().search(Task(key_of(half), ALL_REPLIES_NODES))
    listed = {child_key(found.key, code) for code in found.moves}
    assert key_of(half.play("020000/210313")) in listed


def test_the_command_gives_one_book_however_it_runs(gyges, tmp_path):
    run = gyges("book", tmp_path / "one", *PREPARE, "--passes", 5)
    path = tmp_path / "one" / "setups.book"
    assert (run.status, run.out) == (0, f"{path}\n") and "pass 5: searches" in run.err
    gyges("book", tmp_path / "two", *PREPARE, "--passes", 4, "--concurrency", 2)
    with (tmp_path / "two" / "searches.jsonl").open("a", encoding="ascii") as log:
        log.write('{"engine": "torn')
    gyges("book", tmp_path / "two", *PREPARE, "--passes", 5, "--concurrency", 2)
    assert (tmp_path / "two" / "setups.book").read_bytes() == path.read_bytes()
    assert "already has all" in gyges("book", tmp_path / "two", *PREPARE, "--passes", 5).err
    shown = json.loads(gyges("openings", "321123", "112233", "--book", path, "--json").out)
    assert (shown["setup"], shown["replies"][0]["checked"]) == ("112233", 4000)


def test_on_a_cluster_until_a_time(gyges, tmp_path, dask):
    dask.add_worker()
    run = gyges("book", tmp_path, *PREPARE, "--time", 0, "--scheduler", dask.address)
    assert run.status == 0 and len(Book.load(tmp_path / "setups.book").graph) == 1


def test_a_move_of_the_users_is_listed_where_it_was_played(tmp_path):
    line = Game("standard")
    line.push("f1-f4")
    with closing(Grower(tmp_path, EMPTY)) as growing:
        for _ in growing.grow(InProcess(), [Root(line)], 1000, 1):
            pass
    assert line.moves[0] in [each.move for each in Book.load(growing.path).moves(line.start)]


def test_version_1_of_the_folder_still_opens(tmp_path):
    shutil.copytree(DATA / "growing-v1", tmp_path, dirs_exist_ok=True)
    Grower(tmp_path).close()
    # A trap is worked out again, and the sample's are of another scale of winning chances.
    grown, stored = (
        [it._replace(trap=None) for it in Book.load(path).moves(Game("standard").position)]
        for path in (tmp_path / "setups.book", DATA / "book-v2.book")
    )
    assert grown == stored != []


def test_a_book_in_the_folder_is_never_lost(gyges, tmp_path):
    shutil.copy(DATA / "book-v1.book", tmp_path / "setups.book")
    assert "would be lost" in gyges("book", tmp_path, "--start", "empty").refusal()
    Grower(tmp_path).close()
    assert len(Book.load(tmp_path / "setups.book").moves(HALF)) == 90
    assert "began with another book" in gyges("book", tmp_path, "--start", "empty").refusal()


@pytest.mark.parametrize(
    "change", [{"score": 10**6}, {"best": "a1-f6"}, {"moves": []}, {"position": 7}, {"nodes": -1}]
)
def test_a_damaged_record_is_named(gyges, tmp_path, change):
    shutil.copytree(DATA / "growing-v1", tmp_path, dirs_exist_ok=True)
    header, first, *_ = (log := tmp_path / "searches.jsonl").read_text("ascii").splitlines()
    log.write_text(f"{header}\n{json.dumps(json.loads(first) | change)}\n", "ascii")
    assert "record 1: it is damaged" in gyges("book", tmp_path).refusal()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--start", __file__], "not a book"),
        (["--rules", "chess"], "unknown rules"),
        (["--moves", "a1-a4"], "must first set up"),
        (["standard", "--moves", "c1xd1-c1 c6xd6-c6 " * 2], "the game is over"),
        (["--time", "nan"], "--time"),
        (["--nodes", 1], "--nodes"),
    ],
)
def test_bad_input_leaves_no_folder(gyges, tmp_path, arguments, cause):
    assert cause in gyges("book", tmp_path / "new", *arguments).refusal()
    assert not (tmp_path / "new").exists()
