from functools import partial
from itertools import count, islice

import pytest
from processes import Counter, is_gone, python, wait_until

from gyges_engine.jobs import JobError, open_pool


def test_each_item_runs_once_on_workers_that_keep_their_state(tmp_path):
    with open_pool(partial(Counter, tmp_path / "closed"), concurrency=2) as pool:
        results = list(pool.map(Counter.count, range(20)))
    assert sorted(item for item, _, _ in results) == list(range(20))
    workers = {pid for _, _, pid in results}
    assert len(workers) <= 2
    for worker in workers:
        calls = [calls for _, calls, pid in results if pid == worker]
        assert sorted(calls) == list(range(1, len(calls) + 1))
        assert is_gone(worker)
    assert (tmp_path / "closed").exists()


def test_items_are_drawn_only_as_workers_come_free():
    items = count()
    with open_pool(Counter) as pool:
        assert len(list(islice(pool.map(Counter.count, items), 5))) == 5
    assert next(items) == 5


def test_an_exception_in_a_task_is_raised_and_the_pool_lives():
    with open_pool(Counter) as pool:
        with pytest.raises(ZeroDivisionError):
            list(pool.map(Counter.divide, [0]))
        assert list(pool.map(Counter.divide, [2])) == [0.5]


def test_a_task_whose_worker_dies_runs_again_but_not_for_ever(tmp_path):
    with open_pool(Counter) as pool:
        assert list(pool.map(Counter.die_unless, [tmp_path / "died"])) == ["survived"]
        with pytest.raises(JobError, match="died 3 times"):
            list(pool.map(Counter.die_unless, [None]))


def test_a_frozen_program_does_not_start_itself(monkeypatch):
    monkeypatch.setattr("sys.frozen", True, raising=False)
    with open_pool(Counter) as pool, pytest.raises(JobError, match="a frozen program"):
        list(pool.map(Counter.divide, [1]))


def test_a_killed_owner_leaves_no_process(tmp_path):
    script = (
        "import sys, pathlib; from processes import Counter; from gyges_engine.jobs import *\n"
        "with open_pool(Counter) as pool:\n"
        "    list(pool.map(Counter.hang_with_a_child, [pathlib.Path(sys.argv[1])]))"
    )
    with python("-c", script, tmp_path / "pids"):
        wait_until((tmp_path / "pids").exists)
    pids = list(map(int, (tmp_path / "pids").read_text(encoding="ascii").split()))
    wait_until(lambda: all(map(is_gone, pids)))
