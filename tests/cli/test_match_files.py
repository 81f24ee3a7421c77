"""A match's files, when the disk is full or another program has one open."""

import errno
import json
import shutil
import sys
from pathlib import Path

import matches
import pytest
from full_disk import needs_a_size_limit, run_on_a_full_disk
from matches import assert_complete, logged, pgn_tags

GYGES = [sys.executable, "-m", "gyges_engine"]
MATCH = ["match", "random", "random", "--games", "4", "--max-plies", "4", "--seed", "1", "--json"]
out = matches.out  # A fixture.


@pytest.fixture
def half_played(gyges, out):
    """A folder with two of the four games."""
    assert gyges(*MATCH, "--out", out).status == 0
    log = out / "games.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:3]))
    (out / "games.pgn").write_bytes(b"")
    return out


def hold_open(monkeypatch, refusals):
    """Windows refuses to replace an open file, and blames the file that would replace it."""
    replace, left = Path.replace, iter(range(refusals))

    def refuse(draft, target):
        if Path(target).name == "games.pgn" and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)


def test_a_pgn_that_is_open_on_resuming_is_written_at_the_end(gyges, half_played, monkeypatch):
    hold_open(monkeypatch, refusals=1)
    run = gyges(*MATCH, "--out", half_played)
    assert f"cannot write {half_played / 'games.pgn'}: Access is denied. The match goes" in run.err
    assert run.status == 0
    assert_complete(half_played, json.loads(run.out), 4)


def test_a_pgn_that_stays_open_is_written_by_the_next_run(gyges, half_played, monkeypatch):
    hold_open(monkeypatch, refusals=2)
    run = gyges(*MATCH, "--out", half_played)
    assert (run.status, len(logged(half_played)), pgn_tags(half_played, "Round")) == (0, 4, [])
    assert "resuming the match writes it again" in run.err
    assert [path.name for path in half_played.glob("games.pgn*")] == ["games.pgn"]
    assert_complete(half_played, json.loads(gyges(*MATCH, "--out", half_played).out), 4)


def test_a_pgn_that_is_locked_in_mid_match_is_written_at_the_end(gyges, half_played, monkeypatch):
    open_path = Path.open

    def refuse(path, mode="r", *arguments, **options):
        if (path.name, mode) == ("games.pgn", "ab"):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return open_path(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    run = gyges(*MATCH, "--out", half_played)
    assert run.err.count("games.pgn: Permission denied") == 1
    assert_complete(half_played, json.loads(run.out), 4)


@needs_a_size_limit
def test_a_full_disk_under_the_log_is_named_and_the_match_resumes(gyges, half_played):
    log = half_played / "games.jsonl"
    refused = run_on_a_full_disk([*GYGES, *MATCH, "--out", half_played], log.stat().st_size + 20)
    assert refused.stderr.splitlines()[-1].startswith(f"gyges: cannot write {log}: ")
    assert_complete(half_played, json.loads(gyges(*MATCH, "--out", half_played).out), 4)


@needs_a_size_limit
def test_a_full_disk_under_the_protocol_log_is_named(tmp_path):
    log = tmp_path.resolve() / "traffic.log"
    refused = run_on_a_full_disk(
        [*GYGES, *MATCH, "--protocol-log", log, "--out", tmp_path], room=10
    )
    assert refused.stderr.splitlines()[-1].startswith(f"gyges: cannot write {log}: ")


@needs_a_size_limit
def test_a_full_disk_leaves_the_old_report(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "data" / "match-v1" / "games.jsonl", tmp_path)
    page = tmp_path / "page.html"
    page.write_bytes(b"old")
    refused = run_on_a_full_disk([*GYGES, "report", tmp_path, "--out", page], room=50)
    (line,) = refused.stderr.splitlines()
    assert line.startswith(f"gyges: cannot write {page}: ")
    assert page.read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.jsonl", "page.html"]
