import json
import os
import signal

import pytest

from gyges_engine import Game, Side
from gyges_engine.prover.prover import Prover

WIN_IN_3 = "000000/000000/310200/221110/003200/030300 s"
HELIOS_TEST = ["002130/300300/021100/002000/000200/030100", "--rules", "helios"]


def test_a_proof_is_written_and_verified(gyges, tmp_path):
    proof = tmp_path / "a proof"
    run = gyges("solve", *HELIOS_TEST, "--shortest", "--proof", proof, "--hash", 8, "--threads", 2)
    assert "Result: win in 11\nMove: " in run.out
    checked = gyges("verify", proof)
    assert (checked.status, checked.err) == (0, "")
    assert "South wins within 11 plies" in checked.out

    proof.write_bytes(proof.read_bytes()[:-20])
    refused = gyges("verify", proof)
    assert (refused.status, refused.out) == (1, "")
    assert "cut short" in refused.err


def test_json(gyges):
    solution = json.loads(gyges("solve", WIN_IN_3, "--json").out)
    assert (solution["result"], solution["plies"], len(solution["pv"])) == ("win", 3, 3)
    assert solution["move"] == solution["pv"][0]
    assert solution["nodes"] > 0 <= solution["time"]


def test_unknown(gyges, tmp_path):
    run = gyges("solve", "--nodes", 1000, "--json", "--proof", tmp_path / "proof")
    solution = json.loads(run.out)
    assert (solution["result"], solution["plies"], solution["move"]) == ("unknown", None, None)
    assert (run.status, list(tmp_path.iterdir())) == (0, [])
    assert "was not written" in run.err
    assert "neither side can force a goal so soon" in gyges("solve", "--plies", 3).out


def test_a_file_gives_one_line_for_each_position(gyges):
    text = f"My positions\r\n\r\n{WIN_IN_3}\r\nstandard # hard\r\n".encode("utf-16")
    first, second = gyges("solve", "--file", "-", "--nodes", 50_000, stdin=text).out.splitlines()
    assert first.split("\t")[:2] == [WIN_IN_3, "win in 3"]
    assert second.split("\t")[1:] == ["unknown", "", ""]


def test_ctrl_c_keeps_a_win_that_is_proven_but_not_yet_shortened(gyges, tmp_path, monkeypatch):
    settle = Prover.settle

    def interrupted(prover, *question):
        if "trying" in prover.doing:
            signal.raise_signal(signal.SIGINT)
        return settle(prover, *question)

    monkeypatch.setattr(Prover, "settle", interrupted)
    run = gyges("solve", *HELIOS_TEST, "--shortest", "--proof", tmp_path / "proof")
    assert (run.status, gyges("verify", tmp_path / "proof").status) == (130, 0)
    assert "Result: win within" in run.out


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_proof_is_written_through_a_link(gyges, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "proof")
    gyges("solve", WIN_IN_3, "--proof", tmp_path / "link")
    assert gyges("verify", tmp_path / "proof").status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "proof"]


def test_a_long_run_shows_progress(gyges, monkeypatch):
    monkeypatch.setattr("gyges_engine.cli.solve._FIRST_REPORT_SECONDS", 0)
    monkeypatch.setattr("gyges_engine.prover.prover._POLL_SECONDS", 0.001)
    assert "nodes: looking for a proof" in gyges("solve", "--nodes", 1_000_000).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "startpos"], "until both players have set up"),
        (["solve", "--time", "nan"], "--time"),
        (["solve", "--out", "x", "--shortest"], "--shortest cannot be combined with --out"),
        (["solve", "--file", "x", "--proof", "y"], "--proof cannot be combined with --file"),
        (["solve", "--task-nodes", 5], "needs --out"),
        (["solve", "--proof", "no/such/folder"], "cannot write"),
        (["verify", "no such file"], "cannot read no such file"),
    ],
)
def test_bad_input(gyges, arguments, cause):
    assert cause in gyges(*arguments).refusal()


@pytest.mark.parametrize("options", [["--shortest"], [], ["--out", "run"]], ids=str)
def test_a_win_goes_round_the_repetitions_of_the_moves(gyges, tmp_path, monkeypatch, options):
    """The win in 3 begins with a move that would repeat a position for the third time."""
    monkeypatch.chdir(tmp_path)
    start = "000000/000000/003130/001300/212100/032002 n"
    moves = "c6xc5-c6 e3xa5-c2 c6xc5-c6 c2xa5-e3 c6xc5-c6 e3xa5-c2 c6xc5-c6"
    run = gyges("solve", start, "--moves", moves, *options, "--json", "--proof", "proof")
    solution, game = json.loads(run.out), Game(start)
    assert solution["plies"] == 5 if "--shortest" in options else solution["plies"] >= 5
    for move in moves.split() + solution["pv"]:
        game.push(move)
    assert (game.outcome().winner, len(solution["pv"])) == (Side.SOUTH, solution["plies"])
    assert gyges("verify", "proof").status == 0


def test_a_game_that_is_drawn_already_has_no_winner(gyges):
    run = gyges("solve", "standard", "--moves", *["c1xd1-c1", "c6xd6-c6"] * 2)
    assert "Result: unknown (the game is over: draw (repetition))" in run.out


def test_a_proof_does_not_replace_the_record(gyges, tmp_path):
    (record := tmp_path / "game").write_text(f"{WIN_IN_3}\nb3xb6-e5\n", "ascii")
    assert str(record) in gyges("solve", "--load", record, "--proof", record).refusal()
    assert record.read_text("ascii").endswith("b3xb6-e5\n")
