import subprocess
import sys
from random import Random

import pytest

from gyges_engine import Game, Position
from gyges_engine.cli import move_list
from gyges_engine.limits import MAX_HISTORY

BOARD = "202110/000330/000000/000200/000100/030123"


def listed(position):
    return "".join(f"{move}\n" for move in sorted(map(str, position.legal_moves())))


def test_the_default_is_the_standard_position(gyges):
    assert gyges("moves") == (0, listed(Position.parse("standard")), "")


@pytest.mark.parametrize(("rules", "count"), [("classic", 602), ("modern", 606), ("HELIOS", 609)])
def test_rules(gyges, rules, count):
    assert len(gyges("moves", BOARD, "--rules", rules).out.splitlines()) == count


@pytest.mark.parametrize("words", [[f"{BOARD} n"], [BOARD, "n"], [*BOARD.split("/"), "north"]])
def test_a_position_needs_no_quotes(gyges, words):
    assert gyges("moves", *words).out == listed(Position.parse(f"{BOARD} n"))


@pytest.mark.parametrize(
    "words",
    [
        ["startpos", "--moves", "321123", "321123", "a1xb1-d2", "c6-c5"],
        ["--moves", "321123", "321123", "a1xb1-d2", "c6-c5", "startpos"],
        ["--moves", "a1xb1-d2", "c6-c5", "321123/000000/000000/000000/000000/321123", "s"],
        ["--moves", "1. a1 × b1 → d2 c6-c5"],
        ["--moves", "a1xb1", "->", "d2", "c6", "-", "c5", "--rules", "classic"],
        ["--moves", "0|1|9", "--moves", "c6c5"],
        ["--moves=a1xb1-d2,c6-c5"],
        ["--moves=a1xb1-d2", "c6-c5"],
    ],
)
def test_ways_to_give_moves(gyges, words):
    game = Game("standard")
    game.push("a1xb1-d2")
    game.push("c6-c5")
    assert gyges("moves", *words) == (0, listed(game.position), "")


def test_a_won_position_has_no_moves(gyges):
    assert gyges("moves", BOARD, "south-won") == (0, "", "")


def test_a_bad_move_is_named_with_its_place(gyges):
    assert gyges("moves", "--moves", "a1-a4", "c1-c2").refusal() == (
        "move 2 of --moves: c1-c2 is illegal: c1 is not on North's base line, row 6"
    )


@pytest.mark.parametrize("north", ["001023/320100", "001023320100"])
def test_set_ups_on_two_rows_are_moves_and_not_a_position(gyges, north):
    rules = "modern+two-rows+no-replacement"
    position = Position.parse("320100/001023/000000/000000/001023/320100", rules)
    words = "--rules", rules, "--moves", "320100/001023", north, "startpos"
    assert gyges("moves", *words) == (0, listed(position), "")


def test_a_bad_position_is_refused(gyges):
    assert "35 squares, not 36" in gyges("moves", BOARD[:-1]).refusal()


def test_too_long_a_history_is_refused_before_it_is_played(gyges):
    assert "at most 10,000" in gyges("moves", "--moves", *["a1-a2"] * (MAX_HISTORY + 1)).refusal()


WORDS = [
    *("standard", "startpos", "n", "321123", "c1-c2", "c6-c5", "modern", "", "-", "--", "-h"),
    *("--moves", "--moves=c1-c2", "--moves=", "--rules", "--rules=helios", "--rules=", "--rule"),
]


def test_the_shortcut_reads_a_command_line_as_the_full_parser_does(gyges, monkeypatch):
    chance = Random(1)
    lines = [chance.choices(WORDS, k=chance.randrange(5)) for _ in range(60)]
    assert 15 < sum(move_list.read_arguments(line) is not None for line in lines) < 45
    quick = [gyges("moves", *line) for line in lines]
    monkeypatch.setattr(move_list, "read_arguments", lambda _: None)
    assert [gyges("moves", *line) for line in lines] == quick


def test_it_does_not_wait_for_the_full_parser():
    command = [sys.executable, "-X", "importtime", "-m", "gyges_engine", "moves", "standard"]
    command += ["--moves", "c1-c2", "c6-c5", "--rules", "modern"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "gyges_engine.game" in run.stderr
    assert "typer.main" not in run.stderr
