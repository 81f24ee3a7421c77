"""Faults that users of other engines have reported. Those of start-up are in test_start_up.py."""

import random
import re
import signal
import subprocess
import sys

import psutil
import pytest
from protocol.server.wire import (
    COMMAND,
    PATIENCE,
    STANDARD,
    WIN_IN_1,
    WIN_IN_3,
    WIN_IN_7,
    best_move,
    errors,
    reports,
    transcript,
)

from gyges_engine import Game, Position
from gyges_engine.limits import MAX_HASH_MB, MAX_HISTORY, MAX_LINE

UNDER_A_MEMORY_LIMIT = "sh", "-c", 'ulimit -v 1500000; exec "$@"', "sh"
WHOLE_INFO = re.compile(
    r"info depth \d+ seldepth \d+ multipv \d+ score (cp|mate) -?\d+ nodes \d+ nps \d+"
    r" hashfull \d+ time \d+ pv( [a-f][1-6](x[a-f][1-6])?-([a-f][1-6]|goal))+"
)


def test_isready_during_a_search_is_answered_in_whole_lines(uci):
    uci.send("setoption name MultiPV value 20", "go infinite", *["isready"] * 1000)
    lines = [line for _ in range(1000) for line in uci.until("readyok")]
    assert lines.count("readyok") == 1000
    assert all(line == "readyok" or WHOLE_INFO.fullmatch(line) for line in lines)

    depth = max((int(report["depth"]) for report in reports(lines)), default=0)
    assert all(WHOLE_INFO.fullmatch(line) for line in uci.until(f"info depth {depth + 1} "))
    Position.parse().play(best_move(uci.search("stop")))


def test_stop_while_idle_does_not_reach_the_next_search(uci):
    assert uci.tell("stop", "ponderhit") == []
    assert reports(uci.search("go depth 3"))[-1]["depth"] == "3"
    assert reports(uci.search("stop", "go depth 3"))[-1]["depth"] == "3"


@pytest.mark.parametrize("go", ["go infinite", "go ponder movetime 0", "go infinite depth 1"])
def test_no_bestmove_before_stop_even_with_a_win_in_one(uci, go):
    uci.send(f"position fen {WIN_IN_1}", go)
    lines = uci.until("info depth")
    for _ in range(200):
        lines += uci.tell()
    assert all(line.startswith("info depth") for line in lines)
    assert best_move(uci.search("stop")) == "a4-goal"
    assert uci.tell("stop") == []


def test_go_the_moment_bestmove_arrives(uci):
    answers = [best_move(uci.search("go depth 1")) for _ in range(200)]
    assert set(answers) <= set(map(str, Position.parse().legal_moves()))
    assert uci.tell() == []


def test_stop_on_the_heels_of_go_gives_one_legal_answer(uci):
    uci.send(*["go infinite", "stop"] * 100)
    answers = [best_move(uci.until("bestmove")) for _ in range(100)]
    assert set(answers) <= set(map(str, Position.parse().legal_moves()))
    assert uci.tell() == []


@pytest.mark.parametrize(
    "commands",
    [
        ["go infinite"],
        ["go ponder wtime 1000 btime 1000"],
        ["setoption maxTime 3600", "setoption maxPly 99", "go"],
    ],
    ids=" ".join,
)
def test_end_of_input_ends_an_endless_search(new_wire, commands):
    wire = new_wire()
    wire.send(*commands)
    wire.until("info ")
    wire.process.stdin.close()
    assert wire.process.wait(30) == 0


def test_end_of_input_lets_each_limited_search_finish():
    lines = transcript("go depth 3\nposition standard moves c1-c2\ngo depth 2")
    first, second = (index for index, line in enumerate(lines) if line.startswith("bestmove"))
    assert lines[first - 1].startswith("info depth 3 ")
    assert lines[second - 1].startswith("info depth 2 ")
    Position.parse().play(best_move(lines[: first + 1]))
    Position.parse().play("c1-c2").play(best_move(lines))


def test_quit_ends_a_limited_search(new_wire):
    wire = new_wire()
    wire.send("go depth 60")
    wire.until("info depth")
    wire.send("quit")
    assert wire.process.wait(30) == 0


def test_a_client_that_stops_listening_ends_the_engine_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"uci\n")
        process.stdin.flush()
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C goes to the whole console there")
def test_ctrl_c_ends_a_search_without_a_traceback(new_wire, capfd):
    wire = new_wire()
    wire.send("go infinite")
    wire.until("info depth")
    wire.process.send_signal(signal.SIGINT)
    assert wire.process.wait(30) == 130
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize("start", ["standard", "startpos", WIN_IN_1])
@pytest.mark.parametrize(
    "limit", ["movetime 0", "movetime -1", "wtime -5 btime -5", "wtime 0 winc -3", "nodes 1"]
)
def test_a_limit_that_is_already_spent_still_gives_a_legal_move(uci, start, limit):
    Position.parse(start).play(best_move(uci.search(f"position fen {start}", f"go {limit}")))


@pytest.mark.parametrize("limit", ["depth 1", "depth 5", "nodes 1", "movetime 0"])
def test_a_legal_move_when_every_move_loses(uci, limit):
    start = Position.parse(WIN_IN_3)
    lost = next(p for p in map(start.play, start.safe_moves()) if not p.safe_moves())
    lost.play(best_move(uci.search(f"position fen {lost}", f"go {limit}")))


def test_a_forced_win_counts_down_and_is_won(ugi):
    game = Game(WIN_IN_7)
    distances = []
    while not game.outcome():
        moves = " ".join(map(str, game.moves))
        lines = ugi.search(f"position fen {WIN_IN_7} moves {moves}", "go nodes 5000000")
        distances.append(int(reports(lines)[-1]["mate"]))
        game.push(best_move(lines))
    assert distances == [7, -6, 5, -4, 3, -2, 1]
    assert game.outcome().result == "1-0"


@pytest.mark.parametrize(
    ("position", "named"),
    [
        ("standard moves c1-c2 c3-c4", "move 2, 'c3-c4'"),
        ("standard moves zzz", "'zzz'"),
        ("standard moves 0000", "'0000'"),
        ("startpos moves 111111", "'111111'"),
        (f"fen {WIN_IN_1} moves a4-goal f6-f4", "'f6-f4'"),
        ("fen 321123/000000", "'321123/000000'"),
        ("fen 333333/000000/000000/000000/000000/000000", "6 pieces of size 3"),
        ("fen", "expected: position"),
        ("", "expected: position"),
        pytest.param("standard moves" + " c1-c2" * (MAX_HISTORY + 1), "at most", id="history"),
        pytest.param("standard" + " " * MAX_LINE + "moves c1-c2", "at most", id="line"),
    ],
)
def test_a_bad_position_is_named_and_gets_no_move(uci, position, named):
    (error,) = uci.tell("position standard moves c1-c2", f"position {position}")
    assert error.startswith("info string error: ")
    assert named in error
    lines = uci.search("go depth 1")
    assert named in lines[0]
    assert lines[1:] == ["bestmove 0000"]
    assert best_move(uci.search(f"position fen {WIN_IN_1}", "go depth 1")) == "a4-goal"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (b"setoption name Hash value many", "'many'"),
        (b"setoption name Hash value 0", "at least 1"),
        (b"setoption name Hash value 99999999999", f"at most {MAX_HASH_MB}"),
        (b"setoption name Hash value " + b"9" * 5000, "whole number"),
        (b"setoption name Hash", "whole number"),
        (b"setoption name Ponder value perhaps", "'perhaps'"),
        (b"setoption name Rules value chess", "'chess'"),
        (b"setoption name Courage value 1", "'Courage'"),
        (b"setoption", "expected: setoption"),
        (b"query weather", "expected: query"),
        (b"xyzzy plugh", "'xyzzy'"),
        (b"\xff\xfe\xc3\x28 \xe2", "unknown command"),
        (b"\x00\x1b[2J", r"'\x00\x1b[2j'"),
        (b"x" * (3 * MAX_LINE), "at most"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_line_gets_one_info_string_and_the_engine_lives(uci, line, named):
    uci.write(line + b"\r\n")
    (error,) = errors(uci.tell())
    assert named in error
    assert len(error) < 250
    Position.parse().play(best_move(uci.search("go depth 2")))


@pytest.mark.skipif(psutil.virtual_memory().total >= MAX_HASH_MB << 20, reason="too much memory")
def test_a_hash_larger_than_memory_is_refused(uci):
    (error,) = errors(uci.tell(f"setoption name Hash value {MAX_HASH_MB}"))
    assert "too large" in error
    Position.parse().play(best_move(uci.search("go depth 2")))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
@pytest.mark.parametrize(
    "script",
    [
        "setoption name Hash value 2048\nisready\ngo depth 3",
        "setoption name Threads value 256\nisready\ngo depth 3",
        "setoption name Threads value 30\nisready\ngo depth 3",
        "go infinite\nisready\nsetoption name Threads value 256\ngo depth 3",
        "setoption threads 256\nisready\nsetoption maxPly 3\ngo",
    ],
)
def test_what_the_system_will_not_grant_is_refused_and_the_old_value_plays(new_wire, script):
    wire = new_wire((*UNDER_A_MEMORY_LIMIT, *COMMAND))
    wire.send(script)
    wire.process.stdin.close()
    lines = wire.rest()
    assert (len(errors(lines)), lines.count("readyok"), wire.process.returncode) == (1, 1, 0)
    last = reports(lines)[-1]
    assert (last.get("depth") or last["ply"], last["pv"][0]) == ("3", best_move(lines))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_threads_that_were_granted_are_not_asked_for_again(new_wire):
    wire = new_wire((*UNDER_A_MEMORY_LIMIT, *COMMAND))
    wire.send("setoption name Threads value 12")
    for _ in range(2):
        assert not errors(wire.tell() + wire.search("go depth 2"))


def test_every_go_is_answered_once_in_any_order_of_commands():
    commands = [
        *("ugi", "isready", "stop", "ponderhit", "uginewgame", "eval", "d", "query result"),
        *("go depth 2", "go infinite", "go ponder nodes 99", "go movetime 1", "go depth x", "go"),
        *("position startpos", "position standard moves c1-c2", f"position fen {WIN_IN_1}"),
        *("position nowhere", "setpos test", "setpos draw", "setpos data 1", "setoption maxPly 2"),
        *("setoption name Hash value 1", "setoption name Clear Hash", "setoption threads 2"),
        *("setoption name MultiPV value 2", "setoption randomize true"),
    ]
    script = random.Random(1).choices(commands, k=500)
    lines = transcript("\n".join([*script, "position standard", "go depth 1"]))
    assert lines.count("readyok") == script.count("isready")
    searches = sum(command.startswith("go") for command in script) + 1
    assert sum(line.startswith("bestmove") for line in lines) == searches


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_script_as_people_save_it(encoding, end):
    clean = ["ugi", f"position fen {STANDARD}", "d"]
    saved = ["UGI ", "", "# Gygès", f"\tPosition  FEN\t{STANDARD.upper()}", "\ufeff  d"]
    assert transcript(end.join(saved).encode(encoding)) == transcript("\n".join(clean))
