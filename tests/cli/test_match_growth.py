"""A match that is resumed from its folder alone, or grown."""

import json
import shutil
from pathlib import Path

import matches
import pytest
from matches import OPENINGS, SHORT, STEADY, assert_complete, fake, logged
from processes import python, wait_until

from gyges_engine.tournament.config.generated import RandomOpenings
from gyges_engine.tournament.play.live import live_games
from gyges_engine.tournament.play.results import Results

DATA = Path(__file__).parents[1] / "data"
TWO = ["random", "random"]

out, match = matches.out, matches.match  # Fixtures.


def games_of(folder):
    return sorted(
        (game.round, game.south, game.north, game.opening, [ply.move for ply in game.plies])
        for game in logged(folder)
    )


def keep_games(folder, *places):
    """As if only these lines of the log had been written before a kill."""
    log = folder / "games.jsonl"
    header, *lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join([header, *(lines[place] for place in places)]))


def test_grown_twice_and_killed_in_between(match, out, tmp_path):
    stalled = tmp_path / "stalled"
    engines = [STEADY, "random", fake("--play", "first", "--stall-after", 3, "--once", stalled)]
    match(*engines[:2], *SHORT, "--games", 4)
    first = (out / "games.jsonl").read_bytes()

    grown = [*engines, *SHORT, "--games", 6]
    with python("-m", "gyges_engine", "match", *grown, "--out", out):
        wait_until(stalled.exists)
        assert [(game.south, game.north) for game in live_games(out)] == [(2, 1)]
    wait_until(lambda: not live_games(out))
    assert len(logged(out)) == 4 + 3

    final = [*engines, "random", *SHORT, "--games", 8]
    assert_complete(out, match(*final, "--concurrency", 2), 48)
    assert (out / "games.jsonl").read_bytes().startswith(first)
    assert all("number" in json.loads(line) for line in first.splitlines()[1:])
    assert not (out / "games.live").exists()
    match(*final, folder=tmp_path / "whole")
    assert games_of(out) == games_of(tmp_path / "whole")


@pytest.mark.parametrize("openings", ["random", "varied", "file"])
def test_the_folder_alone_resumes_and_grows(match, out, tmp_path, openings):
    book = tmp_path / "book.txt"
    book.write_text("\n".join(OPENINGS), encoding="utf-8")
    source = book if openings == "file" else openings
    flags = [STEADY, "random", *SHORT, "--openings", source, "--openings-start", 2]
    flags += ["--rules", "modern", "--option", "Hash=2", "--resign", "movecount=3,score=9"]
    match(*flags, "--games", 12, folder=tmp_path / "whole")
    match(*flags, "--games", 6)
    book.unlink()
    keep_games(out, 3, 0)
    assert_complete(out, match(), 6)
    assert_complete(out, match("--games", 12), 12)
    assert games_of(out) == games_of(tmp_path / "whole")


def test_a_new_engine_plays_the_varied_openings_that_were_played(match, out, monkeypatch):
    flags = [*SHORT, "--openings", "varied", "--games", 4]
    match(*TWO, *flags)
    monkeypatch.setattr(RandomOpenings, "varied", RandomOpenings.setups)  # As another network.
    match(*TWO, "random", *flags)
    assert len({(game.round, game.opening) for game in logged(out)}) == 2


def test_other_sprt_bounds_go_on_from_the_same_games(match, gyges, out):
    wide = match(*TWO, *SHORT, "--sprt", 0, 200, "--openings", "random")
    narrow = match("--sprt", 0, 100)
    assert (narrow["sprt"]["elo1"], narrow["sprt"]["verdict"]) == (100, "H0")
    assert wide["games"] < narrow["games"] == match()["games"]
    assert "can only grow" in gyges("match", "--games", 2, "--out", out).refusal()


def test_a_duel_grows_into_a_gauntlet(match, out):
    match(*TWO, *SHORT, "--games", 2)
    summary = match(*TWO, fake(), *SHORT, "--games", 2, "--gauntlet")
    assert_complete(out, summary, 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--games", 2], "games was 4, now 2"),
        (["--depth", 2], "engines #1 limits nodes was 1, now not set"),
        (["--option", "Hash=2"], "engines #1 options Hash was not set"),
        (["--seed", 2], "seed was 1, now 2"),
        (["--rules", "modern"], "rules was 'classic', now 'modern'"),
        (["--openings", "engines"], "openings was 'random'"),
        (["--openings-start", 2], "openings_start was 1, now 2"),
        (["--adjudicate"], "adjudicate was False, now True"),
        (["random"], "name it after all the others"),
        (["--gauntlet"], "gauntlet was False"),
        ([STEADY, "random", *SHORT], "the number of engines was 3, now 2"),
        (["random", STEADY, *TWO, *SHORT], "engines #1 command was"),
    ],
)
def test_what_would_spoil_the_comparison_is_refused(match, gyges, out, arguments, message):
    match(STEADY, *TWO, *SHORT, "--games", 4, "--openings", "random")
    before = {path: path.read_bytes() for path in out.glob("games*")}
    assert message in gyges("match", *arguments, "--out", out).refusal()
    assert {path: path.read_bytes() for path in out.glob("games*")} == before


def test_a_folder_with_no_match_cannot_be_resumed(gyges, out):
    assert "holds no match to go on with" in gyges("match", "--out", out).refusal()


def test_settings_that_outlived_their_log_are_dropped(match, out):
    match(*TWO, *SHORT, "--games", 2)
    match("--games", 4)
    for name in ("games.jsonl", "games.pgn"):
        (out / name).unlink()
    assert_complete(out, match(*TWO, "--max-plies", 4, "--games", 2), 2)


def test_a_released_folder_resumes_and_grows(match, gyges, out, tmp_path):
    """The sample's three engines have played 7 of 12 games, from a file of three openings."""
    shutil.copytree(DATA / "match-v1-unfinished", out)
    first = (out / "games.jsonl").read_bytes()
    assert_complete(out, match(), 12)

    assert "add --openings FILE" in gyges("match", "--games", 8, "--out", out).refusal()
    assert Results(out).settings.games == 4
    flags = ["--max-plies", 6, "--seed", 5, "--games", 8, "--openings", out / "book.txt"]
    assert_complete(out, match(*TWO, *TWO, *flags), 48)
    assert (out / "games.jsonl").read_bytes().startswith(first)
    match(*TWO, *TWO, *flags, folder=tmp_path / "whole")
    assert [game[:4] for game in games_of(out)] == [g[:4] for g in games_of(tmp_path / "whole")]


def test_the_sample_of_a_grown_folder_is_read_and_grows(match, out):
    shutil.copytree(DATA / "match-v1-grown", out)
    results = Results(out)
    assert (len(results.settings.engines), len(logged(out))) == (3, 12)
    assert_complete(out, match("--games", 6), 18)
