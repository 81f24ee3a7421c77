import json

import pytest

from gyges_engine.records import parse_records

GAME = b"""[White "[bold]A\x1b[2J :smile:"]
[FEN "331221/000000/000000/000000/000000/113232 s"]
1. b1-d3 {mine} c6xa6-e2!! $14 2. c1-goal! 1-0
"""


@pytest.fixture
def review(gyges):
    return lambda *flags, stdin=GAME: gyges("review", "-", "--depth", 2, *flags, stdin=stdin)


def test_the_table(review):
    lines = review().out.splitlines()
    assert lines[0] == "[bold]A [2J :smile: (South) against North: 1-0"
    row = next(number for number, line in enumerate(lines) if "c6xa6-e2" in line.split()[1:2])
    assert lines[row].split()[:5] == ["1...", "c6xa6-e2", "100%", "#" * 10, "blunder"]
    assert lines[row + 1].strip() == "South wins by c1-goal."
    assert lines[-1] == "North: blunder 1"


def test_json(review):
    first, second = map(json.loads, review("--json", stdin=GAME * 2).out.splitlines())
    assert (first["game"], second["game"], first["moves"]) == (1, 2, second["moves"])
    blunder = first["moves"][1]
    assert (blunder["side"], blunder["score"]) == ("north", {"win": -2})
    assert (blunder["refutation"], blunder["held"][0]) == (["c1-goal"], blunder["best"])


def test_annotated_pgn_is_the_same_game(review):
    out = review("--pgn").out
    (annotated,) = parse_records(out)
    (original,) = parse_records(GAME)
    assert annotated.moves == original.moves
    assert (annotated.comments, annotated.marks) == (original.comments, original.marks)
    assert "{[%verdict blunder (loss in 2); best " in out


def test_one_game_of_a_file_with_bad_ones(review):
    games = b"a1-a2\n" + GAME
    assert json.loads(review("--game", 2, "--json", stdin=games).out)["result"] == "1-0"
    assert "game 1, line 1" in review("--game", 1, stdin=games).refusal()
    assert review("--game", 3, stdin=games).refusal() == "there is no game 3: the last is game 2"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--json", "--pgn"], "choose one"),
        (["--option", "Hash"], "NAME=VALUE"),
        (["--engine", "./no-such-engine"], "no-such-engine"),
        (["--time", "inf"], "number of seconds"),
    ],
)
def test_refusals(review, flags, message):
    assert message in review(*flags).refusal()
