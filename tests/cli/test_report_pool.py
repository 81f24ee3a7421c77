"""`gyges report` on several folders and PGN files."""

import json
import re
import shutil
from pathlib import Path

import matches
import pytest
from matches import fake

from gyges_engine.tournament.report import tables

out, match = matches.out, matches.match  # Fixtures.

DATA = Path(__file__).parents[1] / "data"
RELEASED = DATA / "match-v1"
PGN = (RELEASED / "games.pgn").read_text(encoding="utf-8")
GAMES = re.split(r"(?=\[Event )", PGN)[1:]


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
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pgn"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def game(south, north, result, setup="321123", moves="", **tags):
    tags = {"White": south, "Black": north, "Result": result, **tags}
    tags["FEN"] = f"{setup}/000000/000000/000000/000000/321123 s"
    return (
        "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{moves} {result}\n\n"
    )


def pair(first, second, **tags):
    """Two wins for `first`."""
    return game(first, second, "1-0", **tags) + game(second, first, "0-1", **tags)


def edited(folder, *replacements):
    """A copy of the released folder's log."""
    text = (RELEASED / "games.jsonl").read_text(encoding="ascii")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    folder.mkdir()
    (folder / "games.jsonl").write_text(text, encoding="ascii")
    return folder


def names_in(standings):
    return [engine["name"] for engine in standings["engines"]]


def test_a_released_folder_pools_with_a_new_one_and_a_file(
    gyges, match, pooled, pgn, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    names = ["--name", "next", "--name", "new"]
    match(fake(), "random", *names, "--depth", 1, "--games", 4, "--seed", 1, folder="next")
    sources = [RELEASED, "next", pgn(game("old", "next", "1-0") + game("next", "old", "1-0"))]
    assert len(pooled(*sources)["engines"]) == 4
    sources.append("--by-name")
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

    assert gyges("report", *sources, "--anchor", "old=1500").out.endswith("\nreport.html\n")
    page = Path("report.html").read_text(encoding="utf-8")
    for expected in ("Pool of 3 engines", "with old at 1500", "self or random"):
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


def test_a_folder_with_copies_of_its_games_is_still_that_match(pooled, pgn, tmp_path):
    alone = pooled(RELEASED)
    for copy in (
        RELEASED / "games.jsonl",
        RELEASED / "games.pgn",
        shutil.copytree(RELEASED, tmp_path / "copy"),
        pgn(PGN),
        pgn(re.sub("{.*?}", "", PGN)),
        pgn(GAMES[2]),
    ):
        for together in pooled(RELEASED, copy), pooled(copy, RELEASED):
            assert "given twice count once" in together["said"]
            assert together | {"said": ""} == alone


@pytest.mark.parametrize("event", ["gyges match", "another program"])
@pytest.mark.parametrize("files", [["0123", "0123"], ["012", "23"], ["0", "123"], ["01230123"]])
def test_overlapping_files_count_each_game_once_and_keep_its_pair(pooled, pgn, event, files):
    games = [
        text.replace("gyges match", event).replace("[Seed", '[Time "02:41"]\n[Seed')
        for text in GAMES
    ]
    summary = pooled(*(pgn("".join(games[int(number)] for number in file)) for file in files))
    assert summary["pairings"] == pooled(RELEASED)["pairings"]
    assert ("count once" in summary["said"]) == (len("".join(files)) > 4)


def test_games_that_are_only_alike_all_count(pooled, pgn):
    results = pair("a", "b") * 3
    assert pooled(pgn(results), pgn(results))["games"] == 6
    assert pooled(pgn(results), pgn(pair("a", "b")))["games"] == 8
    days = [pair("a", "b", moves="1. c1-c2", Round=1, Date=f"2026.01.0{day}") for day in (1, 2, 2)]
    assert pooled(*map(pgn, days))["games"] == 4


def test_bare_results_with_ids_are_no_repeats(pooled, pgn):
    games = (game(*names, "1-0", GameId=n) for n, names in enumerate(["ab", "ba"] * 3))
    summary = pooled(pgn("".join(games)))
    assert (summary["repeated_pairs"], sum(summary["pairings"][0]["pentanomial"])) == (0, 3)


def test_a_replay_of_an_old_match_adds_games_but_no_evidence(pooled, tmp_path):
    summary = pooled(RELEASED, edited(tmp_path / "later", ("T02:", "T03:")))
    assert (summary["games"], summary["repeated_pairs"]) == (8, 2)
    assert summary["pairings"][0]["elo"] == pooled(RELEASED)["pairings"][0]["elo"]


def test_matches_with_the_depths_swapped_are_joined_by_identity(match, pooled, pgn, tmp_path):
    folders, wins = [tmp_path / "a", tmp_path / "b"], 0
    for deep, folder in enumerate(folders):
        flags = ["--games", 4, "--openings", "random", "--seed", 1, "--depth", 1]
        engines = [fake(), fake("--play", "careless")][:: -1 if deep else 1]
        played = match(*engines, *flags, f"--set={deep + 1}.depth=3", folder=folder)
        wins += played["engines"][deep]["wins"]
    texts = [(folder / "games.pgn").read_text(encoding="utf-8") for folder in folders]
    for sources in folders, [pgn("".join(texts))], [folders[0], pgn(texts[1]), pgn(texts[0])]:
        summary = pooled(*sources)
        deep, shallow = summary["engines"]
        assert (deep["name"][-9:], shallow["name"][-9:]) == ("(depth 3)", "(depth 1)")
        assert (summary["games"], deep["wins"]) == (8, wins)
        assert "rated apart" in summary["said"]

    name = deep["name"].removesuffix(" (depth 3)")
    renamed = texts[0].replace('[White "', '[White "x').replace('[Black "', '[Black "x')
    assert pooled(folders[0], pgn(renamed))["games"] == 4
    roles = [
        text.replace(f'"{name} (2)"', '"base"').replace(f'"{name}"', '"new"') for text in texts
    ]
    assert names_in(pooled(*map(pgn, roles))) == ["new (depth 3)", "new (depth 1)"]
    rebuilt = re.sub(r'(Identity "|GameId "|digest )', r"\g<1>0", texts[0])
    assert len(pooled(folders[0], pgn(rebuilt))["engines"]) == 4
    released = [re.sub(r"\[\w+(Id|Identity|Engine) .*\n", "", text) for text in texts]
    for files in released, ["".join(released)], ["".join(released * 2)]:
        assert [e["group"] for e in pooled(*map(pgn, files))["engines"]] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (('"Hash":"8"', '"Hash":"8"'), ["new", "old"]),
        (('"Hash":"8"', '"Hash":"9"'), ["new (Hash=8)", "old", "new (Hash=9)"]),
        (('"depth":1}', '"depth":2}'), ["new", "old (depth 1)", "old (depth 2)"]),
        (('"self"', '"./new"'), ["new (self)", "old", "new (./new)"]),
        (('"self","folder":null', '"self","folder":"v2"'), ["new", "old", "new (in v2)"]),
    ],
)
def test_old_logs_are_joined_by_what_they_record(pooled, tmp_path, change, names):
    summary = pooled(RELEASED, edited(tmp_path / "other", ('"seed":7', '"seed":8'), change))
    assert (summary["games"], names_in(summary)) == (8, names)


def test_entrants_that_are_set_up_alike_stay_apart(match, pooled, tmp_path):
    for seed in "12":
        flags = ["--games", 2, "--openings", "random", "--seed", seed]
        alone = match("random", "random", *flags, folder=tmp_path / seed)
    summary = pooled(tmp_path / "1", tmp_path / "2" / "games.pgn")
    assert (summary["games"], names_in(summary), summary["said"]) == (4, names_in(alone), "")


def test_self_of_a_release_without_identities_is_another_engine(pooled, pgn):
    old = pair("self", "a", Event="gyges match", Seed=1)
    new = pair("self", "a", Event="gyges match", Seed=2, WhiteIdentity="f00", BlackIdentity="f00")
    assert names_in(pooled(pgn(old), pgn(new))) == ["self", "a", "self (identity f00)"]


def test_other_programs_engines_are_joined_by_what_their_games_show(pooled, pgn):
    def names(*texts):
        return names_in(pooled(*map(pgn, texts)))

    fast, slow = (
        pair("a", other, WhiteTimeControl=tc, BlackTimeControl=tc)
        for other, tc in (("b", "1"), ("c", "60"))
    )
    assert names(fast, pair("a", "c", TimeControl="1.0+0")) == ["a", "b", "c"]
    assert names(fast, pair("a", "c")) == ["a", "b", "c"]
    assert names(fast, slow) == ["a (tc 1)", "b", "a (tc 60)", "c"]
    assert names(fast, slow, pair("a", "d")) == ["a (tc 1)", "b", "a (tc 60)", "c", "a", "d"]
    moves = (
        "1. c1-c2 {+0.10/N 0.1s} c6-c5 {+0.10/N 0.1s} 2. d1-d2 {+0.10/N 0.1s} d6-d5 {+0.10/N 0.1s}"
    )
    at_depth = (
        "".join(
            pair("a", other, moves=moves.replace("N", depth), Round=n, TimeControl="inf")
            for n in range(3)
        )
        for other, depth in ("b2", "c5")
    )
    assert names(*at_depth) == ["a (depth 2)", "b", "a (depth 5)", "c"]


def test_matches_with_no_engine_in_common_are_ranked_apart(gyges, pooled, pgn, tmp_path):
    sources = pgn(pair("b", "a")), pgn(pair("c", "d") * 5)
    engines = pooled(*sources)["engines"]
    assert [[e["name"] for e in group] for group in tables.groups(engines)] == [
        ["b", "a"],
        ["c", "d"],
    ]
    gyges("report", *sources, "--out", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count('<table class="ratings">') == 2 and "each is ranked apart" in page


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
