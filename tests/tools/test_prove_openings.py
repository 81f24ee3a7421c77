"""No opening is proven in a test's time, so most of these tests have a solver that pretends."""

import json
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from gyges_engine import GygesError, Move, ProofError, Rules
from gyges_engine.book.book_file import from_table, pack
from gyges_engine.book.proven_openings import HEADER, INDEX_FILE, read_index
from gyges_engine.game.board import SETUPS
from gyges_engine.solver import Solution
from gyges_engine.solver.campaign import LOG
from gyges_engine.solver.proof_file import Proof, Step, read_proof, write_proof

CLONE = Path(__file__).parents[2]
SCORES = {"113322 223311": 900, "112233 112233": 800, "112323 112233": -700, "121233 112233": 600}
FIRST, SECOND, THIRD, FOURTH = (f"classic-{pair.replace(' ', '-')}" for pair in SCORES)


@pytest.fixture
def tools():
    return SimpleNamespace(
        prove=import_module("prove_openings"), index=import_module("index_proofs")
    )


@pytest.fixture
def collection(tools, tmp_path):
    collection = tools.index.Collection(tmp_path / "clone")
    collection.folder.mkdir(parents=True)
    collection.index.parent.mkdir(parents=True)
    collection.index.write_text(HEADER, encoding="utf-8")
    return collection


@pytest.fixture
def run(tools, collection, tmp_path, monkeypatch, proven):
    """Gives the turns of a run, on a clock of its own. `needs` has each provable pair's seconds."""
    cps = {}
    for pair, cp in SCORES.items():
        south, north = (Move.parse(digits).setup for digits in pair.split())
        cps[south, north] = cps[south[::-1], north[::-1]] = cp
    table = {(south, north): cps.get((south, north), 0) for south in SETUPS for north in SETUPS}
    (book := tmp_path / "book").write_bytes(pack(from_table(Rules.CLASSIC, table, 1), 0))
    turns, had, wanted = [], Counter(), {}

    class Campaign:
        def __init__(self, game, **_):
            self.position = game.position

        def run(self, folder, *, seconds, **_):
            folder.mkdir(exist_ok=True)
            self.name = folder.name
            turns.append((self.name, seconds))
            had[self.name] += seconds

        def outcome(self):
            if had[self.name] < (seconds := wanted.get(self.name, 1e9)) or not seconds:
                return Solution(exhausted=not seconds), None
            cells = self.position.cells
            mirrored = cells[5::-1] + bytes(24) + cells[:-7:-1]
            step = Step(mirrored, Move.parse("f1xe1-b3"), 9)
            return Solution(plies=9), Proof(self.position, 9, [step])

    monkeypatch.setattr(tools.prove, "Campaign", Campaign)
    monkeypatch.setattr(tools.prove, "perf_counter", had.total)
    monkeypatch.setattr(tools.prove.api, "load", lambda *parts: None)

    def as_it_is(proof):
        write_proof(proof, tmp_path / "as it is")
        return (tmp_path / "as it is").read_bytes()

    def run(seconds, needs=(), *, trusting=True, **options):
        turns.clear()
        wanted.update(needs)
        options = {"first_turn": 1, "width": 2, "hash_mb": 1, "book": book} | options
        with monkeypatch.context() as patch:
            if trusting:
                patch.setattr(tools.index, "check", lambda proof, name: None)
                patch.setattr(tools.index, "compact", as_it_is)
            tools.prove.main(tmp_path / "work", seconds, clone=collection.clone, **options)
        return list(turns)

    return run


def test_named_pairs_come_first_then_the_lopsided_and_no_mirror_image(run):
    turns = run(5, pair=["Classic 332121 332211"], width=9)
    assert [name for name, _ in turns[:4]] == [FOURTH, FIRST, SECOND, THIRD]
    assert len(set(turns)) == 5


def test_turns_double_and_a_hard_pair_takes_only_a_share(run):
    turns = run(200)
    assert [seconds for name, seconds in turns if name == FIRST][:5] == [1, 1, 2, 4, 8]
    assert sum(seconds for name, seconds in turns if name == FIRST) <= 50
    assert sum(seconds for _, seconds in turns) == 200
    assert len(dict(turns)) > 20


def test_a_resumed_run_goes_on_as_one_run_would(run, tmp_path):
    whole = run(30)
    (tmp_path / "work" / "turns.jsonl").unlink()
    part = sum(seconds for _, seconds in whole[:7])
    assert run(part) + run(30 - part) == whole


def test_a_proof_is_published_and_settled_pairs_are_left_alone(run, collection):
    run(20, {FIRST: 2, SECOND: 0})
    (opening,) = read_index(collection.index)
    assert str(opening) == "after 113322 223311, South wins within 9 plies, by a1xb1-e3"
    assert f"({FIRST}.proof)" in (collection.folder / "README.md").read_text(encoding="utf-8")
    assert not {FIRST, SECOND} & dict(run(20)).keys()

    written = collection.index.read_bytes()
    collection.index.unlink()
    collection.reindex()
    assert collection.index.read_bytes() == written


def test_a_proof_that_is_not_valid_is_not_published(run, collection):
    with pytest.raises(ProofError):
        run(5, {FIRST: 1}, trusting=False)
    assert (collection.sizes(), read_index(collection.index)) == ([], [])


def test_a_proof_waits_for_room(run, tools, collection, monkeypatch, capsys):
    monkeypatch.setattr(tools.index, "MOST_BYTES", 20)
    run(3, {FIRST: 1})
    assert "no room to publish" in capsys.readouterr().out
    assert (collection.sizes(), read_index(collection.index)) == ([], [])
    monkeypatch.setattr(tools.index, "MOST_BYTES", 200)
    assert run(3) == []
    assert "less room left" in capsys.readouterr().out
    assert len(read_index(collection.index)) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pair": ["113322 223311"]}, "a pair is such as"),
        ({"pair": ["classic 113322 a1-a2"]}, "set up"),
        ({"pair": ["classic+two-rows 113322 223311"]}, "leave out two-rows"),
        ({"rules": ["modern"]}, "no table for modern"),
        ({"first_turn": float("nan")}, "number of seconds"),
    ],
)
def test_refusals(run, options, cause):
    with pytest.raises(GygesError, match=cause):
        run(1, **options)


def test_a_log_of_version_1_resumes_and_a_damaged_one_is_refused(run, tmp_path):
    (tmp_path / "work").mkdir()
    (log := tmp_path / "work" / "turns.jsonl").write_text(
        '{"format":"gyges-proving-turns","version":1,"settings":{}}\n'
        f'{{"pair":"{FIRST}","seconds":50.5,"exhausted":false}}\n',
        encoding="utf-8",
    )
    assert run(1) == [(SECOND, 1)]
    with log.open("a", encoding="utf-8") as file:
        file.write('{"pair":3}\n')
    with pytest.raises(GygesError, match="record 3: it is damaged"):
        run(1)


def test_the_table_of_proofs_is_up_to_date(tools):
    collection = tools.index.Collection(CLONE)
    table = (collection.folder / "README.md").read_text(encoding="utf-8")
    assert table == collection.table(read_index(INDEX_FILE))


def prove(folder, collection, *arguments):
    tool = CLONE / "tools" / "prove_openings.py"
    command = [sys.executable, tool, folder, "--hash", "8", "--clone", collection.clone, *arguments]
    return subprocess.check_output(command, encoding="utf-8", timeout=600)


def test_with_the_real_solver(collection, tmp_path):
    said = prove(tmp_path, collection, "--time", "0.3", "--pair", "modern 321123 321123")
    assert said.startswith("modern-321123-321123: open, after 0 s and ")
    assert any(LOG.records(tmp_path / "modern-321123-321123"))


@pytest.mark.slow
def test_a_real_proof_goes_from_its_log_to_the_index(collection, tmp_path):
    proof = read_proof(CLONE / "docs" / "proofs" / f"{FIRST}.proof")
    (folder := tmp_path / FIRST).mkdir()
    LOG.create(folder, {"position": str(proof.root), "rules": "classic"})
    steps = list(map(str, proof.steps))
    task = {"result": "win", "path": [], "nodes": 1, "plies": proof.plies, "steps": steps}
    with (folder / LOG.file_name).open("a", encoding="ascii") as file:
        file.write(json.dumps(task) + "\n")
    prove(tmp_path, collection, "--time", "1", "--pair", "classic 113322 223311")
    (opening,) = read_index(collection.index)
    assert opening in read_index(INDEX_FILE)
