"""The shipped puzzles, their file, and mining more."""

from collections import Counter
from pathlib import Path

import pytest
from engine.oracle import label, replay

from gyges_engine import FileError, Game, Limit, Position, solve
from gyges_engine.analysis.mining import Miner, canonical_key
from gyges_engine.analysis.puzzles import DISTANCES, GRADES, HEADER, read_puzzles, shipped_puzzles
from gyges_engine.records import Record
from gyges_engine.solver import verifier
from gyges_engine.solver.solver import Solver

SAMPLE = Path(__file__).parents[1] / "data" / "puzzles-v1.txt"
RULES = ["classic", "modern"]


def confirm(puzzle):
    position, plies = puzzle.position, puzzle.plies
    solver = Solver(position)
    solution = solver.solve(position, Limit(mate=plies), shortest=True)
    assert solution.plies == plies, label(position)
    verifier.check(solver.proof(position, plies), label(position))
    children = {position.play(move) for move in position.safe_moves()}
    winning = [each for each in children if solver.prover.settle(each, [plies - 1]).proven]
    assert winning == [position.play(puzzle.line[0])], label(position)


@pytest.mark.parametrize("rules", RULES)
def test_300_are_shipped_and_each_line_wins(rules):
    puzzles = shipped_puzzles(rules)
    assert len({canonical_key(puzzle.position) for puzzle in puzzles}) == len(puzzles) == 300
    assert {puzzle.plies for puzzle in puzzles} == set(DISTANCES)
    grades = [puzzle.grade for puzzle in puzzles]
    assert (grades, set(grades)) == (sorted(grades), set(GRADES))
    for puzzle in puzzles:
        assert replay(puzzle.position, puzzle.line).winner is puzzle.position.turn


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("stride", [30, pytest.param(1, marks=pytest.mark.slow)])
def test_shipped_puzzles_are_proven_and_have_one_solution(rules, stride):
    for puzzle in shipped_puzzles(rules)[::stride]:
        confirm(puzzle)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_as_people_save_it(tmp_path, encoding):
    clean, text = read_puzzles(SAMPLE), SAMPLE.read_text("ascii")
    assert Counter(puzzle.plies for puzzle in clean) == {3: 2, 5: 2}
    edited = f"My puzzles\n\n{text}# Again\n{text}".replace("\t", "  ").replace("\n", "\r\n")
    (tmp_path / "mine").write_bytes(edited.encode(encoding))
    assert read_puzzles(tmp_path / "mine") == clean * 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (HEADER, "gyges-puzzles 2", "line 1: this release reads gyges-puzzles 1"),
        (HEADER, "", "not a file of puzzles"),
        ("modern", "chess", "line 2: unknown rules"),
        ("\t3\t", "\t7\t", "the line must be 7 moves"),
        ("\t3\t", "\t2\t", "not 2"),
        (" s\t", " n\t", "is illegal"),
        ("\t3\t", "\t", "expected the rules"),
    ],
)
def test_a_bad_file(tmp_path, old, new, cause):
    (tmp_path / "bad").write_text(SAMPLE.read_text("ascii").replace(old, new), "ascii")
    with pytest.raises(FileError, match=cause):
        read_puzzles(tmp_path / "bad")


def test_mining_self_play(gyges, tmp_path):
    command = "puzzles", "--count", 3, "--plies", 3, "--plies", 5, "--seed", 4
    run = gyges(*command)
    (tmp_path / "mined").write_text(run.out, "ascii")
    puzzles = read_puzzles(tmp_path / "mined")
    assert sorted(puzzle.plies for puzzle in puzzles) == [3, 3, 5]
    for puzzle in puzzles:
        confirm(puzzle)
    assert gyges(*command).out == run.out


@pytest.mark.parametrize(
    "again",
    [
        "000000/010000/010230/030120/002132/030000 s",
        "000030/231200/021030/032010/000010/000000 n",
    ],
    ids=["seats changed", "mirrored"],
)
def test_a_puzzle_is_mined_once(again):
    first, miner = Position.parse("030000/002132/030120/010230/010000/000000 n"), Miner()
    assert Miner().mine([Position.parse(again)], [3])
    assert miner.mine([first], [3])
    assert miner.mine([Position.parse(again)], [3]) is None


def test_mining_a_pgn_file(gyges, tmp_path):
    known, records = read_puzzles(SAMPLE), []
    for puzzle in known:
        game = Game(puzzle.position)
        for move in solve(puzzle.position, Limit()).pv:
            game.push(move)
        records.append(Record.from_game(game).pgn())
    (tmp_path / "games.pgn").write_text("".join(records), "ascii")
    (tmp_path / "mined").write_text(gyges("puzzles", tmp_path / "games.pgn").out, "ascii")
    mined = read_puzzles(tmp_path / "mined")
    assert [(p.position, p.plies) for p in mined] == [(p.position, p.plies) for p in known]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--plies", 4], "not 4"), (["x", "--seed", 1], "--seed"), (["missing"], "cannot read")],
)
def test_bad_arguments(gyges, arguments, cause):
    assert cause in gyges("puzzles", *arguments).refusal()
