import json
import re
from pathlib import Path

import pytest
from engine.oracle import cut_short_move

from gyges_engine import Analysis, Engine, Game, Limit, Line, Move, Position, Score
from gyges_engine.cli import analyse
from gyges_engine.cli.json_objects import line_object
from gyges_engine.game.move import split_moves
from gyges_engine.terminal.texts import repetition_note

QUIET = "201123/000000/000030/300000/000000/221301 s"
WIN_IN_THREE = "000000/000000/310200/221110/003200/030300 s"
WON = "100000/000000/000000/000000/000000/000000 south-won"


@pytest.fixture
def result(gyges):
    def analyse_to_json(*arguments):
        run = gyges("analyse", *arguments, "--json")
        assert (run.status, run.err) == (0, "")
        return json.loads(run.out)

    return analyse_to_json


def replayed(start, moves):
    game = Game(start)
    for move in moves:
        game.push(move)
    return game


@pytest.mark.parametrize("spelling", ["analyse", "analyze"])
def test_the_board_then_a_row_for_each_depth_then_the_best_move(gyges, spelling):
    run = gyges(spelling, "--depth", 3)
    board, table, verdict = run.out.split("\n\n")
    heading, *rows = [line.split() for line in table.splitlines()]
    assert (run.status, board) == (0, Position.parse("standard").diagram())
    assert heading == ["depth", "score", "chance", "nodes", "time", "line"]
    assert [row[0] for row in rows] == ["1", "2", "3"]
    assert verdict == f"Best move: {rows[-1][5]} ({rows[-1][1]})\n"


@pytest.mark.parametrize("nodes", [1, 5_000, 50_000, 200_000])
def test_the_last_row_holds_the_best_move_when_a_depth_is_cut_short(gyges, nodes):
    *_, table, words = gyges("analyse", "--nodes", nodes).out.split("\n\n")
    *_, row = (line for line in table.splitlines() if "plays on" not in line)
    verdict = words.splitlines()[0]
    move = re.search(r"[a-f]\d\S+", row)[0]
    assert verdict == f"Best move: {move} ({row.split()[1]})"


def test_json_calls_a_short_win_shortest_as_the_text_does():
    assert line_object(Line(Score(win=3), ()))["shortest"] is True
    assert line_object(Line(Score(win=5), ()))["shortest"] is False


def test_json(result):
    found = result(QUIET, "--depth", 2)
    assert list(found) == [
        "bestmove",
        "score",
        "win_chance",
        "depth",
        "nodes",
        "time",
        "pv",
        "passes",
        "repeats",
    ]
    assert (found["depth"], list(found["score"])) == (2, ["cp"])
    assert str(replayed(QUIET, found["pv"]).moves[0]) == found["bestmove"]


def test_a_win_counts_plies_and_is_negative_for_the_loser(result):
    found = result(WIN_IN_THREE, "--depth", 4)
    assert found["score"] == {"win": 3}
    assert result(WIN_IN_THREE, "--moves", found["bestmove"], "--depth", 4)["score"] == {"win": -2}


def test_a_long_win_is_within_its_plies_until_a_shorter_is_ruled_out(gyges, result):
    arguments = "002130/300300/021100/002000/000200/030100", "--rules", "helios", "--time", 600
    *_, bound, exact, _, _, verdict = gyges("analyse", *arguments).out.splitlines()
    assert " win within 11    100% " in bound
    assert " win in 11    100% " in exact
    assert verdict.endswith("(win in 11)")
    assert result(WIN_IN_THREE, "--depth", 4)["shortest"] is True


def test_several_threads_find_the_same_win(result):
    assert result(WIN_IN_THREE, "--depth", 4, "--threads", 2, "--hash", 1)["score"] == {"win": 3}


def test_it_searches_for_a_set_up_and_leaves_the_book_shut(result):
    found = result("startpos", "--depth", 2)
    assert (sorted(found["bestmove"]), found["depth"]) == (list("112233"), 2)


def test_the_chance_follows_the_score(gyges, result):
    found = result(QUIET, "--depth", 2, "--multipv", 2)
    for line in (found, *found["lines"]):
        odds = 10 ** (line["score"]["cp"] / 160)
        assert line["win_chance"] == pytest.approx(odds / (1 + odds), abs=1e-4)
    assert " win in 3    100% " in gyges("analyse", WIN_IN_THREE, "--depth", 4).out
    assert result(WON)["win_chance"] is None


@pytest.mark.parametrize(
    "name", ["hand-written", Path(__file__).parents[1] / "data/network-v1.net"]
)
def test_eval_file(result, name):
    expected = Engine(eval_file=name).analyse(Position.parse(QUIET), Limit(depth=2))
    found = result(QUIET, "--depth", 2, "--eval-file", name)
    assert (found["score"], found["nodes"]) == ({"cp": expected.score.cp}, expected.nodes)


def test_multipv_gives_distinct_moves_best_first(gyges, result):
    found = result("--depth", 2, "--multipv", 3)
    moves = [line["pv"][0] for line in found["lines"]]
    scores = [line["score"]["cp"] for line in found["lines"]]
    assert (len(set(moves)), moves[0]) == (3, found["bestmove"])
    assert scores == sorted(scores, reverse=True)
    rows = gyges("analyse", "--depth", 2, "--multipv", 3).out.splitlines()[-5:-2]
    assert all(move in row for move, row in zip(moves, rows, strict=True))


@pytest.mark.parametrize("limit", [["--time", 0], ["--time", 0.05], ["--nodes", 1], []])
def test_every_limit_ends_the_search_with_a_legal_move(result, monkeypatch, limit):
    if not limit:
        monkeypatch.setattr(analyse, "DEFAULT_SECONDS", 0.05)
    assert replayed("standard", [result(*limit)["bestmove"]]).moves


def test_passes_and_repetitions_are_marked_and_the_way_to_play_on_is_shown(gyges, result):
    arguments = "--moves", "c1xd1-c1 c6xd6-c6 c1xd1-c1", "--depth", 3, "--contempt", -1000
    *_, row, other, _, _, note, advice = gyges("analyse", *arguments).out.splitlines()
    found = result(*arguments)
    line = found["plays_on"]
    assert row.endswith(f"{found['bestmove']} (pass) (repetition)")
    assert (found["score"], found["passes"], found["repeats"]) == ({"cp": 0}, [0], True)
    assert note == "The best line only repeats the position, which draws."
    assert " plays on " in other
    assert split_moves([advice.partition(": ")[2]]) == line["pv"]
    assert not line["repeats"]


@pytest.mark.parametrize(
    ("score", "price"),
    [
        (Score(cp=-12), "costs 0.12, for a chance of 46%"),
        (Score(cp=5), "costs nothing (+0.05)"),
        (Score(win=-6), "loses (loss within 6)"),
    ],
)
def test_the_price_of_playing_on(score, price):
    draw, other = Line(Score(cp=0), (), repeats=True), Line(score, (Move.parse("c1-c2"),))
    note = repetition_note(Game("standard"), Analysis((draw,), plays_on=other))
    assert note.endswith(f"\nPlaying on {price}: c1-c2")


def test_a_file_keeps_its_columns_and_notes_a_repetition_beside_them(gyges, monkeypatch):
    passes = Line(Score(cp=0), (Move.parse("c1xd1-c1"), Move.parse("c6xd6-c6")), repeats=True)
    monkeypatch.setattr(Engine, "analyse", lambda *_, **__: Analysis((passes,), depth=4))
    run = gyges("analyse", "--file", "-", stdin=b"standard")
    assert run.out.split("\t")[1:] == ["c1xd1-c1", "+0.00", "4", "c1xd1-c1 c6xd6-c6\n"]
    assert run.err.endswith("repeats the position, which draws. No way to play on was found.\n")


def test_a_proven_opening_has_the_result_of_its_proof(gyges):
    out = gyges("analyse", "132231/000000/000000/000000/000000/112233", "--depth", 3).out
    assert re.search(r"Best move: \S+ \(win within \d+\)", out)


def test_the_rules_reach_the_search(result):
    blocked = "333322/221111/000000/000000/000000/000000 s"
    assert result(blocked, "--depth", 1)["bestmove"] is not None
    assert result(blocked, "--depth", 1, "--rules", "helios")["bestmove"] is None


def test_a_finished_game_has_no_best_move(gyges, result):
    found = result(WON)
    assert (found["bestmove"], found["score"], found["pv"]) == (None, None, [])
    assert gyges("analyse", WON).out.endswith("over: South wins (goal)\n\nBest move: none\n")


def test_a_file_gives_for_each_line_what_that_position_alone_gives(gyges, result, tmp_path):
    positions = [QUIET, WIN_IN_THREE, WON, QUIET]
    path = tmp_path / "mes problèmes.txt"
    path.write_bytes("\r\n".join(["Problèmes", "", *positions, "# end"]).encode("utf-16"))
    lines = gyges("analyse", "--file", path, "--depth", 3, "--json").out.splitlines()
    for position, line in zip(positions, lines, strict=True):
        alone = result(position, "--depth", 3)
        assert {**json.loads(line), "time": 0} == {"position": position, **alone, "time": 0}


def test_standard_input_and_columns(gyges):
    run = gyges("analyse", "--file", "-", "--depth", 3, stdin=f"{WIN_IN_THREE}\n{WON}\n".encode())
    winning, won = [line.split("\t") for line in run.out.splitlines()]
    position, move, score, _, pv = winning
    assert (position, score, pv.split()[0]) == (WIN_IN_THREE, "win in 3", move)
    assert won == [WON, "none", "", "0", ""]


def test_a_bad_line_is_refused_before_any_search(gyges):
    run = gyges("analyse", "--file", "-", stdin=f"{QUIET}\n\n{QUIET[1:]}\n".encode())
    assert run.refusal().startswith("standard input, line 3: ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--time", "soon"], "--time"),
        (["--time", -1], "--time"),
        (["--time", "nan"], "--time"),
        (["--time", "inf"], "--time"),
        (["--depth", 0], "--depth"),
        (["--depth", 65], "64"),
        (["--nodes", 0], "--nodes"),
        (["--multipv", 257], "256"),
        (["--hash", 10**9], "--hash"),
        (["--eval-file", "no such file"], "cannot read the network no such file"),
        (["--eval-file", __file__], "not a network file"),
        (["--file", "no such file"], "cannot read no such file"),
        (["standard", "--file", "-"], "leave out POSITION"),
    ],
)
def test_refusals(gyges, arguments, cause):
    assert cause in gyges("analyse", *arguments).refusal()


def test_a_score_from_an_unfinished_depth_is_marked_as_a_bound(gyges, result):
    arguments = "standard", "--moves", cut_short_move(500), "--nodes", 500
    found = result(*arguments)
    assert (found["bound"], found["win_chance"]) == ("lower", None)
    *_, row, _, verdict = gyges("analyse", *arguments).out.splitlines()
    assert re.search(r"\(>=[-+]?\d\.\d\d\)", verdict)
    assert "%" not in row


def test_a_file_says_within_until_a_shorter_win_is_ruled_out(gyges):
    arguments = "analyse", "--file", "-", "--rules", "helios", "--nodes", 250_000
    run = gyges(*arguments, stdin=b"002130/300300/021100/002000/000200/030100")
    assert re.fullmatch("win within 1[1-9]|win in 11", run.out.split("\t")[2])


@pytest.mark.parametrize(
    "words", [("--searchmoves", "f1-f4", "C1C2"), ("--searchmoves=f1-f4,c1-c2",)]
)
def test_searchmoves(result, words):
    found = result(*words, "standard", "--depth", 2, "--multipv", 5)
    assert sorted(line["pv"][0] for line in found["lines"]) == ["c1-c2", "f1-f4"]


def test_searchmoves_follow_the_moves(result):
    found = result("startpos", "--moves", "321123", "--searchmoves", "112233", "--depth", 1)
    assert found["bestmove"] == "112233"


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["c3-c4"], "--searchmoves: c3-c4"), ([""], "one move"), (["c1-c2", "--file", "-"], "--file")],
)
def test_bad_searchmoves_are_refused(gyges, words, cause):
    assert cause in gyges("analyse", "--searchmoves", *words).refusal()


def test_a_clear_lead_says_how_hard_it_is_to_see(gyges):
    won = "000000/000000/310200/221110/003200/030300 s"
    key = gyges("analyse", won, "--depth", 3).out.split()[-4]
    for moves in ([], ["--moves", key]):
        lead, _ = gyges("analyse", won, *moves, "--depth", 3).out.splitlines()[-2:]
        assert re.match(r"South leads clearly\. This is \w+ to see", lead)
    assert "leads" not in gyges("analyse", won, "--depth", 3, "--searchmoves", key).out
