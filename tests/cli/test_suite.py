"""`gyges suite`, on real engines."""

import shutil
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import matches
import pytest
from matches import fake, json_of
from processes import PATIENCE, descendants, is_gone, python, wait_until
from toy_engine import POSITION
from toy_engine import command as toy

from gyges_engine.tournament.suite.problems import read_suite

DATA = Path(__file__).parents[1] / "data"
NODES = ["--nodes", 100, "--timeout", PATIENCE]

out = matches.out  # A fixture.


@pytest.fixture
def file(tmp_path):
    """Writes a suite with these answers to the position in which f1-goal scores."""

    def write(*answers, rules="classic"):
        path = tmp_path / "mine.suite"
        lines = ["gyges-suite 1", f"rules {rules}", *(f"{POSITION} {each}" for each in answers)]
        path.write_text("\n".join(lines), encoding="utf-8")
        return ["--file", path]

    return write


@pytest.fixture
def suite(gyges, out):
    return partial(json_of, gyges, "suite", folder=out)


def saying(*lines):
    return toy(*(word for line in lines for word in ("--say", line)))


def solved(result):
    return [engine["solved"] for engine in result["engines"]]


def test_the_shipped_suite_ranks_levels_and_efforts(suite, out):
    levels = ["--set", "2.option.Skill Level=9", "--set", "3.nodes=5000"]
    limits = ["--nodes", 50_000, "--option", "Hash=1", "--timeout", PATIENCE]
    result = suite("random", "self", "self", "self", *levels, *limits, "--sample", 60)
    assert (result["problems"], result["rules"]) == (60, "classic")
    assert solved(result) == sorted(set(solved(result)))
    assert solved(result)[-1] < 60
    assert result["engines"][-1]["los"] > 0.999
    # A line of time and one of nodes for each engine, but random reports no nodes.
    lines = ElementTree.parse(result["chart"]).findall(".//{*}path")
    assert len(lines) == (7 if solved(result)[0] else 8)


@pytest.mark.parametrize("dialect", ["uci", "ugi", "helios"])
def test_each_kind_of_answer_in_each_dialect(suite, file, dialect):
    answers = "best f1-goal", "best a1-a2", "avoid a1-a2", "avoid f1-goal", "win", "loss"
    result = suite(fake("--dialect", dialect), *file(*answers, rules="helios"), *NODES)
    assert [each["attempts"][0]["solved"] for each in result["positions"]] == [True, False] * 3
    assert result["engines"][0]["kinds"] == {"best": 1, "avoid": 1, "win": 1, "loss": 0}


def test_helios_gets_the_suite_of_its_rules(suite):
    result = suite(fake("--dialect", "helios"), "--sample", 2, "--time", 5)
    assert (result["rules"], result["problems"]) == ("helios", 2)


@pytest.mark.parametrize(
    ("lines", "depth"),
    [
        (["1 pv f1-goal", "2 pv a1-a2", "3 pv f1-goal", "4 pv f1-goal"], 3),
        (["1 pv f1-goal", "2 multipv 2 pv a1-a2", "3 upperbound pv a1-a2", "4"], 1),
        (["1 pv a1-a2", "2 lowerbound pv f1-goal"], 2),
        (["1 pv f1-goal", "2 pv a1-a2"], 2),
    ],
)
def test_an_answer_counts_from_when_it_was_last_taken_up(suite, file, lines, depth):
    said = (f"info score cp 5 nodes {line[0]}00 depth {line}" for line in lines)
    result = suite(saying(*said, "bestmove f1-goal"), *file("best f1-goal"), *NODES)
    (attempt,) = result["positions"][0]["attempts"]
    assert (attempt["depth"], attempt["nodes"]) == (depth, 100 * depth)
    assert result["engines"][0]["quartiles"]["nodes"] == [100 * depth] * 3


def test_a_result_that_was_withdrawn_is_not_solved(suite, file):
    engine = saying("info score mate 3", "info score cp 900", "bestmove f1-goal")
    assert solved(suite(engine, *file("win"), *NODES)) == [0]


def test_where_engines_differ(suite, gyges, file, out):
    engines = (
        saying("bestmove f1-goal"),
        saying("bestmove a1-a2"),
        "--name",
        "[b]<a>",
        "--name",
        "b",
    )
    arguments = *engines, *file("best f1-goal", "avoid a1-b1", "best a1-a2", "win"), "--depth", 1
    result = suite(*arguments)
    assert result["differences"] == [1, 3]
    assert [result["engines"][1][key] for key in ("gained", "lost", "los")] == [[3], [1], 0.5]
    assert [each.answer for each in read_suite(out / "differences.suite")] == [
        "best f1-goal",
        "best a1-a2",
    ]
    assert "[b]<a>" in ElementTree.parse(result["chart"]).getroot().itertext()
    table = " ".join(gyges("suite", *arguments, "--out", out).out.split())
    assert f"1 {POSITION} best f1-goal [b]<a> 3 {POSITION} best a1-a2 b" in table
    refusal = gyges("suite", *engines, "--file", out / "differences.suite", "--out", out).refusal()
    assert "is an input too" in refusal


@pytest.mark.parametrize(
    ("fault", "limit", "forfeit"),
    [
        ("--crash-after", NODES, "crash"),
        ("--illegal-after", NODES, "illegal move"),
        ("--stall-after", ["--depth", 1, "--timeout", 3], "hang"),
        ("--stall-after", ["--time", 3, "--margin", 0], "time forfeit"),
    ],
)
def test_a_fault_costs_one_problem(suite, file, tmp_path, fault, limit, forfeit):
    engine = fake(fault, 1, "--once", tmp_path / "struck")
    result = suite(engine, *file(*["best f1-goal"] * 3), *limit)
    assert [each["attempts"][0]["forfeit"] for each in result["positions"]] == [None, forfeit, None]
    assert (solved(result), result["engines"][0]["forfeits"]) == ([2], 1)


def test_a_kill_loses_and_doubles_no_answer(suite, gyges, file, out, tmp_path):
    engine = fake("--stall-after", 3, "--once", tmp_path / "stalled")
    arguments = [engine, *file(*["best f1-goal"] * 5), *NODES]
    with python("-m", "gyges_engine", "suite", *arguments, "--out", out) as runner:
        wait_until((tmp_path / "stalled").exists)
        assert "in use by another runner" in gyges("suite", *arguments, "--out", out).refusal()
        children = descendants(runner)
    wait_until(lambda: all(map(is_gone, children)))
    log = out / "suite.jsonl"
    before = log.read_bytes()
    log.write_bytes(before + b'{"problem":4,"eng')

    for change, cause in (["--depth", 2], "depth was not set"), (["--sample", 2], "problems was"):
        assert cause in gyges("suite", *arguments, *change, "--out", out).refusal()
    assert solved(suite(*arguments)) == [5]
    assert log.read_bytes().startswith(before)
    assert (before.count(b"\n"), log.read_bytes().count(b"\n")) == (4, 6)


def test_on_a_cluster(suite, file, dask):
    dask.add_worker()
    cluster = ["--scheduler", dask.address, "--concurrency", 2]
    assert solved(suite(fake(), *file("win", "loss", "best f1-goal"), *NODES, *cluster)) == [2]


def test_rules_that_do_not_fit_are_refused(gyges, file, out):
    def refusal(*arguments):
        return gyges("suite", *arguments, "--out", out).refusal()

    assert "hold under classic rules, not modern" in refusal(
        "random", *file("win"), "--rules", "modern"
    )
    assert "Fake plays helios" in refusal(fake("--dialect", "helios"), *file("win"))
    assert "no suite for modern+two-rows" in refusal("random", "--rules", "modern+two-rows")
    assert not out.exists()


def test_a_folder_of_version_1_opens(suite, out):
    shutil.copytree(DATA / "suite-v1", out)
    before = (out / "suite.jsonl").read_bytes()
    result = suite("random", "--file", out / "problems.suite")
    assert result["kinds"] == {"best": 1, "avoid": 1, "win": 1, "loss": 1}
    assert (solved(result), (out / "suite.jsonl").read_bytes()) == ([1], before)
