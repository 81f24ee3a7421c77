"""The book's file, and playing from it. Nothing here depends on the shipped book's scores."""

import struct
import tracemalloc
import zlib
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from engine.oracle import STANDARD

from gyges_engine import Engine, FileError, Game, Limit, Move, Position, Rules, Score
from gyges_engine.book.book import SHIPPED_FILE, Book, default_book
from gyges_engine.book.book_file import pack, unpack
from gyges_engine.game.board import SETUPS

SAMPLE = Path(__file__).parents[1] / "data" / "book-v1.book"
SAMPLE_2 = SAMPLE.with_name("book-v2.book")
GOOD = SAMPLE.read_bytes()
START = Position.parse("startpos")


def middle(setup):
    return setup[2] + setup[3]


def sample_cp(south, north):
    alike = (south[0] == north[0]) + (south[5] == north[5])
    return 40 + 10 * middle(south) - 15 * middle(north) + alike


def sealed(count=1, body=GOOD[24:], version=1):
    header = struct.pack("<8sHHQ", b"GYGESBOK", version, count, 1)
    return header + struct.pack("<I", zlib.crc32(header + body)) + body


@pytest.fixture(autouse=True)
def sample_book(monkeypatch, proven):
    monkeypatch.setenv("GYGES_BOOK", str(SAMPLE))
    return default_book()


def test_version_1_still_reads(sample_book):
    assert sample_book.moves(START.with_rules("modern")) == []
    for south in SETUPS:
        replies = sample_book.moves(START.play(Move(setup=south)))
        found = {each.move.setup: (each.cp, each.nodes) for each in replies}
        assert found == {north: (sample_cp(south, north), 1000) for north in SETUPS}


def test_version_2_still_reads_and_is_written_back_unchanged():
    graph, fingerprint = unpack(content := SAMPLE_2.read_bytes())
    first = Book(graph).moves(STANDARD)[0]
    assert (str(first.move), first.cp, first.nodes) == ("a1-c2", 21, 4000)
    assert zlib.decompress(pack(graph, fingerprint)[24:]) == zlib.decompress(content[24:])


@pytest.mark.parametrize("rules", Rules.COMBINATIONS, ids=str)
def test_the_shipped_book_has_searched_its_first_replies(rules):
    book, start = Book.load(SHIPPED_FILE), START.with_rules(rules)
    setups = book.moves(start)
    assert len(setups) >= 16 if rules.two_rows else len(setups) == 90
    for south in setups[:8] if rules.two_rows else setups:
        reply = book.moves(half := start.play(south.move))[0]
        assert reply.cp == south.cp and reply.nodes >= 100_000
        assert not half.play(reply.move).goal_moves()
    line = book.choose(game := Game(start), Random(0))
    if rules.two_rows and rules.no_replacement and setups[0].tier == "lost":
        assert line is None  # All that it lists are refuted, so the engine searches for another.
    else:
        assert len([game.push(move) for move in line.pv]) >= 2


@pytest.mark.parametrize(
    ("rules", "setup"), [("classic", "213123"), ("modern", "213132"), ("helios", "213132")]
)
def test_the_shipped_book_knows_the_set_up_that_wins_without_replacement(rules, setup):
    best = Book.load(SHIPPED_FILE).moves(START.with_rules(f"{rules}+no-replacement"))[0]
    assert (str(best.move), best.tier) == (setup, "won")


@pytest.mark.parametrize("rules", Rules.COMBINATIONS, ids=str)
def test_the_shipped_book_praises_no_set_up_for_want_of_a_listed_reply(rules):
    book, start = Book.load(SHIPPED_FILE), START.with_rules(rules)
    for south in book.moves(start):
        assert (south.tier == "won") == (book.moves(start.play(south.move))[0].tier == "lost")


def test_the_shipped_book_has_checked_a_reply_that_once_lost():
    replies = Book.load(SHIPPED_FILE).moves(START.with_rules("modern").play("121233"))
    assert replies[0].nodes >= 8_000_000
    assert "323211" not in [str(each.move) for each in replies[:3]]


@pytest.mark.parametrize("rules", Rules.COMBINATIONS, ids=str)
def test_the_shipped_book_knows_the_standard_set_ups(rules):
    half = START.with_rules(rules).play("321123")
    assert Book.load(SHIPPED_FILE).moves(half if rules.two_rows else half.play("321123"))


def test_the_shipped_book_is_small():
    assert SHIPPED_FILE.stat().st_size <= 2_000_000


def test_any_changed_byte_and_any_cut_is_refused():
    for at in range(len(GOOD)):
        for content in GOOD[:at], GOOD[:at] + bytes([GOOD[at] ^ 1]) + GOOD[at + 1 :]:
            with pytest.raises(FileError):
                unpack(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a book"),
        (GOOD[:-1], "checksum"),
        (sealed(version=3), "version 3"),
        (sealed(version=2), "nodes do not fit"),
        (sealed(count=2), "do not fit"),
        (sealed(body=b"tables"), "cannot be unpacked"),
        (sealed(body=zlib.compress(b"chess".ljust(16216, b"\0"))), "unknown rules 'chess'"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_with_its_fault(content, cause, tmp_path):
    (tmp_path / "bad.book").write_bytes(content)
    with pytest.raises(FileError, match=f"bad.book: .*{cause}"):
        Book.load(tmp_path / "bad.book")


def test_south_varies_among_the_best_and_prefers_the_better(sample_book):
    rng = Random(0)
    lines = [sample_book.choose(Game(), rng) for _ in range(400)]
    drawn = Counter(line.pv[0].setup for line in lines)
    assert {middle(setup) for setup in drawn} == {5, 6}
    assert drawn[1, 2, 3, 3, 2, 1] > drawn[1, 2, 3, 2, 3, 1] > 0
    for line in lines[:20]:
        south, north = (move.setup for move in line.pv)
        assert line.score.cp == sample_cp(south, north) == min(sample_cp(south, n) for n in SETUPS)


def test_north_varies_among_its_best_replies_and_scores_for_itself(sample_book):
    rng, south = Random(0), (3, 2, 1, 1, 2, 3)
    lines = [sample_book.choose(Game(START.play("321123")), rng) for _ in range(200)]
    assert {middle(line.pv[0].setup) for line in lines} == {5, 6}
    assert all(line.score == Score(cp=-sample_cp(south, line.pv[0].setup)) for line in lines)


def choices(limit, **settings):
    engine = Engine(hash_mb=1, own_book=True, **settings)
    analyses = [engine.analyse(START, limit) for _ in range(12)]
    assert all(analysis.depth == analysis.nodes == 0 for analysis in analyses)
    return [analysis.best_move for analysis in analyses]


@pytest.mark.parametrize("limit", [Limit(depth=3), Limit(nodes=100)])
def test_without_time_the_games_vary_and_the_runs_repeat(limit):
    assert choices(limit) == choices(limit) != choices(limit, seed=1)
    assert len(set(choices(limit))) > 3


@pytest.mark.parametrize("limit", [Limit(time=1), Limit(south_clock=1)])
def test_on_time_only_a_seed_makes_the_runs_repeat(limit):
    assert choices(limit) != choices(limit)
    assert choices(limit, seed=0) == choices(limit, seed=0)


@pytest.mark.parametrize(
    ("position", "limit", "more"),
    [
        (STANDARD, Limit(depth=1), {}),
        (START.with_rules("modern"), Limit(depth=1), {}),
        (START, Limit(depth=1), {"multipv": 2}),
        (START, Limit(depth=1), {"root_moves": ["321123"]}),
        (START, Limit(depth=1, mate=1), {}),
    ],
)
def test_it_searches_off_the_book_and_when_analysing(engine, position, limit, more):
    expected = engine.analyse(position, limit, **more)
    found = Engine(hash_mb=1, own_book=True).analyse(position, limit, **more)
    assert (found.depth, found.lines) == (1, expected.lines)


def test_an_endless_search_is_analysis():
    search = Engine(hash_mb=1, own_book=True).start(START, Limit())
    search.stop()
    assert search.wait().depth >= 1


def test_a_small_book_is_read_in_little_memory():
    tracemalloc.start()
    Book.load(SAMPLE_2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 32 << 20
