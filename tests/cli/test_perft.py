import shlex
import sys

import pytest

from gyges_engine import Position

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
    ],
)
def test_refusals(gyges, arguments, cause):
    assert cause in gyges("perft", *arguments).refusal()
