import re
from functools import reduce

import pytest
from fake_engine import command

from gyges_engine import LimitError, Position
from gyges_engine.protocol import EngineError
from gyges_engine.tournament.compliance.perft_check import compare_each

SMALL = Position.parse("100000/020000/000000/000000/001000/002000 s")
RULES_DIFFER = "201123/000000/000030/300000/000000/221301 s"


def compare_perft(engine, position, depth):
    (comparison,) = compare_each(engine, [position], depth)
    return comparison


def test_a_sound_engine_agrees_at_every_depth(perft_table):
    text, rules, counts = min(
        (row for row in perft_table if len(row[2]) > 1 and row[2][1]), key=lambda row: row[2][1]
    )
    comparison = compare_perft(command(), Position.parse(text, rules), 2)
    assert comparison.agrees
    assert str(comparison) == f"Fake agrees at depth 2: {counts[1]}"


def test_set_up_moves_are_compared_too():
    assert compare_perft(command("--dialect", "ugi"), Position.parse("startpos"), 2).count == 8100


def test_a_missing_move_is_traced_to_the_nearest_position_that_lacks_it():
    comparison = compare_perft(command("--quirk", "no-drops-on-a2"), SMALL, 5)
    difference = comparison.difference
    assert difference.position == reduce(Position.play, difference.path, SMALL)
    assert (comparison.depth, len(difference.path)) == (4, 3)
    assert comparison.count < comparison.expected
    assert re.fullmatch(r"it lacks ..x..-a2, which steps on .*", difference.fault)
    assert f"Position: {difference.position}" in str(comparison)
    assert f"Moves:    {' '.join(map(str, difference.path))}\n" in str(comparison)


@pytest.mark.parametrize(
    ("quirk", "fault"),
    [
        ("extra-move", "it lists 'a1-f6', but a1-f6 is illegal: the 1 on a1 has no route to f6"),
        ("repeated-move", "it lists a1-a2 twice"),
        ("miscount", "Asked after that move it agrees"),
        ("no-history", "it misplays the moves"),
    ],
)
def test_each_kind_of_fault_is_told_apart(quirk, fault):
    # Ignoring the history shows only in the descent, which the miscount sets off.
    quirks = ("--quirk", quirk, "--quirk", "miscount")
    assert fault in compare_perft(command(*quirks), SMALL, 2).difference.fault


def test_an_engine_of_other_rules_is_recognised():
    engine = command("--no-rules", "--rules", "classic")
    comparison = compare_perft(engine, Position.parse(RULES_DIFFER, "modern"), 1)
    assert (comparison.count, comparison.expected) == (587, 592)
    assert comparison.difference.fault.endswith("(its moves are those of the classic rules)")


@pytest.mark.parametrize("dialect", ["uci", "helios"])
def test_an_engine_without_perft_is_an_error(dialect):
    engine = command("--quirk", "no-perft", "--dialect", dialect)
    with pytest.raises(EngineError, match="has no `go perft`"):
        compare_perft(engine, Position.parse("standard", "helios"), 2)


def test_depth_zero_compares_nothing_and_is_refused():
    with pytest.raises(LimitError, match="from 1"):
        compare_perft(command(), SMALL, 0)
