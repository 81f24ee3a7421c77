"""Limits beyond ours are clamped, unknown words are skipped, and there is always a move."""

import pytest
from fake_engine import command
from protocol.server.wire import STANDARD, WIN_IN_3, best_move, errors, reports, transcript

from gyges_engine import Limit, Position, Side
from gyges_engine.protocol import EngineProcess
from gyges_engine.protocol.server.go_command import GoCommand
from gyges_engine.protocol.server.running import FALLBACK_SECONDS

START = Position.parse()


@pytest.mark.parametrize(
    "limits",
    [
        "depth 99 movetime 20",
        "mate 40 movetime 20",
        "depth 0",
        "depth -1",
        "nodes 0",
        "mate 0",
        "movetime 10.5",
        "nodes 1e3",
        f"depth 1 nodes {2**64 - 1}",
        pytest.param(f"depth 1 movetime {'9' * 5000}", id="5,000 digits"),
        "wtime 100 btime 100 movestogo -1",
        "btime 1000",
    ],
)
def test_a_limit_out_of_range_is_clamped(uci, limits):
    lines = uci.search(f"go {limits}")
    assert not errors(lines)
    START.play(best_move(lines))


def test_a_mate_beyond_reach_finds_a_nearer_one(uci):
    assert reports(uci.search(f"position fen {WIN_IN_3}", "go mate 40"))[-1]["mate"] == "2"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("depth", "depth needs a whole number"),
        ("movetime soon", "'soon'"),
        ("movetime nan", "'nan'"),
        ("depth 60 movetime soon", "'soon'"),
        ("depth movetime 10", "depth needs"),
        ("wtime lots btime 1000", "'lots'"),
        ("movtime 10", "'movtime 10'"),
        ("quickly depth 1", "'quickly'"),
        ("depth just 1", "'just'"),
        ("depth 1 searchmoves c3-c4", "c3"),
    ],
)
def test_what_cannot_be_read_is_named_and_costs_no_game(uci, arguments, named):
    lines = uci.search(f"go {arguments}")
    (error,) = errors(lines)
    assert named in error
    START.play(best_move(lines))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("depth 99 mate 40", {"depth": 64, "mate": 63}),
        ("wtime 1000 winc x", {"south_clock": 1}),
        ("depth 5 strength 3", {"depth": 5}),
        ("depth 5 btime 1000", {"depth": 5, "north_clock": 1}),
        ("depth 5 movetime x", {"depth": 5, "time": FALLBACK_SECONDS}),
        ("infinite depth x", {}),
        ("joho", {}),
    ],
)
def test_only_a_search_that_lost_its_time_is_cut_short(words, expected):
    limit = GoCommand.parse(words.split()).limit(Side.SOUTH, mate_in_moves=True)
    assert limit == Limit(south_inc=0, north_inc=0, **expected)


def test_the_legal_searchmoves_are_kept(uci):
    assert best_move(uci.search("go depth 2 searchmoves c3-c4 f1-f4 zzz")) == "f1-f4"


def test_a_perft_is_never_counted_to_another_depth(uci):
    error, answer = uci.search("go perft 65")
    assert ("at most 64" in error, answer) == (True, "bestmove 0000")


def test_unknown_words_before_a_command_are_skipped():
    clean = ["uci", "setoption name Rules value modern", "isready", "query fen", "d", "quit", "d"]
    noisy = [f"joho value {line}" for line in clean]
    assert transcript("\n".join(noisy)) == transcript("\n".join(clean))


def test_unknown_words_within_a_command_are_skipped(uci):
    assert uci.tell("setoption joho name Rules value modern", "register later") == []
    assert "Rules: modern" in uci.tell("d")
    for start in ("joho standard", "standard joho", f"joho fen {STANDARD} joho"):
        (error,) = uci.tell("position startpos", f"position {start} moves c1-c2")
        assert "ignores 'joho" in error
        assert uci.query("joho fen please") == str(START.play("c1-c2"))


@pytest.mark.parametrize(
    "start", ["standard c1-c2", "standard n", f"fen {STANDARD[:-1]}b", "321123 standard"]
)
def test_a_word_that_could_change_the_position_is_not_skipped(uci, start):
    assert errors(uci.tell(f"position {start}"))
    assert uci.query("fen") == "none"


@pytest.mark.parametrize("none", [0, -1, 2**64 - 1])
def test_helios_limits_can_be_lifted(helios, none):
    helios.tell("setpos start", "setoption maxNodes 1", "setoption maxPly 4")
    lines = helios.search(f"setoption maxNodes {none}", "go")
    assert (errors(lines), reports(lines)[-1]["ply"]) == ([], "4")
    lines = helios.search(
        "setoption maxPly 1", f"setoption maxPly {none}", "setoption maxNodes 50000", "go"
    )
    assert not errors(lines)
    assert int(reports(lines)[-1]["ply"]) > 1


def test_our_client_lifts_a_helios_node_limit_with_0():
    sent = []
    with EngineProcess(
        command("--dialect", "helios"), options={"maxNodes": 0}, log=sent.append
    ) as engine:
        engine.play(START.with_rules("helios"), Limit(nodes=500))
    assert "> setoption maxNodes 500" in sent


@pytest.mark.parametrize("option", ["maxTime -1", "maxTime 0,01", "maxTime soon", "maxPly x"])
def test_a_bad_helios_limit_costs_no_game(helios, option):
    lines = helios.search("setpos start", f"setoption {option}", "go")
    START.with_rules("helios").play(best_move(lines))


@pytest.mark.parametrize(
    ("words", "blamed"),
    [
        ("courage 3", "unknown option 'courage'"),
        ("Hash 16", "expected: setoption name"),
        ("Move Overhead value 5", "expected: setoption name"),
    ],
)
def test_an_unknown_name_is_told_from_a_wrong_form(ugi, words, blamed):
    (error,) = ugi.tell(f"setoption {words}")
    assert blamed in error
