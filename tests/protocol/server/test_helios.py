"""The Helios dialect, and how a dialect is chosen."""

import re

import pytest
from engine.oracle import cut_short_move
from protocol.server.wire import BLOCKED, STANDARD, WIN_IN_1, best_move, errors, reports, transcript

from gyges_engine import Move, Position
from gyges_engine.engine import Line, Score
from gyges_engine.protocol.server.helios import near_best

MOVE = r"\d+\|\d+(\|\d+)?"
INFO = re.compile(
    rf"info ply \d+ bestmove {MOVE} score -?\d+ nodes \d+ nps \d+ time \d+\.\d{{3}} pv( {MOVE})+"
)
ANSWER = re.compile(rf"bestmove {MOVE} score -?\d+ time \d+\.\d{{3}}")
START = Position.parse("standard", "helios")
WIN_IN_3 = "000000/000000/012120/231312/030300/000000 s"


def setpos(position):
    return f"setpos data {str(position).removesuffix(' s').replace('/', '')}00"


def in_pairs(lines):
    """Whether GygesUI survives these lines."""
    return all(len(line.split()) % 2 == 1 for line in lines if line.startswith("info"))


def rules_shown(script):
    return [line.removeprefix("Rules: ") for line in transcript(script) if line.startswith("Rules")]


def test_replies(helios):
    *infos, answer = lines = helios.search("setpos start", "setoption maxPly 4", "go")
    assert all(map(INFO.fullmatch, infos))
    assert ANSWER.fullmatch(answer)
    assert in_pairs(infos)
    last = reports(lines)[-1]
    assert (last["ply"], last["bestmove"]) == ("4", best_move(lines))
    position = START
    for move in last["pv"]:
        position = position.play(move)


@pytest.mark.parametrize(
    ("words", "board"),
    [
        ("start", STANDARD),
        ("bench", "202110/000330/000000/000200/000100/030123 s"),
        ("TEST", "002130/300300/021100/002000/000200/030100 s"),
        ("draw", BLOCKED),
        ("data 321123000000000000000000000000321123", STANDARD),
        ("data 32112300000000000000000000000032112300", STANDARD),
        ("data 321123/000000/000000/000000/000000/321123/00", STANDARD),
    ],
)
def test_setpos(helios, words, board):
    assert f"Position: {board}" in helios.tell("setpos test", f"setpos {words}", "showpos")


def test_south_scores_on_37(helios):
    assert helios.search(setpos(WIN_IN_1), "go")[-1].startswith("bestmove 18|37 score 99999999 ")


def test_a_forced_result_scores_by_its_distance(helios):
    lines = helios.search(setpos(WIN_IN_3), "setoption maxPly 3", "go")
    assert reports(lines)[-1]["score"] == "99999997"
    lost = Position.parse(WIN_IN_3, "helios").play(best_move(lines))
    lines = helios.search(setpos(Position(lost.cells[::-1])), "go")
    assert reports(lines)[-1]["score"] == "-99999998"
    assert in_pairs(lines)


def test_no_move(helios):
    assert helios.search("setpos draw", "go") == ["bestmove null score 0 time 0.000"]


def test_limits_stay_set(helios):
    helios.tell("setoption MAX_PLY 2")
    for board in ("start", "test"):
        assert reports(helios.search(f"setpos {board}", "go"))[-1]["ply"] in ("1", "2")
    lines = helios.search("setoption maxply 99", "setoption max_nodes 5000", "setpos start", "go")
    assert int(reports(lines)[-1]["nodes"]) < 10_000


def test_max_time_may_have_a_fraction(helios):
    answer = helios.search("setpos start", "setoption maxTime 0.1", "go")[-1]
    assert 0.05 <= float(answer.split()[-1]) < 30


def test_analysis_as_gygesui_asks_for_it(helios):
    for _ in range(2):
        helios.send(setpos(START), "setoption maxTime 3600", "setoption maxPly 99", "go")
        lines = helios.until("info ply 3 ") + helios.search("stop")
        assert in_pairs(lines)
        START.play(best_move(lines))


def test_threads_hold_only_in_this_dialect(helios):
    many = helios.threads_while("setoption threads 9", "go")
    assert helios.threads_while("position standard", "go infinite") <= many - 6


def test_randomize(helios):
    def choices():
        return {best_move(helios.search("uginewgame", "go")) for _ in range(40)}

    helios.tell("setoption maxPly 1")
    assert len(choices()) == 1
    helios.tell("setoption randomize true")
    assert len(choices()) > 1  # The standard position is symmetric, so its best moves tie.


def test_randomize_keeps_to_good_moves():
    def kept(*scores):
        lines = [Line(score, (Move(0, 1),)) for score in scores]
        return tuple(line.score for line in near_best(lines))

    close = (Score(cp=20), Score(cp=10))
    assert kept(*close, Score(cp=-50), Score(win=-4)) == close
    assert kept(Score(win=3), Score(win=5), Score(cp=0)) == (Score(win=3),)
    assert kept(Score(win=-6), Score(win=-2)) == (Score(win=-6),)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("setoption nn true", "nn_is_ignored"),
        ("setoption weightsPath my nets/a.bin", "weightsPath_is_ignored"),
        ("setoption maxPly many", "'many'"),
        ("setoption maxTime nan", "'nan'"),
        ("setoption maxDepth 3", "unknown_option_'maxDepth';_there_are_maxPly"),
        ("setoption maxNodes", "whole_number"),
        ("setoption threads 0", "at_least_1"),
        ("setoption randomize perhaps", "'perhaps'"),
        ("setoption name Hash value two words", "'two_words'"),
        ("make some tea", "unknown_command"),
        ("eval", "eval_"),
    ],
)
def test_free_text_is_one_token(helios, command, named):
    (line,) = helios.tell(command)
    assert re.fullmatch(r"info string \S+", line)
    assert named in line


@pytest.mark.parametrize(
    "words", ["", "nowhere", "data", "data 123", f"data {'0' * 36}", f"data 1{'0' * 36}1"]
)
def test_a_bad_board_gets_no_move(helios, words):
    lines = helios.search("setpos start", f"setpos {words}", "go")
    assert errors(lines)
    assert in_pairs(lines)
    assert best_move(lines) == "null"
    START.play(best_move(helios.search("setpos start", "setoption maxPly 1", "go")))


def test_limits_hold_only_in_this_dialect(helios):
    assert reports(helios.search("setoption maxPly 1", "go"))[-1]["ply"] == "1"
    assert reports(helios.search("position standard", "go depth 3"))[-1]["depth"] == "3"
    assert reports(helios.search("setpos start", "go"))[-1]["ply"] == "1"


@pytest.mark.parametrize("handshake", ["", "ugi"])
@pytest.mark.parametrize("selector", ["setpos start", "setoption maxTime 1"])
def test_each_dialect_has_its_default_rules(handshake, selector):
    script = f"{handshake}\nd\n{selector}\nd\nposition standard\nd"
    assert rules_shown(script) == ["classic", "helios", "classic"]


def test_the_rules_option_overrides_the_default():
    assert rules_shown("setoption name Rules value classic\nsetpos start\nd") == ["classic"]


def test_after_uci_the_dialect_never_changes():
    lines = transcript("uci\nugi\nsetpos bench\nsetoption maxPly 1\nd")
    assert len(errors(lines)) == 2
    assert lines[-2:] == [f"Position: {STANDARD}", "Rules: classic"]


def test_a_bound_is_never_given_as_the_score(helios):
    board = Position.parse().play(cut_short_move(500, "helios")).cells[::-1]
    exact = reports(helios.search(setpos(Position(board)), "setoption maxPly 1", "go"))[-1]["score"]
    helios.tell("uginewgame", "setoption maxPly 2", "setoption maxNodes 500")
    lines = helios.search(setpos(Position(board)), "go")
    assert len(reports(lines)) == 2, "the second depth has begun, and has found something"
    assert {line.split("score ")[1].split()[0] for line in lines} == {exact}
