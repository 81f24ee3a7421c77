from xml.etree import ElementTree

import pytest

from gyges_engine import Position


def shapes(svg, name):
    return ElementTree.fromstring(svg).findall(f"{{http://www.w3.org/2000/svg}}{name}")


def test_it_draws_what_a_notebook_shows(gyges, tmp_path):
    expected = Position.parse().play("c1-c2").svg("a6xb6-c4") + "\n"
    words = ["diagram", "standard", "--moves", "c1-c2", "--arrow", "a6xb6-c4"]
    assert gyges(*words) == (0, expected, "")
    assert gyges(*words, "--out", tmp_path / "a.svg") == (0, "", "")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == expected


def test_either_side_has_arrows_each_in_its_colour(gyges):
    heads = shapes(gyges("diagram", "--arrow", "c1-c2", "--arrow", "c6-c5").out, "polygon")
    assert [head.get("transform").split()[-1] for head in heads] == ["rotate(-90)", "rotate(90)"]
    assert heads[0].get("fill") != heads[1].get("fill")


def test_flipping_turns_the_arrows_the_marks_and_the_labels(gyges):
    plain = gyges("diagram", "--arrow", "d6-d5", "--mark", "f6").out
    turned = gyges("diagram", "--arrow", "c1-c2", "--mark", "a1", "--flip").out
    for name in ("polyline", "circle"):
        assert shapes(plain, name)[0].attrib == shapes(turned, name)[0].attrib
    assert [text.text for text in shapes(turned, "text")[2:4]] == ["f", "6"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--arrow", "a1-a2"], "a1-a2 is illegal"),
        (["--mark", "z9"], "not a square"),
        (["--mark", "goal"], "not a goal"),
        (["startpos", "--arrow", "321123"], "has no route"),
        (["123"], "not a position"),
    ],
)
def test_refusals(gyges, words, message):
    assert message in gyges("diagram", *words).refusal()


def test_the_record_is_not_replaced_by_its_diagram(gyges, tmp_path):
    (path := tmp_path / "g.pgn").write_text("321123 321123")
    assert "is an input too" in gyges("diagram", "--load", path, "--out", path).refusal()
    assert path.read_text() == "321123 321123"
