import json
from functools import wraps

import pytest

from gyges_engine import Position, __version__
from gyges_engine.benchmark import measure
from gyges_engine.engine import signature
from gyges_engine.kernel import api
from gyges_engine.kernel.jit.target import CODE_PATH

WINNING = "201123/000000/000030/300000/000000/221301 n"


@pytest.fixture(autouse=True)
def _brief(monkeypatch):
    monkeypatch.setattr(measure, "LOOP_SECONDS", 0)
    monkeypatch.setattr(measure, "PERFT_SECONDS", 0)
    monkeypatch.setattr(signature, "DEPTH", 2)


def test_json(gyges):
    run = gyges("bench", "--json", "--rules", "helios")
    report = json.loads(run.out)
    assert run.status == 0
    loops = ["move_sets", "move_list", "win_test", "win_test_single", "losing_moves"]
    for name in [*loops, "perft_bulk", "perft_no_bulk", "search"]:
        assert report[name] > 0
        assert report["spread"][name] >= 0
        assert report["repeats"][name] == 3
    for name in loops:
        assert report["cycles"][name] == pytest.approx(report[name] * report["clock_ghz"], rel=0.2)
    assert report["checksums"]["move_list"] == 303_983
    assert report["checksums"]["perft_no_bulk"] == 16_825_500
    assert (report["positions"], report["rules"]) == (1000, "helios")
    assert report["code_path"] == CODE_PATH
    assert report["versions"]["gyges_engine"] == __version__
    assert report["processor"]


def test_rules_with_options(gyges):
    report = json.loads(gyges("bench", "--json", "--rules", "modern+two-rows+no-replacement").out)
    assert report["rules"] == "modern+no-replacement+two-rows"
    assert report["checksums"]["perft_bulk"] == 18_157_324


def test_a_file_changes_the_loops_and_not_the_signature(gyges, tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text(f"My positions\r\n\r\nstandard\r\n{WINNING}  # a win\r\n", encoding="utf-16")
    report = json.loads(gyges("bench", "--positions", file, "--rules", "modern", "--json").out)
    moves = 224 + len(Position.parse(WINNING, "modern").legal_moves())
    assert report["positions"] == 2
    assert (report["checksums"]["move_sets"], report["checksums"]["win_test"]) == (moves, 1)

    lines = gyges("bench").out.splitlines()
    assert "1,000 positions, classic rules" in lines
    assert sum(line.startswith("perft, ") for line in lines) == 2
    assert lines[-1] == f"signature {report['signature']}"


@pytest.mark.parametrize("loop", ["move_list", "win_test"])
def test_a_loop_that_does_nothing_fails(gyges, monkeypatch, loop):
    monkeypatch.setattr(api.timing, loop, wraps(getattr(api.timing, loop))(lambda *_: 0))
    run = gyges("bench")
    assert (run.status, run.out) == (1, "")
    assert f"gyges: {loop}, on positions with wins, gave the checksum 0" in run.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no position"),
        ("standard\n321123/000000\n", "line 2"),
        ("standard\nstartpos\n", "position 2, 000000/"),
        (WINNING.replace(" n", " south-won"), "is already won"),
    ],
)
def test_bad_files(gyges, tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text, encoding="utf-8")
    assert message in gyges("bench", "--positions", tmp_path / "bad.txt").refusal()


def test_bad_options(gyges, tmp_path):
    assert "cannot read" in gyges("bench", "--positions", tmp_path / "none.txt").refusal()
    assert "unknown rules 'chess'" in gyges("bench", "--rules", "chess").refusal()
