"""`--load`, `--game` and `--ply` give `analyse`, `solve` and `diagram` the same position."""

import json

import pytest

GAMES = b"""321123 321123 a1xb1-d2 c6-c5

[Rules "modern"]
1. 331221 113232 2. b1-d3 c6xa6-e2 3. c1-goal 1-0

[White "bad"]
1. a1-a4
"""
SECOND = ["startpos", "--rules", "modern", "--moves", "331221 113232 b1-d3"]
COMMANDS = [["analyse", "--depth", 2, "--json"], ["solve", "--plies", 1, "--json"], ["diagram"]]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("loading", "spelt_out"),
    [
        ([], ["startpos", "--moves", "321123 321123 a1xb1-d2 c6-c5"]),
        (["--game", 2, "--ply", 3], SECOND),
        (["--game", 2, "--ply", -2], SECOND),
        (["--game", 2, "--ply", 0, "--moves", SECOND[-1]], SECOND),
        (["--game", 2, "--ply", 3, "--rules", "classic"], ["startpos", *SECOND[3:]]),
    ],
)
def test_a_record_gives_the_position(gyges, command, loading, spelt_out):
    def result(*arguments):
        out = gyges(*command, *arguments, stdin=GAMES).out
        return {**json.loads(out), "time": 0} if "--json" in command else out

    assert result("--load", "-", *loading) == result(*spelt_out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ply", 0], "they need --load"),
        (["--load", "-", "standard"], "leave out POSITION"),
        (["--load", "-", "--file", "-"], "leave out --load"),
        (["--load", "-", "--ply", 5], "there is no ply 5: the last is ply 4"),
        (["--load", "-", "--game", 3], "game 3, line 7: a1-a4 is illegal"),
        (["--load", "-", "--game", 4], "there is no game 4: the last is game 3"),
        (["--load", "missing.pgn"], "cannot read missing.pgn"),
    ],
)
def test_refusals(gyges, arguments, message):
    assert message in gyges("analyse", *arguments, stdin=GAMES).refusal()
