import subprocess
import sys
from pathlib import Path

from gyges_engine import Position

TOOL = Path(__file__).parents[2] / "tools" / "make_openings.py"


def make(*arguments):
    command = [sys.executable, TOOL, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)


def test_openings_differ_are_playable_and_depend_on_the_seed():
    lines = make("--count", "6", "--rules", "modern").stdout.splitlines()
    positions = {Position.parse(line, "modern") for line in lines}
    assert len(positions) == 6
    assert all(position.safe_moves() and not position.in_setup for position in positions)
    assert make("--count", "5", "--rules", "modern", "--seed", "2").stdout.splitlines() != lines[:5]


def test_unknown_rules():
    refused = make("--rules", "chess")
    assert (refused.returncode, "'chess'" in refused.stderr) == (2, True)
