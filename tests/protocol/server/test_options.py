"""`EvalFile`, `OwnBook` and `Skill Level`, and a search that fails."""

import shutil
import sys
from pathlib import Path

import pytest
from protocol.server.wire import best_move, errors, reports

from gyges_engine import Engine, Position

SAMPLE = Path(__file__).parents[2] / "data" / "network-v1.net"

FAILING = """
from gyges_engine.engine.root import PlayRoot
from gyges_engine.protocol import server

def iterate(self, searcher, depth, previous, real=PlayRoot.iterate):
    if depth == 3:
        raise MemoryError("no\\nroom")
    return real(self, searcher, depth, previous)

PlayRoot.iterate = iterate
server.main()
"""


def evaluation(name):
    score = Engine(hash_mb=1, eval_file=name).evaluate(Position.parse("standard"))
    return f"info string eval cp {score.cp} chance {score.win_chance:.1%}"


def use(wire, value):
    return wire.tell(f"setoption name EvalFile value {value}", "eval")


@pytest.mark.parametrize(
    "name",
    [
        "two  spaces   and the word value .net",
        "l'été.net",
        pytest.param(
            'a "b"\t\\n\\.net',
            marks=pytest.mark.skipif(sys.platform == "win32", reason="not a name on Windows"),
        ),
    ],
)
@pytest.mark.parametrize("form", ["{}", '"{}"', "  {} \r"], ids=["bare", "quoted", "padded"])
def test_a_path_survives(uci, tmp_path, name, form):
    shutil.copy(SAMPLE, tmp_path / name)
    assert use(uci, form.format(tmp_path / name)) == [evaluation(SAMPLE)]


@pytest.mark.parametrize("ending", ["", " value", " value ", " value <empty>", ' value ""'])
def test_an_empty_path_is_the_shipped_network(uci, ending):
    assert use(uci, "hand-written") == [evaluation("hand-written")]
    assert uci.tell(f"setoption name evalfile{ending}", "eval") == [evaluation(None)]


@pytest.mark.parametrize("path", [__file__, "no such file", '"a\0b"'], ids=range(3))
def test_a_bad_file_leaves_the_old_network(uci, path):
    use(uci, SAMPLE)
    error, after = use(uci, path)
    assert error.startswith("info string error: cannot ")
    assert after == evaluation(SAMPLE)


def test_a_network_set_during_a_search_waits_for_its_end(uci):
    uci.send("go infinite")
    assert not errors(uci.tell(f"setoption name EvalFile value {SAMPLE}"))
    uci.search("stop")
    assert uci.tell() == []
    assert uci.tell("eval") == [evaluation(SAMPLE)]


@pytest.mark.parametrize("moves", ["", "moves 321123"])
def test_own_book_answers_without_a_search(uci, moves):
    def depth(*commands):
        lines = uci.search(f"position startpos {moves}", *commands)
        assert sorted(best_move(lines)) == list("112233")
        return int(reports(lines)[-1]["depth"])

    assert depth("go movetime 100000") == depth("go depth 2") == 0
    assert depth("go infinite", "stop") > 0
    assert depth("setoption name OwnBook value false", "go depth 2") == 2


def test_skill_level(uci):
    def depth(level):
        lines = uci.search(f"setoption name Skill Level value {level}", "go depth 3")
        return int(reports(lines)[-1]["depth"]), len(errors(lines))

    assert [depth(0), depth(21), depth(20)] == [(1, 0), (1, 1), (3, 0)]


def test_a_failed_search_says_why_at_once_and_the_engine_goes_on(new_wire):
    wire = new_wire((sys.executable, "-c", FAILING))
    wire.send("go infinite")
    lines = wire.until("info string error")
    assert lines[-1] == "info string error: the search failed: MemoryError: no room"
    assert best_move(wire.search("stop")) == reports(lines)[-1]["pv"][0]
    assert not errors(wire.tell() + wire.search("go depth 2"))

    lines = wire.search("setpos start", "setoption maxPly 5", "go")
    assert errors(lines) == ["info string error:_the_search_failed:_MemoryError:_no_room"]


def test_contempt_and_the_line_that_plays_on(uci):
    def search(*options):
        settings = (f"setoption name {option}" for option in options)
        return uci.search(
            *settings, "position standard moves c1xd1-c1 c6xd6-c6 c1xd1-c1", "go depth 3"
        )

    lines = search("Contempt value -1000")
    passed = Position.parse("standard").play("c1xd1-c1")
    assert passed.play(best_move(lines)).cells == passed.cells
    assert " score cp 0 " in lines[-2]
    assert search("PlayOnLine value true")[-2].startswith("info string repetition playon score ")
    lines = search("Contempt value 1000")
    assert passed.play(best_move(lines)).cells != passed.cells
    assert not any("repetition" in line for line in lines)
    assert errors(uci.tell("setoption name Contempt value 1001"))
