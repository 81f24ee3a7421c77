"""Long proofs: tasks on real processes, a kill, and a cluster."""

import json
import math
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from engine.oracle import PATIENCE, replay

from gyges_engine import Position, verify
from gyges_engine.solver.campaign import LOG
from gyges_engine.solver.proof_tree import ProofTree
from gyges_engine.solver.tasks import Task, TaskWorker

POSITION = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
SOLVE = ["solve", *str(POSITION).split(), "--rules", "helios", "--json"]
SAMPLE = Path(__file__).parents[1] / "data" / "solving-v1"


def check(run, proof):
    assert run.status == 0, run.err
    solution = json.loads(run.out)
    assert solution["result"] == "win"
    assert verify(proof) == (POSITION, solution["plies"])
    assert len(solution["pv"]) == solution["plies"]
    assert replay(POSITION, solution["pv"]).winner is POSITION.turn


def test_a_killed_run_resumes_without_repeating_a_task(gyges, tmp_path):
    arguments = [*SOLVE, "--out", str(tmp_path), "--task-nodes", "3000", "--threads", "2"]
    log = tmp_path / LOG.file_name
    with subprocess.Popen([sys.executable, "-m", "gyges_engine", *arguments]) as first:
        deadline = time.monotonic() + PATIENCE
        while not (log.exists() and b'"steps"' in log.read_bytes()):
            assert time.monotonic() < deadline
            time.sleep(0.005)
        first.kill()
    with log.open("ab") as file:
        file.write(b'{"result":"win","pa')
    kept = list(LOG.records(tmp_path))

    check(gyges(*SOLVE, "--out", tmp_path, "--task-nodes", 300_000), tmp_path / "result.proof")
    records = list(LOG.records(tmp_path))
    assert records[: len(kept)] == kept
    assert len({(record["result"], *record["path"]) for record in records}) == len(records)

    check(gyges(*arguments), tmp_path / "result.proof")
    assert list(LOG.records(tmp_path)) == records


def test_a_folder_of_version_1_resumes(gyges, tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    run = gyges(*SOLVE, "--out", tmp_path, "--task-nodes", 20_000, "--proof", tmp_path / "mine")
    check(run, tmp_path / "mine")
    assert f"Resuming after {len(list(LOG.records(SAMPLE)))} tasks" in run.err


def test_a_loss_in_small_tasks(gyges, tmp_path):
    after = POSITION.play("d1xa2-d4")
    run = gyges("solve", after, "--rules", "helios", "--out", tmp_path, "--task-nodes", 2000)
    assert "Result: loss within" in run.out
    assert verify(tmp_path / "result.proof")[0] == after


def test_a_folder_of_another_position_is_refused(gyges, tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    assert "other settings" in gyges("solve", "standard", "--out", tmp_path).refusal()


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"result": "win", "path": [], "nodes": 1, "plies": 5, "steps": []}, "do not cover"),
        ({"result": "win", "path": [], "nodes": 1, "plies": 1e999, "steps": []}, "record 1"),
        ({"result": "win", "path": ["a1-a2"], "nodes": 1, "refuted": True}, "record 1: no earlier"),
        ({"result": "win", "path": [], "refuted": True}, "the field 'nodes' is missing"),
        ({"result": "win", "path": 3, "nodes": 1}, "a field has the wrong kind of value"),
        ({"result": "draw", "path": [], "nodes": 1}, "neither win nor loss"),
        ({"result": "win", "path": [], "nodes": 1, "children": [["a6-a5", 1, 1]]}, "illegal"),
        ({"before": [{"result": "win", "path": [], "nodes": 1, "paused": [0, 1]}]}, "record 1"),
    ],
)
def test_a_damaged_log_proves_nothing(gyges, tmp_path, record, cause):
    header = (SAMPLE / LOG.file_name).read_text("ascii").splitlines()[0]
    (tmp_path / LOG.file_name).write_text(f"{header}\n{json.dumps(record)}\n", "ascii")
    assert cause in gyges(*SOLVE, "--out", tmp_path).refusal()


def test_a_line_that_is_missing_from_the_log_is_named_as_the_cause(gyges, tmp_path):
    header, _, *records = (SAMPLE / LOG.file_name).read_bytes().splitlines(keepends=True)
    (log := tmp_path / LOG.file_name).write_bytes(b"".join([header, *records]))
    assert gyges(*SOLVE, "--out", tmp_path).refusal() == (
        f"{log}, record 3: no earlier record leads to d1xa2-d4, so a line is missing or damaged"
    )


def test_time_ends_a_run_that_can_go_on_later(gyges, tmp_path):
    run = gyges("solve", "--out", tmp_path, "--time", 0.2, "--task-nodes", 10**12, "--json")
    assert json.loads(run.out)["result"] == "unknown"
    assert len(list(LOG.records(tmp_path))) == 1


def test_a_leaf_may_grow_until_a_rival_is_more_promising():
    tree = ProofTree(Position.parse("standard"), attacks=True)
    assert tree.root.thresholds() == (math.inf, math.inf)
    attacks = tree.root.position.safe_moves()
    tree.split(tree.root, [(attacks[0], 100, 1), (attacks[1], 1000, 1)])
    leaf = tree.take_leaf()
    assert leaf.move == attacks[0]
    assert 1000 <= (room := leaf.thresholds()[0]) < 2000

    defences = leaf.position.safe_moves()
    tree.split(leaf, [(defences[0], 10, 5), (defences[1], 500, 50)])
    leaf = tree.take_leaf()
    for_proof, for_disproof = leaf.thresholds()
    assert leaf.move == defences[0]
    assert 100 < for_proof <= room - 500
    assert 50 <= for_disproof < math.inf


@pytest.mark.parametrize(
    ("thresholds", "may_pause", "field", "nodes"),
    [
        ((1, math.inf), True, "paused", 5000),
        ((math.inf, 1), False, "children", 5000),
        ((math.inf, math.inf), True, "children", 100_000),
    ],
)
def test_a_task_ends_at_a_threshold_or_with_its_nodes(thresholds, may_pause, field, nodes):
    leaf = "win", (), Position.parse("standard"), True
    record = TaskWorker().run(Task(*leaf, thresholds, may_pause, 5000, 100_000, math.inf, 1, 1))
    assert record[field]
    assert nodes <= record["nodes"] < nodes + 7000


def test_pauses_are_logged_with_the_next_task_and_count_after_resuming(gyges, tmp_path):
    arguments = "solve", "--out", tmp_path, "--task-nodes", 50_000, "--json", "--time"
    deadline = time.monotonic() + PATIENCE
    while True:
        first = json.loads(gyges(*arguments, 1).out)
        records = list(LOG.records(tmp_path))
        if pauses := [pause for record in records for pause in record.get("before", ())]:
            break
        assert time.monotonic() < deadline
    assert first["nodes"] == sum(each["nodes"] for each in records + pauses)
    second = json.loads(gyges(*arguments, 0.001).out)
    assert second["nodes"] == first["nodes"] + list(LOG.records(tmp_path))[-1]["nodes"]


def test_on_a_cluster(gyges, tmp_path, dask):
    dask.add_worker()
    proof = tmp_path / "proof"
    options = "--scheduler", dask.address, "--task-nodes", 50_000, "--proof", proof
    check(gyges(*SOLVE, *options), proof)
