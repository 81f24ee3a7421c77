import subprocess
import sys
from pathlib import Path

from gyges_engine import Side
from gyges_engine.records import parse_records

TOOL = Path(__file__).parents[2] / "tools" / "label_games.py"


def test_each_network_gives_souths_chance_after_the_set_ups_and_each_move():
    command = [sys.executable, TOOL, "1", "--nodes", "2000", "--other", "hand-written"]
    rules, moves, *labels = subprocess.check_output(command, encoding="utf-8").split("\t")
    (record,) = parse_records(moves, rules)
    last = {Side.SOUTH: "100.0", Side.NORTH: "0.0", None: "50.0"}[record.positions[-1].winner]
    shipped, other = map(str.split, labels)
    assert shipped != other
    for chances in shipped, other:
        assert (len(chances), chances[-1]) == (len(record.moves) - 1, last)
