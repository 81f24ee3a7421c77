"""`gyges match` from end to end, with real worker processes and engines."""

import json
import math
import random
import re
import shlex
import signal
import subprocess
import sys

import matches
import pytest
from matches import OPENINGS, SHORT, STEADY, assert_complete, fake, logged, pgn_tags
from processes import PATIENCE, descendants, is_gone, python, wait_until

from gyges_engine import Position, Rules
from gyges_engine.records import read_records
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.statistics.sprt import Sprt

HELIOS = fake("--dialect", "helios", "--name", "Helios", "--play", "first")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or shell scripts")

out, match = matches.out, matches.match  # Fixtures.


@pytest.fixture
def start(out):
    """Starts `gyges match` in a process that can be killed."""

    def start_runner(*arguments, **options):
        return python("-m", "gyges_engine", "match", *arguments, "--out", out, "--json", **options)

    return start_runner


def stalling(tmp_path, after):
    return fake("--play", "first", "--stall-after", after, "--once", tmp_path / "stalled")


def test_self_beats_random(match, out):
    summary = match("self", "random", "--depth", 3, "--games", 4, "--seed", 1, "--option", "Hash=1")
    assert_complete(out, summary, 4)
    totals = [[e[key] for key in ("name", "wins", "draws", "losses")] for e in summary["engines"]]
    assert totals == [["self", 4, 0, 0], ["random", 0, 0, 4]]
    assert summary["pairings"][0]["los"] > 0.9
    assert re.search(r"-goal\s\{\+M1/\d+ \d+\.\d+s\}", (out / "games.pgn").read_text("utf-8"))


def test_four_openings_in_eight_games_and_the_seed(match, out, tmp_path):
    file = tmp_path / "openings.txt"
    file.write_bytes("\r\n\r\n".join(["\ufeff# four openings", *OPENINGS]).encode())
    summary = match(STEADY, STEADY, *SHORT, "--games", 8, "--openings", file, "--concurrency", 2)
    assert_complete(out, summary, 8)
    played = sorted((game.opening, game.south) for game in logged(out))
    assert played == [(opening, south) for opening in sorted(OPENINGS) for south in (0, 1)]
    assert [engine["name"] for engine in summary["engines"]] == ["Fake", "Fake (2)"]
    assert Results(out).settings.seed == summary["seed"]
    assert set(pgn_tags(out, "Seed")) == {str(summary["seed"])}


def test_time_odds_against_helios_under_its_rules(match, out, tmp_path):
    log = tmp_path / "traffic.log"
    odds = ["--tc", "7+1", "--set", "2.movetime=0.5", "--set", "1.option.Hash=2"]
    summary = match(
        *(STEADY, HELIOS, *odds, "--margin", PATIENCE, "--games", 2, "--max-plies", 2),
        *("--protocol-log", log),
    )
    assert_complete(out, summary, 2)
    assert (summary["rules"], summary["terminations"]) == ("helios", {"move cap": 2})
    traffic = log.read_text(encoding="utf-8")
    for expected in (
        "1 > setoption name Rules value helios",
        "1 > setoption name Hash value 2",
        "1 > go wtime 7000 btime 7000 winc 1000 binc 1000",
        "2 > setoption maxTime 0.5",
        "2 < bestmove",
        "# game 2: South is 2, North is 1",
    ):
        assert expected in traffic
    assert pgn_tags(out, "WhiteTimeControl") == ["7+1", "0.5/move"]


def test_three_engines_get_a_live_crosstable_and_names_stay_text(gyges, out, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    name = '[/b] "x" :smile:'
    config = tmp_path / "match.toml"
    config.write_text(
        f"games = 2\nout = 'out'\nopenings = 'engines'\nseed = 1\n"
        f"engines = ['random', 'random', {{ command = 'random', name = '{name}' }}]",
        encoding="utf-8",
    )
    run = gyges("match", "--config", config)
    assert run.status == 0, run
    assert "0/6" in run.err
    assert "Wins-draws-losses" in run.err
    assert run.out.count(name) == 2
    assert len(re.findall(r"\.\d \[\S+, \S+\]", run.out)) == 3
    assert r"[/b] \"x\" :smile:" in pgn_tags(out, "White")
    assert pgn_tags(out, "FEN") == []
    assert len(logged(out)) == 6


def test_a_clock_that_is_all_increment(match, out, tmp_path):
    log = tmp_path / "traffic.log"
    clock = ["--tc", "0+0.2", "--margin", PATIENCE, "--protocol-log", log]
    summary = match(STEADY, STEADY, *clock, "--games", 2, "--max-plies", 4)
    assert (summary["terminations"], pgn_tags(out, "TimeControl")) == (
        {"move cap": 2},
        ["0+0.2"] * 2,
    )
    assert "1 > go wtime 200 btime 200 winc 200 binc 200" in log.read_text(encoding="utf-8")


def test_a_pgn_book_in_order_from_an_offset(match, out, tmp_path):
    book = tmp_path / "book.pgn"
    games = (f'[Event "book"]\n\n1. 321123 321123 2. {file}1-{file}2 *\n\n' for file in "cdc")
    book.write_text("".join(games), encoding="utf-8")
    order = ["--openings-order", "sequential", "--openings-start", 2]
    match(STEADY, STEADY, *SHORT, "--games", 4, "--openings", book, *order)
    expected = [str(Position.parse().play(move)) for move in ("d1-d2", "c1-c2")]
    assert [game.opening for game in logged(out)[::2]] == expected


@pytest.mark.parametrize("quirk", ["fail-high", "fail-low"])
def test_a_bound_is_neither_recorded_nor_adjudicated_on(match, out, quirk):
    bounded = fake("--play", "first", "--quirk", quirk)
    rules = ["--adjudicate", "--resign", "movecount=1,score=13"]
    summary = match(
        bounded, fake("--play", "first", "--quirk", "fail-low"), *SHORT, *rules, "--games", 2
    )
    assert summary["terminations"] == {"move cap": 2}
    assert {(ply.cp, ply.win) for game in logged(out) for ply in game.plies} == {(12, None)}
    assert not re.search(r"[+-]M", (out / "games.pgn").read_text(encoding="utf-8"))


def test_a_proven_result_is_adjudicated_as_it_would_have_ended(gyges, match, out, tmp_path):
    arguments = ["self", "self", "--nodes", 3000, "--games", 2, "--seed", 1, "--option", "Hash=1"]
    assert match(*arguments, "--adjudicate")["terminations"] == {"adjudication": 2}
    assert gyges("match", *arguments, "--out", tmp_path / "whole").status == 0
    for cut, whole in zip(logged(out), logged(tmp_path / "whole"), strict=True):
        assert (cut.result, len(cut.plies) < len(whole.plies)) == (whole.result, True)
    assert pgn_tags(out, "Termination") == ["adjudication"] * 2
    assert "both engines report a forced win" in pgn_tags(out, "TerminationDetails")[0]


def test_a_draw_is_adjudicated_and_is_no_forfeit(match, out):
    summary = match(STEADY, STEADY, "--nodes", 1, "--games", 2, "--draw", "movecount=1 score=12")
    assert [(e["draws"], e["forfeits"]) for e in summary["engines"]] == [(2, 0)] * 2
    assert {(len(game.plies), game.termination) for game in logged(out)} == {(2, "adjudication")}


@pytest.mark.parametrize(
    ("rules", "openings"),
    [("Modern+two-rows+no-replacement", "random"), ("classic+two-rows", "engines")],
)
def test_rule_sets_with_options_survive_the_log_and_pgn(match, gyges, out, rules, openings):
    summary = match(
        *("self", "random", "--depth", 1, "--option", "Hash=1", "--games", 4, "--seed", 1),
        *("--rules", rules, "--openings", openings),
    )
    assert_complete(out, summary, 4)
    assert (summary["rules"], summary["terminations"]) == (Rules.parse(rules).name, {"goal": 4})
    for record, game in zip(read_records(out / "games.pgn"), logged(out), strict=True):
        assert record.rules == Rules.parse(rules)
        assert list(map(str, record.moves)) == [ply.move for ply in game.plies]
    assert any(
        0 in r.positions[2].cells[:6] for r in read_records(out / "games.pgn") if r.moves[1:]
    )
    assert gyges("report", out).status == 0


@pytest.mark.parametrize(
    "key", ["unknown", "games", "tc", "options", "resign", "[[engine]]\ncommand", "[engine]\nname"]
)
def test_a_key_of_a_thousand_parts_gets_one_line(gyges, tmp_path, key):
    config = tmp_path / "match.toml"
    config.write_text(key + ".a" * 1000 + " = 1", encoding="utf-8")
    assert str(config) in gyges("match", "random", "random", "--config", config).refusal()


@posix_only
def test_folders_that_differ_by_a_space_are_told_apart(match, tmp_path):
    for folder in ("a b", "a_b"):
        script = tmp_path / folder / "engine"
        script.parent.mkdir()
        script.write_text(f"#!/bin/sh\nexec {fake('--name', folder)}\n", encoding="utf-8")
        script.chmod(0o755)
    spaced = str(tmp_path / "a b" / "engine")
    summary = match(
        *(spaced, "./engine", shlex.quote(spaced) + " --flag", "--gauntlet", "--games", 2, *SHORT),
        *("--set", f"2.folder={tmp_path / 'a_b'}"),
    )
    assert [p["engines"] for p in summary["pairings"]] == [["a b", "a_b"], ["a b", "a b (2)"]]


@pytest.mark.parametrize(
    ("engines", "verdict"),
    [
        ([STEADY, fake("--illegal-after", 0)], "H1"),
        ([fake("--illegal-after", 0), STEADY], "H0"),
        (["random", "random"], "H0"),
    ],
    ids=["all won", "all lost", "all drawn"],
)
def test_an_sprt_ends_at_its_first_verdict_and_stays_ended(match, out, engines, verdict):
    arguments = [*engines, *SHORT, "--sprt", 0, 100, "--openings", "random"]
    summary = match(*arguments)
    (pairing,) = summary["pairings"]
    assert summary["sprt"]["verdict"] == verdict
    assert math.isfinite(pairing["elo"]["value"] + pairing["normalized_elo"]["margin"])
    assert sum(map(bool, pairing["pentanomial"])) == 1
    assert Sprt(0, 100).verdict([max(0, count - 1) for count in pairing["pentanomial"]]) is None
    assert match(*arguments) == summary


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([r"C:\no\such.exe", "random"], r"engine 1: cannot start C:\no\such.exe: no such program"),
        ([STEADY, "random", "--option", "Colour=red"], "has no option 'Colour'"),
        ([STEADY, HELIOS, "--rules", "modern"], "plays modern rules: Helios plays helios"),
        ([STEADY, HELIOS, "--set", "1.option.Rules=modern"], "the engines share no rules"),
        ([STEADY, HELIOS, "--openings", "engines"], "Helios cannot set up"),
        (["random", "random", "--openings", "missing.txt"], "cannot read missing.txt"),
    ],
)
def test_a_match_that_cannot_work_leaves_no_results(gyges, out, arguments, message):
    assert message in gyges("match", *arguments, "--out", out).refusal()
    assert not out.exists()


def test_the_traffic_of_a_failed_handshake_is_logged(gyges, out, tmp_path):
    mute, log = fake("--quirk", "mute"), tmp_path / "traffic.log"
    run = gyges(
        "match", mute, "random", "--startup-timeout", 0.2, "--protocol-log", log, "--out", out
    )
    assert "in time" in run.refusal()
    assert "1 > ugi" in log.read_text(encoding="utf-8")


def test_other_files_are_not_overwritten(gyges, tmp_path):
    pgn = tmp_path / "games.pgn"
    two = ["match", "random", "random"]
    assert "holds the results" in gyges(*two, "--out", tmp_path, "--protocol-log", pgn).refusal()
    pgn.write_bytes(b"mine")
    assert "would be overwritten" in gyges(*two, "--out", tmp_path).refusal()
    assert "is a file" in gyges(*two, "--out", pgn).refusal()
    assert str(pgn) in gyges(*two, "--openings", pgn, "--protocol-log", pgn).refusal()
    assert pgn.read_bytes() == b"mine"


def test_a_book_under_the_name_of_its_copy_is_left_as_it_is(match, out):
    out.mkdir()
    (book := out / "games.openings.txt").write_bytes(b"standard moves c1-c2 # mine")
    match("random", "random", *SHORT, "--games", 2, "--openings", book)
    assert (match("--games", 4)["games"], book.read_bytes()) == (4, b"standard moves c1-c2 # mine")


def test_killed_in_mid_write_after_five_of_ten_games(start, match, gyges, out, tmp_path):
    arguments = [stalling(tmp_path, 5), STEADY, *SHORT, "--games", 10]
    with start(*arguments) as runner:
        wait_until((tmp_path / "stalled").exists)
        assert "in use by another runner" in gyges("match", *arguments, "--out", out).refusal()
        children = descendants(runner)
    wait_until(lambda: all(map(is_gone, children)))
    before = logged(out)
    assert len(before) == 5
    for name, torn in ("games.jsonl", b'{"number":6,"sou'), ("games.pgn", b'[Round "6"]\n[Whi'):
        with (out / name).open("ab") as file:
            file.write(torn)

    refusal = gyges("match", *arguments, "--depth", 2, "--out", out).refusal()
    assert "other settings (engines #1 limits depth was not set, now 2;" in refusal
    assert_complete(out, match(*arguments), 10)
    assert logged(out)[:5] == before
    assert len({(game.opening, game.south) for game in logged(out)}) == 10


@pytest.mark.parametrize("kills", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_killed_again_and_again_at_full_speed(start, match, out, kills):
    games, log, chance = 100 * kills, out / "games.jsonl", random.Random(1)
    arguments = ["random", "random", "--max-plies", 6, "--games", games, "--concurrency", 2]
    arguments += ["--openings", "random"]
    for _ in range(kills):
        # The first kill comes as the log appears, and the others some games into a run.
        size = log.stat().st_size + chance.randrange(9000) if log.exists() else 0
        with start(*arguments) as runner:
            wait_until(
                lambda size=size, runner=runner: (
                    (log.exists() and log.stat().st_size >= size) or runner.poll() is not None
                )
            )
    assert_complete(out, match(*arguments), games)


@posix_only
def test_ctrl_c_leaves_no_child_and_does_not_score_the_broken_game(start, out, tmp_path):
    arguments = [stalling(tmp_path, 3), fake("--spin", "--play", "first"), *SHORT]
    with start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as runner:
        wait_until((tmp_path / "stalled").exists)
        children = descendants(runner)
        runner.send_signal(signal.SIGINT)
        printed, said = runner.communicate(timeout=PATIENCE)
    assert runner.returncode == 130
    assert said.decode().endswith("Interrupted. The same command resumes.\n")
    assert json.loads(printed)["terminations"] == {"move cap": 3}
    assert len(logged(out)) == 3
    wait_until(lambda: all(map(is_gone, children)))


def test_an_anchor_gives_ratings_to_the_match_as_to_its_report(gyges, match, out):
    arguments = STEADY, "random", *SHORT, "--games", 2
    summary = match(*arguments, "--anchor", "random=1500")
    assert summary["engines"][1]["rating"]["value"] == 1500
    report = gyges("report", out, "--anchor", "random=1500").out
    table = gyges("match", "--out", out, "--anchor", "random=1500").out
    assert re.search(r"^random .* \+1500\.0 \[", table, re.MULTILINE)
    assert report == f"{table}\n{out / 'report.html'}\n"
    for anchor, message in ("nobody=1", "no engine is named 'nobody'"), ("1500", "NAME=ELO"):
        assert message in gyges("match", "--out", out, "--games", 4, "--anchor", anchor).err
    assert len(logged(out)) == 2
