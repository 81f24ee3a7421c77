import json
import re
from itertools import product
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest

from gyges_engine import Position, Rules, Score
from gyges_engine.book.book import Book
from gyges_engine.book.book_file import from_table, pack
from gyges_engine.game.board import SETUPS

SAMPLE = Path(__file__).parents[1] / "data" / "book-v1.book"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def openings(gyges, monkeypatch, proven):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return lambda *arguments: gyges("openings", "--book", SAMPLE, *arguments)


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios+two-rows"])
def test_the_shipped_book_is_shown(gyges, rules):
    run = gyges("openings", "--rules", rules)
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith(f"Set-ups under {rules} rules")


def test_the_advantage_the_list_and_a_plain_map(openings):
    _, advantage, listing, _, picture, key = openings("--top", 3).out.split("\n\n")
    assert "When both set up best, his game is level" in advantage
    _, first, *others, _ = listing.splitlines()
    assert first.split()[:5] == ["1", "113322", "223311", "level", "1,000"]
    assert len(others) == 2
    assert picture.isascii()
    assert [len(line) for line in picture.splitlines()] == [97] * (6 + 48)
    assert "South's chance" in key


@pytest.mark.parametrize(("columns", "widest"), [(120, 97), (80, 52)])
def test_a_coloured_map_fits_the_terminal(openings, monkeypatch, columns, widest):
    for name, value in {"FORCE_COLOR": 1, "TERM": "xterm-256color", "COLUMNS": columns}.items():
        monkeypatch.setenv(name, str(value))
    coloured = [line for line in openings().out.splitlines() if "\x1b[" in line]
    assert [len(re.sub("\x1b.*?m", "", line)) for line in coloured[:-1]] == [widest] * 48


def test_json(openings):
    found = json.loads(openings("--json").out)
    assert (found["rules"], found["nodes"], len(found["setups"])) == ("classic", 1000, 90)
    rows = dict(zip(found["order"], found["matrix"], strict=True))
    assert rows["123321"][found["order"].index("321123")] == 70
    for entry in found["setups"]:
        row = rows[entry["setup"]]
        assert [reply["cp"] for reply in entry["replies"]] == sorted(row)[:3]
        assert entry["cp"] == row[found["order"].index(entry["replies"][0]["setup"])]
    assert found["setups"][0]["cp"] == max(map(min, found["matrix"]))
    average = fmean(Score(cp=cp).win_chance for row in found["matrix"] for cp in row)
    expected = {"random": average, "best": Score(cp=10).win_chance}
    assert found["advantage"] == pytest.approx(expected, abs=1e-4)


def test_the_svg_has_each_pair_in_the_colour_of_whom_it_favours(openings, tmp_path):
    path = tmp_path / "carte thermique.svg"
    assert json.loads(openings("--svg", path, "--json").out)["rules"] == "classic"
    rects = ElementTree.parse(path).iter(f"{SVG}rect")
    fills = {rect[0].text: bytes.fromhex(rect.get("fill")[1:]) for rect in rects if len(rect)}
    assert len(fills) == 8100
    red, _, blue = fills["123321 321123: 73%, at 1,000 nodes"]
    assert red > blue
    red, _, blue = fills["321123 123321: 39%, at 1,000 nodes"]
    assert red < blue


def test_a_book_of_equal_scores_is_drawn(gyges, tmp_path, proven):
    graph = from_table(Rules.CLASSIC, dict.fromkeys(product(SETUPS, SETUPS), 0), 1)
    (tmp_path / "flat").write_bytes(pack(graph, 0))
    assert f"123321 {'.' * 90}\n" in gyges("openings", "--book", tmp_path / "flat").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rules", "chess"], "unknown rules"),
        (
            ["--rules", "modern"],
            "does not reach this position under modern rules: add it with `gyges book",
        ),
        (["--top", 0], "--top"),
        (["--svg", "map.png"], "must end in .svg"),
        (["--svg", "no such folder/map.svg"], "no such folder"),
        (["--book", __file__], "not a book"),
        (["--book", "no such file"], "cannot read the book"),
    ],
)
def test_refusals(openings, arguments, cause):
    assert cause in openings(*arguments).refusal()


def test_the_replies_to_one_set_up(openings):
    pairs = Book.load(SAMPLE).moves(Position.parse("startpos").play("321123"))
    answer = json.loads(openings("321123", "--json").out)
    assert (answer["setup"], answer["cp"]) == ("321123", pairs[0].cp)
    assert [reply["cp"] for reply in answer["replies"]] == [pair.cp for pair in pairs]
    rows = openings("3 2 1 1 2 3", "--top", 2).out.splitlines()[-3:-1]
    assert [row.split()[1] for row in rows] == [each["setup"] for each in answer["replies"][:2]]


def test_where_the_book_ends_it_gives_the_last_verdict_and_the_way_on(openings, gyges, tmp_path):
    line = "321123", "112233"
    assert json.loads(openings(*line, "--json").out)["replies"] == []
    shown = openings(*line).out
    assert "112233 is level for North" in shown
    hint = re.search(r"`gyges book FOLDER (.*)`", shown)[1].split()
    grown = gyges("book", tmp_path, *hint, "--nodes", 1000, "--passes", 3, "--start", "empty")
    assert "for South" in gyges("openings", *line, "--book", grown.out.strip()).out


def test_first_moves_from_any_position(gyges):
    shown = gyges("openings", "--book", SAMPLE.with_name("book-v2.book"), "--position", "standard")
    assert re.search(r"1  a1-c2 +level +4,000  low +-\n +1  f1-d2", shown.out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["111111"], "two pieces of each size"),
        (["a1-a4"], "must first set up"),
        (["321123", "--svg", "a.svg"], "leave out SETUP"),
        (["321123", "--rules", "modern+two-rows"], "does not reach"),
        (["321123", "--proven"], "leave out SETUP"),
    ],
)
def test_a_set_up_that_cannot_be_answered(openings, arguments, message):
    assert message in openings(*arguments).refusal()


WON, LOST = "classic 321123 213321 win 9 a1xb1-e3", "classic 113322 112233 loss 8"
"""The sample book has 213321 among North's best replies, and 113322 among South's best set-ups."""
WIN = {"south": "321123", "north": "213321", "winner": "south", "plies": 9, "move": "a1xb1-e3"}


def test_proofs_outrank_any_book(openings, proven):
    proven(WON, LOST)
    found = json.loads(openings("--json").out)
    assert len(found["proven"]) == 4
    assert {**WIN, "north": "123312", "move": "f1xe1-b3"} in found["proven"]
    *others, _, last = found["setups"]
    assert (last["setup"], last["win_chance"], last["proven"]["winner"]) == ("223311", 0, "north")
    assert not any(entry["proven"] for entry in others)

    *_, reply = json.loads(openings("321123", "--json").out)["replies"]
    assert (reply["rank"], reply["win_chance"], reply["proven"]) == (89, 1, WIN)
    assert "after 321123 213321, South wins within 9 plies, by a1xb1-e3." in openings("321123").out
    assert "113322 is lost for South, and ranks 89 of 90" in openings("113322").out
    assert re.search("48  113322  223311  lost +proof +- +- +112233\n", openings("--top", 48).out)


@pytest.mark.parametrize("columns", [None, 120, 80])
def test_the_map_marks_proven_pairs(openings, proven, monkeypatch, columns):
    proven(WON, LOST)
    if columns:
        for name, value in {"FORCE_COLOR": 1, "TERM": "xterm-256color", "COLUMNS": columns}.items():
            monkeypatch.setenv(name, str(value))
    *_, picture, key = re.sub("\x1b.*?m", "", openings().out).split("\n\n")
    marked = {row[:6]: set(row) & set("SN") for row in picture.splitlines() if set(row) & set("SN")}
    assert marked == {"321123": {"S"}, "113322": {"N"}}
    assert len(set(map(len, picture.splitlines()))) == 1
    assert "S: a proven win for South" in key and "N: a proven win for North" in key


def test_the_svg_marks_proven_pairs(openings, proven, tmp_path):
    proven(WON)
    openings("--svg", tmp_path / "map.svg")
    picture = ElementTree.parse(tmp_path / "map.svg")
    titles = [title.text for title in picture.iter(f"{SVG}title") if "Proven" in title.text]
    assert "Proven: after 321123 213321, South wins within 9 plies, by a1xb1-e3" in titles
    assert len(titles) + 1 == len([*picture.iter(f"{SVG}circle")]) == 3


def test_the_list_of_proven_pairs_needs_no_table(openings, proven):
    proven(WON, LOST)
    rows = openings("--proven", "--rules", "classic+two-rows").out.splitlines()[3:]
    assert [row.split() for row in rows] == [
        ["113322", "112233", "North", "8"],
        ["321123", "123312", "South", "9", "f1xe1-b3"],
    ]
    assert WIN in json.loads(openings("--proven", "--json").out)["proven"]
    assert openings("--proven", "--rules", "modern").out.startswith("No pair is proven")
