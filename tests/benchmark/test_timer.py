import pytest

from gyges_engine.benchmark.timer import ChecksumError, Figure, Workload, time_in_turn


def test_works_take_turns_and_are_done_afresh():
    calls = []
    works = {name: Workload(lambda name=name: calls.append(name) or 7, 7) for name in "ab"}
    times = time_in_turn(works, 0)
    assert "".join(calls) == "ababab"
    assert [len(times[name]) for name in "ab"] == [3, 3]


def test_every_repeat_is_checked():
    with pytest.raises(ChecksumError, match="work gave the checksum 8, and 7 is right"):
        time_in_turn({"work": Workload(iter([7, 7, 8]).__next__, 7)}, 0)


def test_an_outlier_moves_neither_median_nor_spread():
    assert Figure.of([9, 1000, 10, 8, 11], 7) == Figure(10, 0.2, 5, 7)
