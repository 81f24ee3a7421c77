import json
from pathlib import Path

import pytest

from gyges_engine import Score
from gyges_engine.records import parse_records

REVIEWED = Path(__file__).parents[1] / "data" / "records" / "reviewed-v1.pgn"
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
    assert lines[row].split()[5] == "obvious"
    below = [line.strip() for line in lines[row + 1 : row + 3]]
    assert below == ["This move lost the game.", "South wins by c1-goal."]
    assert lines[-2:] == ["North: blunder 1", "North lost the game with 1... c6xa6-e2."]


def test_json(review):
    first, second = map(json.loads, review("--json", stdin=GAME * 2).out.splitlines())
    assert (first["game"], second["game"], first["moves"]) == (1, 2, second["moves"])
    blunder = first["moves"][1]
    assert (blunder["side"], blunder["score"]) == ("north", {"win": -2})
    assert (blunder["difficulty"], blunder["lost_the_game"]) == ("obvious", True)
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
        (["--player", "A", "--pgn"], "leave out --pgn"),
        (["--player", "Zed"], "'Zed' plays in no game: those who play most are '[bold]A"),
        (["--option", "Hash"], "NAME=VALUE"),
        (["--engine", "./no-such-engine"], "no-such-engine"),
        (["--time", "inf"], "number of seconds"),
    ],
)
def test_refusals(review, flags, message):
    assert message in review(*flags).refusal()


def test_a_row_has_one_viewpoint(review):
    moves = json.loads(review("--json").out)["moves"]
    norths = Score(**moves[1]["best"]["score"]).win_chance
    row = next(line for line in review().out.splitlines() if line.split()[1:2] == ["c6xa6-e2"])
    assert row.endswith(f"({min(max(1 - norths, 0.01), 0.99):.0%})")


def test_a_new_review_replaces_the_old(review):
    once = review("--pgn").out
    assert review("--pgn", stdin=once.encode()).out == once


def test_the_first_releases_verdicts_stay_as_comments(review):
    (old,) = parse_records(REVIEWED.read_bytes())
    (new,) = parse_records(review("--pgn", stdin=REVIEWED.read_bytes()).out)
    assert (new.comments, new.marks) == (old.comments, old.marks)
    assert new.comments[3].startswith("mine South 21%. Blunder.")


@pytest.mark.parametrize("rules", ["classic", "classic+two-rows"])
def test_a_proven_pair_is_marked(review, proven, rules):
    proven("classic 113322 223311 win 43 a1xc1-e3", "classic 113322 112233 loss 8")
    game = b"223311 113322"
    south, north = json.loads(review("--json", "--rules", rules, stdin=game).out)["moves"]
    assert (south["proven"]["north"], south["proven"]["winner"]) == ("332211", "north")
    assert (north["proven"]["plies"], north["proven"]["move"]) == (43, "f1xd1-b3")
    table = review("--rules", rules, stdin=game).out
    assert "Proven: after 223311 113322, South wins within 43 plies, by f1xd1-b3." in table
    assert "Proven" not in review("--rules", "modern", stdin=game).out


def test_the_book_on_each_set_up(review, gyges, monkeypatch):
    monkeypatch.setenv("GYGES_BOOK", str(REVIEWED.parents[1] / "book-v1.book"))
    south, north = json.loads(review("--json", stdin=b"321123 123321").out)["moves"]
    answer = json.loads(gyges("openings", "321123", "--json").out)
    assert (south["judgement"], south["best"]) == ("set-up", None)
    assert (south["book"]["rank"], south["book_best"]["rank"]) == (answer["rank"], 1)
    assert north["book_best"]["setup"] == answer["replies"][0]["setup"]
    assert f"book: {south['book']['tier']} " in review(stdin=b"321123").out


def test_a_players_games_are_summed_up(review):
    games = """[White "B"] [Black "Zoë"] 331221 113232 b1-d3 c6xa6-e2 c1-goal
        [White "ZOE\u0308"] [Black "B"] 321123 321123 1/2-1/2
        [White "B"] [Black "C"] 321123 321123 1-0
        [White "B"] [Black "zoë"] 321123 113232 0-1""".encode()
    summary = json.loads(review("--player", "Zoë", "--json", stdin=games).out)
    counts = {"games": 3, "wins": 1, "draws": 1, "losses": 1, "unfinished": 0, "score": 0.5}
    assert (summary["results"], summary["moves"], summary["errors"]["blunder"]) == (counts, 1, 1)
    assert summary["difficulties"]["obvious"] == 1
    setups = [(each["side"], each["setup"], each["games"]) for each in summary["setups"]]
    assert setups == [("south", "321123", 1), ("north", "113232", 2)]
    last = review("--player", "zoë", stdin=games).out.splitlines()[-1]
    assert last.split() == ["North", "113232", "2", "1", "0", "1", "0", "50%"]


def test_several_files_and_skipping(gyges, tmp_path):
    (tmp_path / "a").write_bytes(b"a1-a2\n" + GAME)
    run = gyges("review", tmp_path / "a", "-", "--depth", 1, "--json", "--skip-bad", stdin=GAME)
    assert (run.status, [json.loads(line)["game"] for line in run.out.splitlines()]) == (2, [2, 3])
