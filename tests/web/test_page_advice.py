"""Analyse marks passes and repetitions, and values the piece in hand."""

import re

import pytest

from gyges_engine import Engine, Position, parse_square
from gyges_engine.web import engines

expect = pytest.importorskip("playwright.sync_api").expect

RISKY = "301221/000000/000300/000000/000000/113232 n"
PASSES = "c1xd1-c1,c6xd6-c6,c1xd1-c1"


@pytest.fixture
def analyses(person, site):
    def open_analysis(start, moves=""):
        site.start(engine="self")
        person.opens(f"#/analyse?v=1&start={start.replace(' ', '+')}&moves={moves}")
        person.page.locator(".line").first.wait_for()

    return open_analysis


def labelled(person, kind=""):
    labels = person.page.locator(f".worths g{kind}")
    return set(labels.evaluate_all("all => all.map(label => Number(label.dataset.square))"))


def test_each_landing_and_drop_shows_its_worth_until_the_piece_is_put_back(person, analyses):
    position, page = Position.parse(RISKY), person.page
    start, landing = parse_square("c6"), parse_square("a6")
    careless = set(position.legal_moves()) - set(position.safe_moves())
    analyses(RISKY)
    person.click("c6")
    person.sees(re.compile("North's chances · ✕ loses at once · depth"))
    assert labelled(person) == person.marked("landing")
    assert labelled(person, ".best")
    expect(page.locator(".arrows .best")).to_have_count(0)

    person.click("a6")
    person.push("Replace")
    drops = person.marked("drop")
    losing = {move.drop for move in careless if (move.start, move.landing) == (start, landing)}
    assert labelled(person) == drops
    assert labelled(person, ".careless") == losing != set()
    expect(page.locator(".worths g:not(.careless, .pass)").first).to_have_text(
        re.compile(r"^(\d+%|wins|loses)$")
    )

    person.keys("Escape")
    expect(page.locator(".worths g")).to_have_count(0)
    expect(page.locator(".arrows .best")).to_have_count(1)
    person.sees(re.compile(r"South \d+% · "))


def test_a_move_takes_its_worths_off_the_board_and_the_lines_go_on(person, analyses):
    analyses("standard")
    person.click("c1")
    person.page.locator(".worths g").first.wait_for()
    person.click("c2")
    person.sees("North to move")
    expect(person.page.locator(".line button").first).to_have_text(re.compile("^[a-f]6"))
    expect(person.page.locator(".worths g")).to_have_count(0)


def test_nothing_is_valued_while_the_engine_is_off(person, analyses):
    analyses("standard")
    person.page.get_by_label("Engine").click()
    person.click("c1")
    assert person.marked("landing") and not labelled(person)
    person.page.get_by_label("Engine").click()
    person.page.locator(".worths g").first.wait_for()


def test_a_line_that_only_repeats_is_marked_and_priced(person, analyses, monkeypatch):
    def seek_a_draw(engine: Engine):
        engine.contempt = -1000

    monkeypatch.setattr(engines, "reset", seek_a_draw)
    analyses("standard", PASSES)
    rows = person.page.locator(".line")
    expect(rows.first.locator(".tag")).to_have_text(["repeats", "pass"])
    expect(rows.nth(1).locator(".tag").first).to_have_text(re.compile("^playing on "))
    person.click("c6", "d6")
    person.push("Replace")
    expect(person.page.locator(f'.worths [data-square="{parse_square("c6")}"]')).to_have_text(
        ["draw", "pass"]
    )
    person.keys("Escape")
    rows.first.locator("button").click()
    expect(person.page.locator(".chip .tag")).to_have_text(["pass", "repeats"])


def test_a_clear_lead_says_how_hard_it_is_to_see(person, analyses):
    analyses("000000/000000/310200/221110/003200/030300 s")
    person.sees(re.compile(r"South 100% · \w+ to see · depth"))
