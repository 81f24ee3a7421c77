"""The command line as on Windows, whose shells pass wildcards on and whose pipes fail otherwise."""

import errno
import io
import os
import shutil
from pathlib import Path

import pytest

from gyges_engine.cli import windows
from gyges_engine.cli.app import COMMANDS
from gyges_engine.records import parse_records

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(autouse=True)
def on_windows(monkeypatch, tmp_path):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    monkeypatch.chdir(tmp_path)
    for name, setup in ("a.sgf", "112233"), ("B.sgf", "123123"), ("c [1].sgf", "321123"):
        Path(name).write_text(setup, "ascii")


@pytest.mark.parametrize(
    ("words", "setups"),
    [
        (["*.sgf"], ["112233", "123123", "321123"]),
        (["c [1].sgf", "?.sgf"], ["321123", "112233", "123123"]),
        (["* [1].*", "-"], ["321123", "332211"]),
    ],
)
def test_wildcards_expand_in_order(gyges, words, setups):
    run = gyges("convert", *words, stdin=b"332211")
    assert [str(record.moves[0]) for record in parse_records(run.out)] == setups


def test_one_match_serves_where_one_file_is_expected(gyges, tmp_path):
    shutil.copy(DATA / "proof-v1.proof", tmp_path)
    shutil.copytree(DATA / "match-v1", tmp_path / "match-v1")
    assert gyges("verify", tmp_path / "*.proof").out.startswith("Valid")
    assert gyges("report", "match*").out.endswith(f"\n{Path('match-v1', 'report.html')}\n")


@pytest.mark.parametrize(
    "words",
    [
        ["verify"],
        ["analyse", "--load"],
        ["puzzles"],
        ["analyse", "--file"],
        ["analyse", "--eval-file"],
        ["solve", "--file"],
        ["bench", "--positions"],
        ["openings", "--book"],
        ["play", "--load"],
        ["match", "--config"],
        ["match", "--openings"],
    ],
    ids=" ".join,
)
def test_several_matches_or_none_are_refused(gyges, words):
    assert gyges(*words, "*.sgf").refusal().startswith("*.sgf matches 3 files")
    assert gyges(*words, "*.txt").refusal() == "no file matches *.txt"


def test_other_arguments_are_no_patterns(gyges):
    Path("c1-c2").touch()
    assert "'c1-c?' is not a move" in gyges("moves", "--moves", "c1-c?").refusal()
    assert "'*' is not a position" in gyges("moves", "*").refusal()
    assert "unknown rules '*'" in gyges("convert", "a.sgf", "--rules", "*").refusal()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_keeps_its_options_and_its_help(gyges, monkeypatch, name):
    here = gyges(name, "--help")
    monkeypatch.setattr(windows, "IS_WINDOWS", False)
    assert here == gyges(name, "--help")


class Invalid(io.FileIO):
    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("words", [["moves"], ["convert", "a.sgf"], ["openings"], ["--help"]])
@pytest.mark.parametrize(("is_pipe", "said"), [(True, ""), (False, "gyges: Invalid argument\n")])
def test_only_a_closed_pipe_ends_quietly(gyges, monkeypatch, words, is_pipe, said):
    reading, writing = os.pipe()
    with io.FileIO(reading), Invalid(writing, "w") as pipe, Invalid("out", "w") as file:
        stream = io.TextIOWrapper(pipe if is_pipe else file, "utf-8", write_through=True)
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdout", stream)
            run = gyges(*words)
    assert (run.status, run.err) == (1, said)
