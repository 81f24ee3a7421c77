"""The book in the Explorer."""

from pathlib import Path

import pytest

from gyges_engine import Position
from gyges_engine.analysis import book_moves

expect = pytest.importorskip("playwright.sync_api").expect

DATA = Path(__file__).parents[1] / "data"


def explore(person, start, rules="classic"):
    person.opens(f"#/analyse?v=1&start={start}&rules={rules.replace('+', '%2B')}")
    person.page.get_by_role("switch", name="Engine").uncheck()
    person.page.get_by_role("switch", name="Explorer").check()
    return person.page.locator(".explorer .book button")


def test_first_moves_show_their_tier_and_depth_until_the_book_ends(person, monkeypatch):
    monkeypatch.setenv("GYGES_BOOK", str(DATA / "book-v2.book"))
    rows = explore(person, "standard")
    expect(rows.first.locator("> *")).to_have_text(["a1-c2", "level", "4K", "low", "–"])
    person.sees("only what it has studied")
    rows.first.click()
    person.sees_moves("a1-c2")
    person.sees("North is")
    rows.first.click()
    person.sees("nothing for this position")
    expect(rows).to_have_count(0)


def test_set_ups_on_two_rows_fit_a_phone(person):
    person.page.set_viewport_size({"width": 320, "height": 568})
    rows = explore(person, "startpos", "classic+two-rows")
    start = Position.parse("startpos", "classic+two-rows")
    expect(rows.locator("b")).to_have_text([str(each.move) for each in book_moves(start)])
    person.sees("only what it has studied")
    assert person.page.locator(".explorer").evaluate("it => it.scrollWidth <= it.clientWidth")
    rows.first.click()
    expect(rows.locator("b").first).to_have_text(
        str(book_moves(start.play(book_moves(start)[0].move))[0].move)
    )
