import shlex
import sys

import pytest
from fake_engine import command

from gyges_engine import Position
from gyges_engine.benchmark.positions import shipped

FORGETFUL_ENGINE = """
from gyges_engine import Position
from gyges_engine.protocol.server import main

every_move = Position.legal_moves
Position.legal_moves = lambda position: every_move(position)[1:]
main()
"""


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ([0], 1),
        ([0, "--divide"], 1),
        ([2], 57294),
        ([2, "standard", "--rules", "modern"], 57330),
        ([2, "startpos"], 8100),
        (["--moves", "321123", "321123", 1, "startpos"], 224),
        ([3, "--threads", 2, "--hash", 1], 16654346),
        ([1, "1" + "0" * 35, "south-won", "--divide"], 0),
    ],
)
def test_the_output_is_the_count_alone(gyges, arguments, count):
    assert gyges("perft", *arguments) == (0, f"{count}\n", "")


def test_divide_gives_the_count_below_each_move_then_the_total(gyges):
    *lines, total = gyges("perft", 2, "--divide").out.splitlines()
    position = Position.parse("standard")
    assert total == "57294"
    assert sorted(lines) == sorted(
        f"{move}: {len(position.play(move).legal_moves())}" for move in position.legal_moves()
    )


def test_an_engine_that_counts_as_we_do_passes(gyges):
    run = gyges("perft", 2, "--engine", shlex.join([sys.executable, "-m", "gyges_engine.protocol"]))
    assert (run.status, run.out.splitlines()[-1]) == (0, "57294")


def test_an_engine_that_counts_otherwise_fails(gyges, tmp_path):
    script = tmp_path / "forgetful.py"
    script.write_text(FORGETFUL_ENGINE, encoding="utf-8")
    run = gyges("perft", 1, "--engine", shlex.join([sys.executable, str(script)]))
    assert run.status == 1
    assert "it counts 223, and we count 224" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "DEPTH"),
        (["deep"], "integer"),
        ([-1], "DEPTH"),
        (["--divide", -12, "standard"], "DEPTH"),
        ([1, "--colour"], "No such option"),
        ([65], "64"),
        ([1, "--threads", 0], "--threads"),
        ([1, "--hash", 10**9], "--hash"),
        ([1, "--engine", "no-such-engine"], "no-such-engine"),
        ([1, "--engine", "self", "--divide"], "cannot be combined"),
        ([1, "--suite", "standard"], "leave out POSITION"),
        ([1, "--suite", "--file", "-"], "leave out POSITION"),
        ([1, "--suite", "--divide"], "one position"),
        ([1, "--file", "no-such-file", "--engine", "self"], "no-such-file"),
        ([0, "--suite", "--engine", "self"], "from 1 to 64"),
    ],
)
def test_refusals(gyges, arguments, cause):
    assert cause in gyges("perft", *arguments).refusal()


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios"])
def test_the_suite_s_moves_are_the_referee_s(gyges, rules):
    referee = shlex.join(command("--no-rules", "--rules", rules))
    run = gyges("perft", 1, "--suite", "--rules", rules, "--engine", referee)
    *rows, verdict, total = run.out.splitlines()
    assert (run.status, verdict) == (0, "Fake agrees at depth 1 in every position")
    assert [row.split("\t")[0] for row in rows] == list(map(str, shipped("perft-suite", rules)))
    assert int(total) == sum(int(row.split("\t")[1]) for row in rows)


def test_the_suite_is_as_awkward_as_it_says():
    positions = shipped("perft-suite", "classic")
    assert all(sum(map(bool, position.cells)) == 12 for position in positions)
    assert sum(not position.legal_moves() for position in shipped("perft-suite", "helios")) >= 4
    longest = max(positions, key=lambda position: len(position.legal_moves()))
    assert len(longest.legal_moves()) > 1700
    assert max(len(positions[8].route(move)) for move in positions[8].legal_moves()) == 10


def test_every_position_that_differs_is_listed_and_the_first_is_shown(gyges):
    run = gyges("perft", 1, "--suite", "--engine", shlex.join(command("--quirk", "no-drops-on-a2")))
    differing = [line.split("\t")[0] for line in run.out.splitlines() if "\tdiffers" in line]
    assert (run.status, run.out.count("Fault:")) == (1, 1)
    assert (
        f"{len(differing)} of {len(shipped('perft-suite', 'classic'))} positions differ" in run.out
    )
    assert f"Position: {differing[0]}" in run.out
    assert all(position.endswith(" n") for position in differing)


@pytest.mark.parametrize(
    ("engine", "encoding"), [([], "utf-8-sig"), ([], "utf-16"), (["--engine", "self"], "utf-8")]
)
def test_a_file_gets_a_row_for_each_position_and_then_the_sum(gyges, tmp_path, engine, encoding):
    path = tmp_path / "positions.txt"
    path.write_bytes("My positions\r\n\r\nStandard \r\n# Gygès\r\nstartpos".encode(encoding))
    lines = gyges("perft", 2, "--file", path, *engine).out.splitlines()
    assert [line.split("\t")[1] for line in lines[:2]] == ["57294", "8100"]
    assert lines[-1] == "65394"
