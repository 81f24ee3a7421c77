"""The index of proven openings, and that the engine avoids what it shows to be lost."""

import gzip
from itertools import product
from pathlib import Path
from random import Random

import pytest

import gyges_engine
from gyges_engine import Engine, FileError, Game, Limit, Move, Position, Rules, Score, Side
from gyges_engine.analysis import proven_openings
from gyges_engine.book.book import Book
from gyges_engine.book.book_file import from_table
from gyges_engine.book.proven_openings import HEADER, INDEX_FILE, index_text, read_index
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.game.board import SETUPS, canonical

SAMPLE = Path(__file__).parents[1] / "data" / "proven-openings-v1.txt"
PROOFS = sorted((Path(__file__).parents[2] / "docs" / "proofs").glob("*.proof"))
START = Position.parse("startpos")
NAMES = [str(Move(setup=setup)) for setup in SETUPS]
SPARED = {"213123", "321312"}
"""The shipped book must not prove these lost either."""


def after(opening):
    south, north = opening.setups
    return START.with_rules(opening.rules).play(south).play(north)


def test_the_index_says_what_the_proofs_do():
    unmatched = {(str(each.rules), str(after(each))): each for each in read_index(INDEX_FILE)}
    assert len(unmatched) == len(read_index(INDEX_FILE)) == len(PROOFS) >= 4
    for path in PROOFS:
        lines = gzip.decompress(path.read_bytes()).decode().split("\n", 6)
        version, rules, position, claim, _, first_step, _ = lines
        opening = unmatched.pop((rules.removeprefix("rules "), position.removeprefix("position ")))
        assert (version, claim) == ("gyges-proof 2", f"{opening.result} {opening.plies}")
        if opening.winner is Side.SOUTH:
            assert first_step == f"{opening.move} {opening.plies}"


def test_the_proofs_are_small_and_outside_the_package():
    assert sum(path.stat().st_size for path in PROOFS) < 15_000_000
    assert not any(Path(gyges_engine.__file__).parent.rglob("*.proof"))


def test_version_1_still_reads():
    won, lost = openings = read_index(SAMPLE)
    assert str(won) == "after 113322 223311, South wins within 43 plies, by a1xc1-e3"
    assert str(lost) == "after 123321 112233, North wins within 8 plies"
    assert (won.rules, lost.rules) == (Rules.CLASSIC, Rules.parse("modern+no-replacement"))
    assert index_text(openings) == SAMPLE.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "does not begin"),
        ("gyges-proven-openings 2", "does not begin"),
        (f"{HEADER}\nclassic 113322 223311 win 42 a1-a2", "line 2: expected"),
        (f"{HEADER}\nclassic 113322 223311 win 43", "line 2: expected"),
        (f"{HEADER}\nclassic 113333 223311 loss 4", "line 2: .*two pieces"),
        (f"{HEADER}\nchess 113322 223311 loss 4", "line 2: unknown rules"),
    ],
)
def test_a_bad_index_is_refused(tmp_path, text, cause):
    (tmp_path / "index").write_text(text, encoding="utf-8")
    with pytest.raises(FileError, match=cause):
        read_index(tmp_path / "index")


def test_a_proof_holds_for_its_mirror_image_and_where_pieces_move_alike(proven):
    proven("classic 113322 223311 win 43 a1xc1-e3")
    holds = {str(rules) for rules in Rules.COMBINATIONS if proven_openings(rules)}
    assert holds == {"classic", "classic+two-rows"}
    one, other = (after(each).play(each.move).cells for each in proven_openings("classic+two-rows"))
    assert one != other and canonical(one) == canonical(other)


def all_lost_but_spared(side, rules):
    """Rows by which `side` has only two set-ups left, as North against 321123."""
    lost = [name for name in NAMES if name not in SPARED]
    if side is Side.SOUTH:
        return [f"{rules} {name} 123321 loss 40" for name in lost]
    return [f"{rules} 321123 {name} win 41 a1-a4" for name in lost]


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("own_book", [False, True])
@pytest.mark.parametrize("rules", ["classic", "helios+no-replacement", "classic+two-rows"])
def test_the_engine_never_chooses_a_set_up_that_is_proven_lost(proven, rules, own_book, side):
    proven(*all_lost_but_spared(side, rules.removesuffix("+two-rows")))
    position = START.with_rules(rules)
    position = position if side is Side.SOUTH else position.play("321123")
    limits = [Limit(time=0), Limit(nodes=1), Limit(depth=1), Limit(nodes=3000), Limit(depth=2)]
    for skill, limit in [
        *zip(range(0, FULL_SKILL, 4), limits, strict=True),
        *((FULL_SKILL, limit) for limit in limits),
    ]:
        engine = Engine(hash_mb=1, own_book=own_book, skill=skill, seed=skill)
        move = engine.analyse(position, limit).best_move
        assert str(move) in SPARED or len(move.setup) == 12, (skill, limit)


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("cp", [-32768, 32767])
def test_no_estimate_outweighs_a_proof(proven, side, cp):
    proven(*all_lost_but_spared(side, "classic"))
    book = Book(from_table(Rules.CLASSIC, dict.fromkeys(product(SETUPS, SETUPS), cp), 1))
    position = START if side is Side.SOUTH else START.play("321123")
    assert {str(book.choose(Game(position), Random(seed)).pv[0]) for seed in range(12)} == SPARED


@pytest.mark.parametrize("own_book", [False, True])
def test_north_takes_the_quickest_proven_win_and_else_the_slowest_loss(proven, own_book):
    def choice():
        analysis = Engine(hash_mb=1, own_book=own_book).analyse(half, Limit(depth=2))
        return analysis.score, *map(str, analysis.pv)

    half = START.play("113322")
    proven("classic 113322 112233 loss 12", "classic 223311 123123 loss 10")
    assert choice() == (Score(win=11), "321321")
    proven(*(f"classic 113322 {name} win {41 + 2 * (name == '123123')} a1-a2" for name in NAMES))
    assert choice() == (Score(win=-44), "123123", "a1-a2")


@pytest.mark.parametrize("rules", ["classic", "classic+two-rows"])
def test_a_set_up_that_is_asked_about_is_shown_as_proven(proven, engine, rules):
    proven("classic 113322 223311 win 43 a1xc1-e3", "classic 123321 131322 loss 20")
    start = START.with_rules(rules)
    reply = engine.analyse(start.play("223311"), Limit(depth=2), root_moves="113322")
    assert (reply.score, str(reply.pv[1])) == (Score(win=-44), "f1xd1-b3")
    assert engine.analyse(start, Limit(depth=1), root_moves="123321").score == Score(win=-22)
