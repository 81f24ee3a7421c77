import threading

import pytest
from engine.oracle import STANDARD, WIN_IN_1

from gyges_engine import Position
from gyges_engine.engine.perft import PerftStopped, divide, perft
from gyges_engine.errors import LimitError
from gyges_engine.kernel import api

ONE_PIECE = Position.parse("000000/000000/001000/000000/000000/000000 s")


def check(table, least, most, **options):
    rows = [
        (text, rules, depth, count)
        for text, rules, counts in table
        for depth, count in enumerate(counts, 1)
        if least <= count < most
    ]
    assert rows
    for text, rules, depth, count in rows:
        assert perft(Position.parse(text, rules), depth, **options) == count, (text, rules, depth)


def test_every_count(perft_table):
    check(perft_table, 0, 10**8)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"hash_mb": 64, "threads": 2}], ids=str)
def test_counts_above_a_hundred_million(perft_table, options):
    check(perft_table, 10**8, 10**18, **options)


@pytest.mark.parametrize(
    "options",
    [{"hash_mb": 1}, {"threads": 3}, {"bulk": False}, {"hash_mb": 1, "threads": 3, "bulk": False}],
    ids=str,
)
def test_every_way_of_counting_agrees(perft_table, options):
    check(perft_table, 0, 6 * 10**6, **options)


def test_the_table_tells_depths_apart():
    position = Position.parse("000000/200000/000000/000000/000000/000100 s")
    assert perft(position, 7, hash_mb=1, threads=2) == perft(position, 7)


def test_divide_gives_each_move_its_own_count():
    counts = divide(WIN_IN_1, 3, threads=2)
    assert list(counts) == WIN_IN_1.legal_moves()
    assert counts == {move: perft(WIN_IN_1.play(move), 2) for move in counts}


def test_a_goal_move_counts_at_the_last_ply_alone():
    goal = WIN_IN_1.parse_move("a4-goal")
    assert [divide(WIN_IN_1, depth)[goal] for depth in (1, 2, 3)] == [1, 0, 0]
    assert [perft(WIN_IN_1.play(goal), depth) for depth in (0, 1, 2)] == [1, 0, 0]


def test_set_ups_count_like_other_moves():
    start = Position.parse("startpos")
    assert [perft(start, depth) for depth in (0, 1, 2)] == [1, 90, 8100]
    half = start.play("321123")
    third = divide(start, 3)[start.parse_move("321123")]
    assert third == sum(len(half.play(move).legal_moves()) for move in half.legal_moves())
    assert divide(half, 3, hash_mb=1)[half.parse_move("321123")] == 57294


def count_by_boards(position, depth):
    """Python's integers do not overflow."""
    ways = {position: 1}
    for _ in range(depth):
        before, ways = ways, {}
        for here, count in before.items():
            for there in map(here.play, here.legal_moves()):
                ways[there] = ways.get(there, 0) + count
    return sum(ways.values())


def test_a_count_too_large_for_the_table_is_still_exact():
    expected = count_by_boards(ONE_PIECE, 29)
    assert 2**50 < expected < 2**62
    assert perft(ONE_PIECE, 29, hash_mb=1) == expected


@pytest.mark.parametrize("depth", [36, 64])
def test_a_count_that_would_overflow_is_refused(depth):
    too_long = threading.Event()
    timer = threading.Timer(20, too_long.set)
    timer.start()
    try:
        with pytest.raises(LimitError, match="more than"):
            perft(ONE_PIECE, depth, hash_mb=1, stop=too_long)
    finally:
        timer.cancel()


@pytest.mark.parametrize("text", ["standard", "startpos"])
@pytest.mark.parametrize("threads", [1, 3])
def test_stop_ends_an_endless_count_and_its_threads(monkeypatch, text, threads):
    part, stop = api.perft, threading.Event()
    count, before = part.count, set(threading.enumerate())
    monkeypatch.setattr(part, "count", lambda *arguments: stop.set() or count(*arguments))
    with pytest.raises(PerftStopped):
        perft(Position.parse(text), 20, threads=threads, stop=stop)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    ("depth", "options", "named"),
    [
        (-1, {}, "depth"),
        (65, {}, "depth"),
        (1.5, {}, "depth"),
        (2, {"threads": 0}, "threads"),
        (2, {"hash_mb": -1}, "hash"),
        (2, {"hash_mb": 10**9}, "hash"),
    ],
)
def test_nonsense_is_refused(depth, options, named):
    with pytest.raises(LimitError, match=named):
        perft(STANDARD, depth, **options)
