"""A match knows which engines played, and which games are new evidence."""

import json
import shutil
from pathlib import Path

import fake_engine
import matches
import pytest
from matches import OPENINGS, SHORT, STEADY, assert_complete, logged, pgn_tags

from gyges_engine.tournament.play.results import Results

DATA = Path(__file__).parents[1] / "data"
out, match = matches.out, matches.match  # Fixtures.


@pytest.fixture
def script(tmp_path):
    """A copy of the fake engine, which a test can rebuild."""
    for name in ("fake_engine.py", "referee.py"):
        shutil.copy(Path(fake_engine.__file__).with_name(name), tmp_path)
    return tmp_path / "fake_engine.py"


def command(script):
    return STEADY.replace(str(Path(fake_engine.__file__).resolve()), str(script))


def rebuild(script):
    script.write_bytes(script.read_bytes() + b"# rebuilt\n")


def test_the_log_and_the_pgn_say_what_played(match, out):
    match(STEADY, STEADY, STEADY, *SHORT, "--games", 2, "--gauntlet", "--set", "3.depth=2")
    first, twin, deeper = Results(out).settings.engines
    assert first.identity == twin.identity != deeper.identity
    assert (first.id, first.digest) == ("Fake", deeper.digest)
    assert pgn_tags(out, "BlackIdentity") == [e.identity for e in (twin, first, deeper, first)]
    assert pgn_tags(out, "BlackEngine")[2] == f"Fake; digest {first.digest}; depth 2"
    assert pgn_tags(out, "GameId") == list({game.id: None for game in logged(out)})
    assert (pgn_tags(out, "TimeControl"), pgn_tags(out, "WhiteTimeControl")) == (["-"] * 4, [])


def test_a_rebuilt_engine_is_refused_or_goes_on_as_a_new_one(match, gyges, out, script):
    engines = [command(script), "random", STEADY, *SHORT, "--gauntlet"]
    match(*engines, "--games", 2)
    rebuild(script)
    refusal = gyges("match", "--games", 4, "--out", out).refusal()
    assert "Fake is not the engine that played" in refusal
    assert "--as-new" in refusal

    summary = match("--games", 4, "--as-new")
    assert_complete(out, summary, 4 + 8)
    played = {tuple(p["engines"]): sum(p["pentanomial"]) for p in summary["pairings"]}
    assert played == {
        ("Fake", "random"): 1,
        ("Fake", "Fake (2)"): 1,
        ("random", "Fake (3)"): 2,
        ("Fake (2)", "Fake (3)"): 2,
    }
    settings = Results(out).settings
    assert settings.total_games == 12
    assert settings.engines[0].identity != settings.engines[3].identity
    assert match(*engines, "--games", 4) == summary


def test_a_moved_engine_resumes_and_an_sprt_takes_no_new_one(match, gyges, out, script):
    flags = ["random", *SHORT, "--sprt", 0, 5]
    match(STEADY, *flags, "--games", 2)
    assert match(command(script), *flags, "--games", 4)["games"] == 4
    rebuild(script)
    assert "in a new folder" in gyges("match", "--out", out, "--as-new").refusal()


def test_an_old_log_resumes_with_its_openings_and_is_guarded_from_then_on(
    match, gyges, out, script
):
    flags = [command(script), "random", "--nodes", 1, "--max-plies", 2]
    match(*flags, "--games", 2, "--openings", "random")
    header, *games = map(json.loads, (out / "games.jsonl").read_bytes().splitlines())
    for engine in header["settings"]["engines"]:
        del engine["id"], engine["digest"], engine["identity"]
    lines = [header | {"version": 1}, *(game | {"id": None} for game in games)]
    (out / "games.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="ascii")

    assert_complete(out, match(*flags, "--games", 4), 4)
    assert all("/000000" * 4 in game.opening for game in logged(out))
    assert [engine.identity for engine in Results(out).settings.engines] == [None, None]
    rebuild(script)
    assert "--as-new" in gyges("match", "--out", out).refusal()


def test_the_sample_of_version_2_is_read():
    results = Results(DATA / "match-v2")
    assert (results.settings.names, results.settings.lineup) == (["a", "random", "a (2)"], [2, 1])
    assert len({engine.identity for engine in results.settings.engines}) == 3
    assert [game.id for game in results.games()] == pgn_tags(DATA / "match-v2", "GameId")


def test_a_repeated_pair_is_no_evidence_and_cannot_keep_an_sprt_going(gyges, out, tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("\n".join(OPENINGS[:2]), encoding="utf-8")
    arguments = [STEADY, STEADY, *SHORT, "--openings", book, "--sprt", 0, 5]
    run = gyges("match", *arguments, "--out", out, "--json")
    summary = json.loads(run.out)
    assert (summary["pairings"][0]["pentanomial"], summary["games"]) == ([0, 0, 2, 0, 0], 44)
    assert summary["sprt"]["verdict"] is None
    assert "only repeat their games" in run.err


def test_a_match_without_out_is_kept_and_says_where(gyges, out, monkeypatch):
    monkeypatch.setenv("GYGES_MATCHES_DIR", str(out))
    run = gyges("match", "random", "random", "--games", 2, "--max-plies", 2, "--json")
    (folder,) = out.iterdir()
    assert json.loads(run.out)["out"] == str(folder)
    assert f"kept in {folder}" in run.err
    assert (len(logged(folder)), Results(folder).settings.openings) == (2, "varied")
