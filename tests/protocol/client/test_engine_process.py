import contextlib
import os
import subprocess
import sys
import threading

import psutil
import pytest
from fake_engine import command

from gyges_engine import Game, Position, Rules
from gyges_engine.engine import Limit, Score
from gyges_engine.protocol import (
    EngineDied,
    EngineError,
    EngineProcess,
    EngineStartError,
    EngineTimeout,
)

DIALECTS = ["uci", "ugi", "helios"]
QUICK = Limit(depth=1)
STANDARD = Position.parse("standard", "helios")
NORTH_WINS = Position.parse("001123/000000/000230/300000/000000/221301 n", "helios")
PATIENCE = 60


def fake(*flags, **arguments):
    return EngineProcess(command(*flags), **arguments)


def python(code):
    return [sys.executable, "-S", "-u", "-c", code]


def processes_in(pid_file):
    return [psutil.Process(int(pid)) for pid in pid_file.read_text(encoding="utf-8").split()]


def assert_all_end(processes):
    def runs(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE  # An orphan may never be reaped.

    for _ in range(PATIENCE * 20):
        if not (processes := list(filter(runs, processes))):
            return
        psutil.wait_procs(processes, timeout=0.05)
    pytest.fail(f"still running: {processes}")


@pytest.mark.parametrize("manner", [[], ["--banner", "--sloppy"], ["--quirk", "strict"]], ids=str)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_handshake_tells_the_dialect(dialect, manner):
    with fake("--dialect", dialect, "--name", "Él 2", *manner) as engine:
        assert (engine.name, engine.dialect) == ("Él 2", dialect)
        assert engine.can_set_up == (dialect != "helios")
        engine.new_game("helios")
        assert engine.play(STANDARD, QUICK).move in STANDARD.legal_moves()


def test_an_engine_that_knows_both_greetings_gets_uci():
    with fake("--dialect", "both") as engine:
        assert engine.dialect == "uci"


def test_a_nameless_engine_is_named_after_its_program():
    with fake("--quirk", "nameless") as engine:
        assert engine.name.startswith("python")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_game_is_played_to_its_end(dialect):
    game = Game(STANDARD if dialect == "helios" else "startpos", "helios")
    with fake("--dialect", dialect) as engine:
        while not game.outcome():
            result = engine.play(game, QUICK, timeout=PATIENCE)
            assert result.move_text == str(game.push(result.move))
    assert (result.score, result.depth, result.nodes) == (Score(win=1), 1, 100)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_north_scores(dialect):
    with fake("--dialect", dialect) as engine:
        assert engine.play(NORTH_WINS, QUICK).move.is_goal


def test_traffic_is_logged_and_rules_are_sent_only_when_they_change():
    log = []
    with fake(log=log.append) as engine:
        for rules in ("modern", "modern", "classic"):
            engine.play(Position.parse("standard", rules), QUICK)
    assert [line.split()[-1] for line in log if line.startswith("> setoption")] == [
        "modern",
        "classic",
    ]
    assert {"> uci", "< uciok", "> go depth 1", "> quit"} <= set(log)


@pytest.mark.parametrize(
    ("flags", "options", "rules"),
    [
        ([], {}, Rules.ALL),
        (["--no-rules"], {}, None),
        (["--dialect", "helios"], {}, (Rules.HELIOS,)),
        ([], {"rules": "Modern"}, (Rules.MODERN,)),
    ],
)
def test_an_engine_is_not_asked_to_play_rules_that_it_lacks(flags, options, rules):
    with fake(*flags, options=options) as engine:
        assert engine.supported_rules == rules
        if rules and Rules.CLASSIC not in rules:
            with pytest.raises(EngineError, match="does not play classic rules"):
                engine.new_game("classic")


def test_options_are_spelt_as_declared_and_set_before_loading():
    log, options = (
        [],
        {"hash": 32, "own  book": True, "Book File": r"C:\my book", "Clear Hash": None},
    )
    with fake(options=options, log=log.append) as engine:
        assert engine.options["Hash"].max == 1024
    assert [line for line in log if line.startswith(">")][2:7] == [
        "> setoption name Hash value 32",
        "> setoption name Own Book value true",
        r"> setoption name Book File value C:\my book",
        "> setoption name Clear Hash",
        "> isready",
    ]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Hush", 1, r"no option 'Hush' \(it offers: Rules, Hash"),
        ("Hash", "many", "a whole number"),
        ("Hash", 0, "at least 1"),
        ("Hash", 2000, "at most 1024"),
        ("Own Book", "maybe", "one of true, false"),
        ("Book File", "missing", "refused an option: info string ERROR: no such book"),
        ("Book File", "x\nquit", "one line of text"),
    ],
)
def test_a_bad_option_is_refused_and_the_engine_lives(name, value, cause):
    with fake() as engine:
        with pytest.raises(EngineError, match=cause):
            engine.set_option(name, value)
        assert engine.play(STANDARD, QUICK).move
    with pytest.raises(EngineStartError, match=cause):
        fake(options={name: value})


def test_rules_that_were_refused_are_not_taken_for_set():
    code = """while (line := input()) != "quit":
        print({"uci": "option name Rules type string\\nuciok", "isready": "readyok",
            "setoption name Rules value modern": "info string error: no"}.get(line, ""))"""
    with EngineProcess(python(code)) as engine:
        for _ in range(2):
            with pytest.raises(EngineError, match="refused an option"):
                engine.new_game("modern")
        engine.new_game("classic")


def test_loading_is_over_before_the_first_move_is_timed():
    log = []
    with fake("--load", 0.2, "--think", 0.05, log=log.append) as engine:
        assert log[-1] == "< readyok"
        assert engine.play(STANDARD, QUICK).elapsed >= 0.04


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_illegal_move_is_returned_as_text(dialect):
    with fake("--dialect", dialect, "--illegal-after", 0) as engine:
        result = engine.play(STANDARD, QUICK)
    assert (result.move, result.move_text) == (None, "a1xa1-a1")


@pytest.mark.parametrize("quirk", ["wordy", "bad-info", "bad-pv"])
def test_an_untidy_answer_is_understood(quirk):
    seen = []
    with fake("--quirk", quirk) as engine:
        result = engine.play(STANDARD, QUICK, on_info=seen.append)
    assert [(info.score, info.pv) for info in seen] == [(Score(cp=12), (result.move,))]


def test_a_second_bestmove_is_not_taken_for_the_next_answer():
    game = Game(STANDARD)
    with fake("--quirk", "twice") as engine:
        for _ in range(3):
            game.push(engine.play(game, QUICK).move)
    assert len(game.moves) == 3


def test_a_flood_on_standard_error_blocks_nothing():
    with fake("--flood-stderr", 2**20) as engine:
        assert all(engine.play(STANDARD, QUICK, timeout=PATIENCE).move for _ in range(3))


def test_an_overlong_line_is_cut_and_the_next_is_read():
    code = "print('x' * 5_000_000); print('uciok')\nwhile input() != 'isready': pass"
    with EngineProcess(python(code + "\nprint('readyok'); input()")) as engine:
        assert engine.dialect == "uci"


def test_a_crash_is_reported_with_its_last_words():
    with fake("--crash-after", 1) as engine:
        engine.play(STANDARD, QUICK)
        with pytest.raises(EngineDied, match="code 3 before bestmove: the fake engine crashes"):
            engine.play(STANDARD, QUICK)
        assert not engine.alive
        with pytest.raises(EngineDied):
            engine.new_game("classic")


@pytest.mark.parametrize("flags", [["--stall-after", 0], ["--quirk", "chatter"]], ids=str)
def test_a_late_engine_is_killed(flags):
    with fake(*flags) as engine:
        with pytest.raises(EngineTimeout, match="no bestmove"):
            engine.play(STANDARD, QUICK, timeout=0.2)
        assert not psutil.pid_exists(engine.pid)


@pytest.mark.parametrize("quirk", ["mute", "no-readyok"])
def test_an_engine_that_never_gets_ready_is_an_error(quirk):
    before = set(psutil.Process().children())
    with pytest.raises(EngineStartError, match="in time"):
        fake("--quirk", quirk, startup_timeout=0.3)
    assert set(psutil.Process().children()) <= before


def test_a_program_that_exits_at_once_is_quoted():
    with pytest.raises(EngineStartError, match=r"code 1 before uciok: no weights \[31m$"):
        EngineProcess(python("raise SystemExit('no weights\\x1b[31m')"))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_endless_search_is_stopped_from_another_thread(dialect):
    thinking = threading.Event()
    with fake("--dialect", dialect) as engine:
        engine.stop()  # With no search, this is nothing.
        stopper = threading.Thread(target=lambda: thinking.wait(PATIENCE) and engine.stop())
        stopper.start()
        result = engine.play(STANDARD, Limit(), timeout=PATIENCE, on_info=lambda _: thinking.set())
        stopper.join()
    assert result.move in STANDARD.legal_moves()


def test_closing_from_another_thread_ends_the_wait():
    with fake() as engine:
        closer = threading.Thread(target=engine.close)
        with pytest.raises(EngineDied):
            engine.play(STANDARD, Limit(), timeout=PATIENCE, on_info=lambda _: closer.start())
        closer.join()


def test_after_ctrl_c_the_next_answer_is_to_the_next_question():
    def interrupt(_):
        raise KeyboardInterrupt

    with fake() as engine:
        with pytest.raises(KeyboardInterrupt):
            engine.play(STANDARD, Limit(), on_info=interrupt)
        assert engine.play(NORTH_WINS, QUICK, timeout=PATIENCE).move.is_goal


def test_close_ends_an_engine_that_ignores_quit_and_its_children(tmp_path):
    with fake("--spin", "--quirk", "child", "--pid-file", tmp_path / "pids") as engine:
        family = processes_in(tmp_path / "pids")
    engine.close()  # A second time is harmless.
    assert len(family) == 2
    assert_all_end(family)


def test_a_forgotten_engine_is_killed():
    engine = fake("--spin")
    process = psutil.Process(engine.pid)
    del engine
    assert_all_end([process])


def test_no_engine_outlives_a_killed_parent(tmp_path):
    flags = command("--spin", "--quirk", "child", "--pid-file", tmp_path / "pids")
    code = f"import gyges_engine.protocol as p; e = p.EngineProcess({flags!r}); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", code], **pipes) as parent:
        parent.stdout.readline()
        family = processes_in(tmp_path / "pids")
        parent.kill()
    assert_all_end(family)


@pytest.mark.skipif(not hasattr(os, "getsid"), reason="counts POSIX descriptors")
def test_engines_leave_no_thread_or_descriptor_behind():
    threads, descriptors = set(threading.enumerate()), psutil.Process().num_fds()
    for _ in range(5):
        with fake("--crash-after", 0) as engine, pytest.raises(EngineDied):
            engine.play(STANDARD, QUICK)
        fake().close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(PATIENCE)
        assert not thread.is_alive()
    assert psutil.Process().num_fds() <= descriptors


def test_our_own_engine():
    seen = []
    with EngineProcess("self", options={"MultiPV": 2, "Hash": 1}) as engine:
        assert (engine.dialect, engine.supported_rules) == ("uci", Rules.COMBINATIONS)
        result = engine.play(STANDARD, Limit(depth=2), on_info=seen.append)
        best = [info for info in seen if info.multipv == 1][-1]
        assert {info.multipv for info in seen} == {1, 2}
        assert (result.move, result.score, result.depth) == (best.pv[0], best.score, 2)
        assert engine.play(NORTH_WINS, QUICK).score == Score(win=1)
        assert engine.play(STANDARD, Limit(), on_info=lambda _: engine.stop()).move
        assert sum(count for _, count in engine.divide(STANDARD, 2)) == 57374


def test_a_game_under_both_options_with_a_two_row_set_up():
    game, sent = Game("startpos", "modern+two-rows+no-replacement"), []
    game.push("320100/001023")
    with EngineProcess("self", log=sent.append) as engine:
        engine.new_game(game.rules)
        while not game.outcome():
            game.push(engine.play(game, Limit(nodes=2000)).move)
    assert sent.count("> setoption name Rules value modern+no-replacement+two-rows") == 1
    assert "> position startpos moves 320100/001023" in sent
    assert not any("error" in line for line in sent)
