"""`gyges report` on several folders and PGN files."""

import json
import re
from pathlib import Path

import pytest
from matches import fake

DATA = Path(__file__).parents[1] / "data"
RELEASED = DATA / "match-v1"
PGN = (RELEASED / "games.pgn").read_text(encoding="utf-8")


@pytest.fixture
def pooled(gyges):
    def standings(*arguments):
        run = gyges("report", *arguments, "--json")
        assert run.status == 0, run
        return json.loads(run.out, parse_constant=pytest.fail) | {"said": run.err}

    return standings


@pytest.fixture
def pgn(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "other.pgn").write_bytes(text.encode(encoding))
        return tmp_path / "other.pgn"

    return write


def game(south, north, result, setup="321123", **tags):
    tags = {"White": south, "Black": north, "Result": result, **tags}
    tags["FEN"] = f"{setup}/000000/000000/000000/000000/321123 s"
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{result}\n\n"


def test_a_released_folder_pools_with_a_new_one_and_a_file(
    gyges, pooled, pgn, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    names = ["--name", "next", "--name", "new"]
    run = gyges("match", fake(), "random", *names, "--depth", 1, "--games", 4, "--out", "next")
    assert run.status == 0
    sources = [RELEASED, "next", pgn(game("old", "next", "1-0") + game("next", "old", "1-0"))]
    summary = pooled(*sources, "--anchor", "old=1500")
    games = {e["name"]: e["wins"] + e["draws"] + e["losses"] for e in summary["engines"]}
    assert games == {"new": 8, "old": 6, "next": 6}
    assert [sum(pairing["pentanomial"]) for pairing in summary["pairings"]] == [2, 2, 1]
    assert summary["engines"][1]["rating"] == {
        "value": 1500,
        "margin": 0,
        "low": 1500,
        "high": 1500,
    }

    assert gyges("report", *sources, "--anchor", "old=1500").out == "report.html\n"
    page = Path("report.html").read_text(encoding="utf-8")
    for expected in ("Pool of 3 engines", "with old at 1500", "rated as one engine, though"):
        assert expected in page


@pytest.mark.parametrize(
    ("text", "encoding"), [(PGN, "utf-8"), (PGN.replace("\n", "\r\n"), "utf-16")], ids=["", "wide"]
)
def test_our_pgn_gives_the_standings_of_its_folder(pooled, pgn, text, encoding):
    from_file, from_folder = pooled(pgn(text, encoding)), pooled(RELEASED)
    for key in ("games", "engines", "pairings", "terminations", "rules", "said"):
        assert from_file[key] == from_folder[key]


def test_scores_depths_and_times_come_back_from_comments(gyges, pgn, tmp_path):
    gyges("report", pgn(PGN), "--out", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert re.findall("{.*?}", page.partition('id="games"')[2]) == re.findall("{.*?}", PGN)


def test_games_that_are_given_twice_count_once(pooled):
    summary = pooled(RELEASED / "games.pgn", RELEASED, RELEASED / "games.jsonl")
    assert (summary["games"], summary["said"].count("count once")) == (4, 2)


def test_another_programs_games_are_paired_by_opening_and_then_by_sides(pooled, pgn):
    games = [
        *(game("a", "b", "1-0"), game("a", "b", "0-1", "112233")),
        *(game("b", "a", "1-0", "112233"), game("b", "a", "0-1")),
        *(game("a", "b", "1-0", "123123"), game("b", "a", "1/2-1/2", "332211")),
        *(game("a", "b", "1-0"), game("a", "b", "*"), game("?", "b", "1-0"), game("a", "a", "1-0")),
    ]
    summary = pooled(pgn("".join(games)))
    assert (summary["games"], summary["pairings"][0]["pentanomial"]) == (7, [1, 0, 0, 1, 1])
    for said in ("unfinished are left out: 1", "names are left out: 2", "count in no Elo: 1"):
        assert said in summary["said"]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (
            game("a", "b", "1-0", Rules="modern") + game("b", "a", "1-0", Rules="modern"),
            [],
            "rules",
        ),
        (game("a", "b", "1-0", Rules="modern") + game("b", "a", "1-0"), [], "mixes classic and"),
        (game("a", "b", "*"), [], "holds no finished game"),
        (PGN.replace("b1-d3", "b1-b6"), [], "game 1"),
        (PGN, ["--anchor", "older=1"], "no engine is named 'older': choose from 'new', 'old'"),
        (PGN, ["--anchor", "old"], "--anchor takes NAME=ELO"),
        (PGN, ["--anchor", "old=nan"], "--anchor takes NAME=ELO"),
        (PGN, ["missing"], "no such file or folder"),
    ],
    ids=range(8),
)
def test_refusals(gyges, pgn, text, flags, message):
    assert message in gyges("report", RELEASED, pgn(text), *flags, "--json").refusal()
