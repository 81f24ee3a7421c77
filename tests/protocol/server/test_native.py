"""The commands of UCI and UGI."""

import re

import chess.engine
import pytest
from engine.oracle import cut_short_move
from protocol.server.wire import (
    BLOCKED,
    COMMAND,
    PATIENCE,
    STANDARD,
    WIN_IN_1,
    WIN_IN_3,
    WIN_IN_5,
    best_move,
    errors,
    reports,
    transcript,
)

from gyges_engine import Game, Position, Score, __version__
from gyges_engine.engine.wdl import wdl


def shown(wire, *commands):
    """The position that the engine holds after some commands."""
    (line,) = (line for line in wire.tell(*commands, "d") if line.startswith("Position: "))
    return line.removeprefix("Position: ")


def outcome(lines):
    """What a search found, without its timing."""
    last = reports(lines)[-1]
    return last["nodes"], last["pv"], lines[-1]


@pytest.mark.parametrize("protocol", ["uci", "ugi"])
def test_handshake(protocol):
    assert transcript(protocol) == [
        f"id name gyges_engine {__version__}",
        "id author the gyges_engine authors",
        "option name Rules type combo default classic var classic var modern var helios"
        + "".join(
            f" var {rules}+{options}"
            for options in ("no-replacement", "two-rows", "no-replacement+two-rows")
            for rules in ("classic", "modern", "helios")
        ),
        "option name Hash type spin default 64 min 1 max 65536",
        "option name Threads type spin default 1 min 1 max 256",
        "option name MultiPV type spin default 1 min 1 max 256",
        "option name Move Overhead type spin default 10 min 0 max 5000",
        "option name Ponder type check default false",
        "option name Skill Level type spin default 20 min 0 max 20",
        "option name Contempt type spin default 0 min -1000 max 1000",
        "option name PlayOnLine type check default false",
        "option name OwnBook type check default true",
        "option name UCI_ShowWDL type check default false",
        "option name UCI_AnalyseMode type check default false",
        "option name EvalFile type string default <empty>",
        "option name Clear Hash type button",
        f"{protocol}ok",
    ]


def test_python_chess_completes_the_handshake_and_sets_options(caplog):
    caplog.set_level("DEBUG", "chess.engine")
    with chess.engine.SimpleEngine.popen_uci(list(COMMAND), timeout=PATIENCE) as engine:
        assert engine.id["name"] == f"gyges_engine {__version__}"
        assert engine.options["Rules"].var[:3] == ["classic", "modern", "helios"]
        engine.configure({"Hash": 8, "Rules": "modern", "Move Overhead": 30, "Clear Hash": None})
        engine.protocol.loop.call_soon_threadsafe(engine.protocol.send_line, "d")
        engine.ping()
        engine.quit()
    assert "Rules: modern" in caplog.text
    assert "info string" not in caplog.text


def test_the_position_is_standard_until_one_is_given():
    assert f"Position: {STANDARD}" in transcript("d")


@pytest.mark.parametrize(
    "moves", ["c1-c2 c6xd6-a4", "C1C2 C6×D6→A4", "c1 -> c2 c6 x d6 - a4", "2|8 32|33|18"]
)
def test_moves_in_every_notation(uci, moves):
    expected = Position.parse().play("c1-c2").play("c6xd6-a4")
    assert shown(uci, f"position standard moves {moves}") == str(expected)


def test_a_history_may_grow_shrink_or_change(uci):
    for moves in ["c1-c2", "c1-c2 c6-c5 d1-d2", "c1-c2 d6-d5", "", "d1-d2 d6-d5", "d1-d2"]:
        game = Game("standard")
        for move in moves.split():
            game.push(move)
        assert shown(uci, f"position standard moves {moves}") == str(game.position)
    assert shown(uci, "position startpos moves 321123 321123") == STANDARD


def test_a_new_game_forgets_the_position_and_the_table(uci):
    first = outcome(uci.search("go depth 3"))
    assert outcome(uci.search("go depth 3")) != first
    assert outcome(uci.search("position startpos", "ucinewgame", "go depth 3")) == first


def test_clear_hash(uci):
    first = reports(uci.search("go depth 4"))[-1]["nodes"]
    remembered = reports(uci.search("go depth 4"))[-1]["nodes"]
    cleared = reports(uci.search("setoption name clear hash", "go depth 4"))[-1]["nodes"]
    assert int(remembered) < int(first)
    assert int(remembered) < int(cleared)


def test_hash_set_during_a_search_holds_from_the_next(uci):
    def fullness(*commands):
        return int(reports(uci.search(*commands, "go nodes 500000"))[-1]["hashfull"])

    in_large = fullness("setoption name Hash value 32")
    uci.send("go infinite")
    lines = uci.tell("setoption name Hash value 1", "setoption name Clear Hash")
    assert not any(line.startswith(("bestmove", "info string")) for line in lines)
    Position.parse().play(best_move(uci.search("stop")))
    assert fullness() > in_large


def test_threads(uci):
    alone = uci.threads_while("go infinite")
    assert uci.threads_while("setoption name Threads value 9", "go infinite") >= alone + 6


def test_move_overhead_comes_off_the_clock(uci):
    def nodes(overhead):
        option = f"setoption name move overhead value {overhead}"
        return int(reports(uci.search("ucinewgame", option, "go wtime 5000"))[-1]["nodes"])

    assert nodes(5000) < nodes(0)


def test_multipv_gives_different_moves_best_first(uci):
    lines = uci.search("setoption name MULTIPV value 3", "go depth 3")
    last = reports(lines)[-3:]
    assert [report["multipv"] for report in last] == ["1", "2", "3"]
    assert len({report["pv"][0] for report in last}) == 3
    scores = [int(report["cp"]) for report in last]
    assert scores == sorted(scores, reverse=True)
    assert best_move(lines) == last[0]["pv"][0]


def test_the_rules_may_be_set_after_the_position(uci):
    (error,) = uci.tell("position standard moves c1-c2 a6-a3 a1-b2")
    assert "modern" in error
    assert not errors(uci.search("setoption name Rules value modern", "go depth 1"))


def test_no_move_is_a_draw(uci):
    uci.tell(f"position fen {BLOCKED}")
    assert best_move(uci.search("go depth 1")) != "0000"
    assert uci.search("setoption name Rules value HELIOS", "go depth 1") == ["bestmove 0000"]
    assert (uci.query("gameover"), uci.query("result")) == ("true", "draw")


def test_each_depth_is_reported_with_a_legal_line(uci):
    lines = uci.search("go depth 4")
    depths = [int(report["depth"]) for report in reports(lines)]
    assert depths == sorted(depths)
    assert (depths[0], depths[-1]) == (1, 4)
    for report in reports(lines):
        assert " ".join(report) == "depth seldepth multipv cp nodes nps hashfull time pv"
        game = Game("standard")
        for move in report["pv"]:
            game.push(move)


def test_nodes(uci):
    assert 20_000 <= int(reports(uci.search("go nodes 20000"))[-1]["nodes"]) < 25_000


@pytest.mark.parametrize(
    ("moves", "clocks"),
    [
        ("", "wtime 50 btime 99999999 winc 1 binc 99999999"),
        ("", "p1time 50 p2time 99999999 p1inc 1 p2inc 99999999"),
        ("c1-c2", "wtime 99999999 btime 50 winc 99999999 binc 1 movestogo 1"),
        ("c1-c2", "p1time 99999999 p2time 50 p1inc 99999999 p2inc 1"),
    ],
)
def test_the_mover_reads_his_own_clock(ugi, moves, clocks):
    lines = ugi.search(f"position standard moves {moves}", f"go {clocks}")
    assert int(reports(lines)[-1]["time"]) < 30_000


@pytest.mark.parametrize("name", ["movetime", "wtime", "nodes", "wtime 9999999 movestogo"])
def test_the_largest_numbers_do_no_harm(uci, name):
    lines = uci.search(f"go depth 2 {name} {2**63 - 1}")
    assert not errors(lines)
    Position.parse().play(best_move(lines))


def test_searchmoves(uci):
    lines = uci.search("setoption name MultiPV value 5", "go searchmoves c1-c2 D1D2 depth 2")
    assert {report["pv"][0] for report in reports(lines)} == {"c1-c2", "d1-d2"}
    assert best_move(uci.search("position startpos", "go depth 1 searchmoves 112233")) == "112233"


def test_mate_counts_moves_after_uci_and_plies_after_ugi(uci):
    position = f"position fen {WIN_IN_5}"
    for handshake, win, loss in [("uci", 3, -2), ("ugi", 5, -4)]:
        lines = uci.search(handshake, position, f"go mate {win}")
        assert reports(lines)[-1]["mate"] == str(win)
        lines = uci.search(f"{position} moves {best_move(lines)}", f"go mate {win}")
        assert reports(lines)[-1]["mate"] == str(loss)


def test_go_mate_finds_a_long_win_and_stops_when_asked(uci):
    position = "position fen 002130/300300/021100/002000/000200/030100"
    report = reports(uci.search("setoption name Rules value helios", position, "go mate 10"))[-1]
    assert (report["mate"], len(report["pv"])) == ("6", 11)
    assert best_move(uci.search("position standard", "go mate 30", "stop")) != "0000"
    assert best_move(uci.search("go mate 30 movetime 20")) != "0000"


def test_go_mate_ends_where_there_is_none(uci):
    assert "cp" in reports(uci.search("go mate 2"))[-1]


def test_a_move_to_ponder_on_follows_only_after_uci(uci):
    assert len(uci.search("go depth 3")[-1].split()) == 2
    lines = uci.search("setoption name Ponder value true", "ucinewgame", "go depth 3")
    assert lines[-1] == "bestmove {} ponder {}".format(*reports(lines)[-1]["pv"])
    assert len(uci.search("ugi", "go depth 3")[-1].split()) == 2


@pytest.mark.parametrize("start", [STANDARD, WIN_IN_1])
def test_pondering_outlasts_the_clock_until_ponderhit(uci, start):
    uci.send(f"position fen {start}", "go ponder wtime 1 btime 1")
    lines = uci.until("info depth 4 " if start == STANDARD else "info depth") + uci.tell()
    assert not any(line.startswith("bestmove") for line in lines)
    Position.parse(start).play(best_move(uci.search("ponderhit")))


def test_a_new_position_does_not_disturb_a_search(uci):
    uci.send("position standard moves c1-c2", "go infinite", "position standard moves c1-c2 c6-c5")
    uci.until("info depth 3 ")
    Position.parse().play("c1-c2").play(best_move(uci.search("stop")))


def test_go_ends_an_endless_search_first(uci):
    uci.send("go infinite", f"position fen {WIN_IN_1}", "go depth 1")
    Position.parse().play(best_move(uci.until("bestmove")))
    assert best_move(uci.until("bestmove")) == "a4-goal"


def test_a_won_game_has_no_move(ugi):
    assert ugi.search(f"position fen {WIN_IN_1} moves a4-goal", "go depth 1") == ["bestmove 0000"]


def test_perft(uci):
    uci.send("go perft 2")
    *rows, blank, total = uci.until("Nodes searched")
    counts = dict(row.split(": ") for row in rows)
    start = Position.parse()
    assert counts == {str(m): str(len(start.play(m).legal_moves())) for m in start.legal_moves()}
    assert (blank, total) == ("", "Nodes searched: 57294")


def test_stop_ends_a_perft_without_a_count(uci):
    uci.send("go perft 7", "stop")
    assert uci.until("info string") == ["info string perft stopped"]


@pytest.mark.parametrize("position", ["standard", "startpos", f"fen {WIN_IN_1} moves a4-goal"])
def test_eval(uci, position):
    (line,) = uci.tell(f"position {position}", "eval")
    assert line.startswith(("info string eval cp ", "info string eval mate "))
    assert re.fullmatch(r".* chance \d+\.\d%", line)


def test_help_and_debug():
    lines = transcript("debug on\nhelp")
    assert lines[0].startswith("uci | ugi")
    assert lines[-1] == "quit"


def test_wdl_is_shown_when_asked_for(uci):
    lines = uci.search("setoption name uci_showwdl value true", "go nodes 1000")
    for report in reports(lines):
        if "bound" not in report:
            assert report["wdl"] == ",".join(map(str, wdl(Score(cp=int(report["cp"])))))
    assert re.search(r" score cp -?\d+ wdl \d+ \d+ \d+ nodes ", lines[0])
    assert reports(uci.search(f"position fen {WIN_IN_3}", "go depth 3"))[-1]["wdl"] == "1000,0,0"


def test_a_score_from_an_unfinished_depth_is_a_lower_bound_without_chances(uci):
    move = cut_short_move(500)
    uci.send("setoption name UCI_ShowWDL value true", f"position standard moves {move}")
    finished, cut_short = reports(uci.search("go nodes 500"))
    assert (finished.get("bound"), cut_short["bound"]) == (None, "lower")
    assert ("wdl" in finished, "wdl" in cut_short) == (True, False)
