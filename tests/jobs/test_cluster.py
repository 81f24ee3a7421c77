"""Jobs on a real Dask cluster."""

import json
import socket
import sys
from contextlib import suppress

import psutil
import pytest
from matches import assert_complete, fake, logged
from processes import PATIENCE, Counter, descendants, is_gone, python, wait_until

from gyges_engine.jobs import JobError, cluster, open_pool


def test_a_match_survives_a_lost_worker_and_a_killed_runner(dask, tmp_path, gyges):
    # Each engine makes one move a game. Each of the two stalls once, which holds a game open.
    first_stall, second_stall, pids = tmp_path / "first", tmp_path / "second", tmp_path / "pids"
    first = fake("--play", "first", "--stall-after", 2, "--once", first_stall, "--pid-file", pids)
    second = fake("--play", "first", "--stall-after", 4, "--once", second_stall)
    out = tmp_path / "out"
    match = ["match", first, second, "--games", 20, "--max-plies", 2, "--nodes", 1, "--json"]
    match += ["--timeout", PATIENCE, "--out", out, "--scheduler", dask.address]

    doomed = dask.add_worker()
    with python("-m", "gyges_engine", *match):
        wait_until(first_stall.exists)
        orphans = descendants(doomed)
        doomed.kill()
        wait_until(lambda: all(map(is_gone, orphans)))
        survivor = dask.add_worker()
        wait_until(second_stall.exists)
    assert 4 <= len(logged(out)) < 20

    # The killed runner's game still holds that worker, until its engine goes.
    for process in psutil.Process(survivor.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # Once the engine is killed, its relatives go too.
            if str(second_stall) in process.cmdline():
                process.kill()
    run = gyges(*match)
    assert run.status == 0, run
    assert_complete(out, json.loads(run.out), 20)
    assert not any(game.is_forfeit for game in logged(out))
    assert is_gone(int(pids.read_text(encoding="ascii").split()[-1]))


def test_a_pool_waits_for_workers_and_reports_a_lost_scheduler(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 3)
    notes = []

    def join(note):
        notes.append(note)
        dask.add_worker()

    with open_pool(Counter, scheduler=dask.address, notify=join) as pool:
        assert sorted(pool.map(Counter.divide, [1, 2, 4])) == [0.25, 0.5, 1]
        assert notes == ["The cluster has no workers: waiting for one to join."]
        with pytest.raises(ZeroDivisionError):
            list(pool.map(Counter.divide, [0]))
        dask.scheduler.kill()
        with pytest.raises(JobError, match=r"cluster|scheduler"):
            list(pool.map(Counter.divide, [1]))


def test_an_address_where_nothing_listens(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with (
            pytest.raises(JobError, match="no Dask scheduler answers"),
            open_pool(Counter, scheduler=address),
        ):
            pass


def test_the_extra_is_named_when_dask_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(JobError, match="cluster extra"), open_pool(Counter, scheduler="unused"):
        pass


def test_a_worker_of_another_version_refuses_the_task():
    with pytest.raises(JobError, match=r"the runner has 0\.0\.0"):
        cluster._run("job", "0.0.0", b"")
