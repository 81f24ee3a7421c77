"""Jobs on a real Dask cluster."""

import json
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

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


@pytest.mark.parametrize("changed", ["game/rules.py", "data/default.net"])
def test_a_worker_with_other_source_or_data_refuses_the_task(changed, tmp_path, monkeypatch):
    copy, ours = tmp_path / "gyges_engine", cluster._package_digest("ours")
    shutil.copytree(Path(cluster.__file__).parents[1], copy, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(cluster, "__file__", copy / "jobs" / "cluster.py")
    assert cluster._package_digest(f"before {changed}") == ours
    (copy / changed).write_bytes((copy / changed).read_bytes() + b"#")
    with pytest.raises(JobError, match="a worker has another gyges_engine"):
        cluster._run(f"after {changed}", ours, b"")
