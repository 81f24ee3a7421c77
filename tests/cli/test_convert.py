import pytest
from recorded import as_abstractplay, as_boardspace, random_game

from gyges_engine.records import parse_records

BAD_SECOND = b"321123 321123\n321123 321123 a1-a2\n123321 321123"


def test_files_of_different_sites_become_one_pgn(gyges, tmp_path):
    game = random_game(1, "modern")
    (tmp_path / "a.pgn").write_text(as_boardspace(game), encoding="utf-16")
    run = gyges("convert", tmp_path / "a.pgn", "-", stdin=as_abstractplay(game).encode())
    assert [record.positions for record in parse_records(run.out)] == [game.positions] * 2


def test_rules_may_be_imposed(gyges):
    assert '[Rules "helios"]' in gyges("convert", "-", "--rules", "helios", stdin=b"321123").out


@pytest.mark.parametrize(("flags", "written"), [([], 1), (["--skip-bad"], 2)])
def test_a_bad_game(gyges, flags, written):
    run = gyges("convert", "-", *flags, stdin=BAD_SECOND)
    assert (run.status, run.out.count("[Event")) == (2, written)
    (line,) = run.err.splitlines()
    assert line.startswith("gyges: standard input, game 2, line 2: a1-a2 is illegal")


def test_escapes_are_not_passed_on(gyges):
    out = gyges("convert", "-", stdin=b'[White "\x1b[2J"] 321123 {\x1b]0;x\x07}').out
    assert '[White " [2J"]' in out
    assert out.replace("\n", "").isprintable()


def test_refusals(gyges, tmp_path):
    assert gyges("convert", tmp_path / "none").refusal().startswith("cannot read")
    assert "holds no game" in gyges("convert", "-", stdin=b"Dear diary").refusal()
    assert "unknown rules" in gyges("convert", "-", "--rules", "x", stdin=b"321123").refusal()
