"""What the client writes and reads in each dialect, with no process."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gyges_engine import Game, Move, Position, Rules
from gyges_engine.engine import Limit, Score
from gyges_engine.protocol import EngineError, EngineOption, Info
from gyges_engine.protocol.client.handshake import Handshake, checked_value, parse_option
from gyges_engine.protocol.client.helios import Helios
from gyges_engine.protocol.client.native import Uci, Ugi

SOUTH = Position.parse("321123/000000/000000/000000/000000/112233 s", "helios")
NORTH = Position.parse("321123/000000/000000/000000/000000/112233 n", "helios")
CLOCKS = Limit(south_clock=10, north_clock=2.5, south_inc=0.1, north_inc=0, moves_to_go=7)


@pytest.mark.parametrize(
    ("line", "option"),
    [
        (
            "option name Move  Overhead type spin default 10 min 0 max 5000",
            EngineOption("Move Overhead", "spin", "10", 0, 5000),
        ),
        (
            "option name Style type combo default Very Solid var Very Solid var Wild",
            EngineOption("Style", "combo", "Very Solid", choices=("Very Solid", "Wild")),
        ),
        (
            "option name Path type string default my min max file",
            EngineOption("Path", "string", "my min max file"),
        ),
        ("option name Path type string default", EngineOption("Path", "string", "")),
        ("option name Clear Hash type button", EngineOption("Clear Hash", "button")),
        ("option name Hash type spin min few", EngineOption("Hash", "spin")),
    ],
)
def test_option_declarations(line, option):
    assert parse_option(line) == option


@pytest.mark.parametrize(
    ("dialect", "limit", "command"),
    [
        (Uci, CLOCKS, "go wtime 10000 btime 2500 winc 100 binc 0 movestogo 7"),
        (Ugi, CLOCKS, "go p1time 10000 p2time 2500 p1inc 100 p2inc 0 movestogo 7"),
        (Uci, Limit(time=0.25, depth=3, nodes=99), "go movetime 250 depth 3 nodes 99"),
        (Uci, Limit(south_clock=-5, north_clock=1), "go wtime 1 btime 1000 winc 0 binc 0"),
        (Uci, Limit(time=0), "go movetime 1"),
        (Uci, Limit(mate=5), "go mate 3"),
        (Ugi, Limit(mate=5), "go mate 5"),
        (Uci, Limit(), "go infinite"),
    ],
)
def test_limits(dialect, limit, command):
    assert dialect().go(SOUTH, limit) == [command]


def test_a_game_is_sent_with_its_history():
    game = Game()
    assert Uci().position(game) == "position startpos"
    game.push("321123")
    assert Uci().position(game) == "position startpos moves 321123"
    assert Uci().position(Game(NORTH)) == f"position fen {NORTH}"


@pytest.mark.parametrize(
    ("dialect", "text", "score"),
    [
        (Uci, "score cp -41 lowerbound", Score(cp=-41)),
        (Uci, "score cp 0", Score(cp=0)),
        (Uci, "score mate 3", Score(win=5)),
        (Uci, "score mate -2", Score(win=-4)),
        (Ugi, "score mate 3", Score(win=3)),
        (Uci, "score cp nan", None),
        (Helios, "score 2244.407", Score(cp=2244)),
        (Helios, "score 100000000.000", Score(win=1)),
        (Helios, "score 99999999.000", Score(win=3)),
        (Helios, "score 99999998.000", Score(win=3)),
        (Helios, "score 99999997.000", Score(win=5)),
        (Helios, "score -99999998.000", Score(win=-4)),
        (Helios, "score -100000000.000", Score(win=-2)),
        (Helios, "ply 5 score -100000000.000", Score(win=-6)),
        (Helios, "score -inf", None),
    ],
)
def test_scores(dialect, text, score):
    assert dialect().score(text.split()) == score


def test_an_info_line_keeps_the_legal_part_of_its_pv():
    line = "info depth 4 multipv 2 score cp 7 nodes 90 time 1500 pv c1-c2 a6-a5 a1-f6 b6-b5"
    pv = (Move.parse("c1-c2"), Move.parse("a6-a5"))
    expected = Info(score=Score(cp=7), multipv=2, pv=pv, depth=4, nodes=90, time=1.5)
    assert Uci().info(line, SOUTH) == expected


def test_free_text_is_not_a_report():
    assert Uci().info("info string score cp 100 depth 9", SOUTH) is None


def test_helios_sees_north_as_south():
    helios = Helios()
    assert helios.position(Game(SOUTH)) == f"setpos data 321123{'0' * 24}11223300"
    assert helios.position(Game(NORTH)) == f"setpos data 332211{'0' * 24}32112300"
    assert helios.move_text("0|1|9", SOUTH) == "a1xb1-d2"
    assert helios.move_text("0|1|9", NORTH) == "f6xe6-c5"
    assert helios.move_text("25|37", NORTH) == "e2-goal"
    info = helios.info("info ply 3 bestmove 5|11 score 3.0 time 0.950 pv 5|11 33|27", NORTH)
    assert (info.depth, info.time, list(map(str, info.pv))) == (3, 0.95, ["a6-a5", "c1-c2"])


def test_helios_entering_its_own_goal_is_no_win_for_north():
    scoring = Position.parse("000000/200000/000000/000000/000000/000000 n", "helios")
    assert scoring.parse_move("6|36").is_goal
    assert Helios().legal_move("6|36", scoring, scoring) is None


@pytest.mark.parametrize(
    ("position", "cause"),
    [("startpos", "cannot set up"), ("100000/000000/000000/000000/000000/000001", "twelve")],
)
def test_helios_is_spared_what_would_kill_it(position, cause):
    with pytest.raises(EngineError, match=cause):
        Helios().position(Game(position))


def helios_limits(helios, position, limit):
    *settings, go = helios.go(position, limit)
    assert go == "go"
    return {name: float(value) for _, name, value in map(str.split, settings)}


def test_helios_limits_do_not_linger():
    helios = Helios()
    assert helios_limits(helios, SOUTH, Limit(depth=3))["maxPly"] == 3
    later = helios_limits(helios, SOUTH, Limit(time=0.5))
    assert (later["maxPly"], later["maxTime"]) == (99, 0.5)


def test_a_helios_limit_given_as_an_option_caps_every_search():
    helios = Helios()
    helios.set_option(EngineOption("maxPly"), "5")
    assert helios_limits(helios, SOUTH, Limit(depth=9))["maxPly"] == 5
    with pytest.raises(EngineError, match="maxPly must be a number"):
        helios.set_option(EngineOption("maxPly"), "many")


def test_helios_gets_a_share_of_its_own_clock_less_its_lag():
    helios, clocks = Helios(), Limit(south_clock=10, north_clock=3, south_inc=0.1)
    assert helios_limits(helios, SOUTH, clocks)["maxTime"] == pytest.approx(1.1)
    assert helios_limits(helios, NORTH, clocks)["maxTime"] == pytest.approx(0.3)
    helios.note_answer(["bestmove", "0|1|9", "time", "0.300"], elapsed=0.35)
    assert helios_limits(helios, NORTH, clocks)["maxTime"] == pytest.approx(0.25)


WORDS = "info option name type var id score cp mate pv ply time multipv string 0 -1 7 1e400 1e30"
MOVES = "c1-c2 2|8 0|37 37|0 0|37|1 99|99 0|0|0 321123 \x00 é"


@given(st.lists(st.sampled_from([*WORDS.split(), *MOVES.split()]), max_size=8))
def test_no_line_from_an_engine_raises(words):
    Handshake().read(" ".join(words))
    for dialect in (Uci(), Ugi(), Helios()):
        for start in ("info", "info score cp", "info score mate", "info score", "info score 1 pv"):
            info = dialect.info(" ".join([start, *words]), NORTH)
            assert info is None or isinstance(info.score, Score)


def test_rules_are_offered_with_their_options_in_any_order():
    handshake, spelt = Handshake(), "Modern+two-rows+no-replacement"
    handshake.read(
        f"option name Rules type combo default classic var chess var {spelt} var classic"
    )
    both = Rules.MODERN.with_options(*Rules.OPTIONS)
    assert handshake.rules == (Rules.CLASSIC, both)
    assert checked_value(handshake.options["Rules"], both.name) == spelt
