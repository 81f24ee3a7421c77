"""Watching a real match in Chromium."""

import pytest
from matches import fake, logged
from processes import PATIENCE, python, wait_until

expect = pytest.importorskip("playwright.sync_api").expect

NAME = "<b>bold</b> & a name that is much too long for a phone"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_a_match_is_followed_and_a_finished_game_is_opened(person, site, gyges, out, tmp_path):
    page, stalled = person.page, tmp_path / "stalled"
    page.goto(site.start(watch=out).url + "#/watch")
    person.sees("Waiting for the match")

    # The first engine thinks for good about its second move of game 2.
    slow = fake("--play", "first", "--stall-after", 3, "--once", stalled)
    flags = ["--name", NAME, "--nodes", 1, "--max-plies", 4, "--games", 4, "--seed", 1]
    flags += ["--openings", "random"]  # In a varied one, the network decides who moves first.
    match = ["match", slow, fake("--play", "first"), *flags, "--timeout", PATIENCE, "--out", out]
    with python("-m", "gyges_engine", *match):
        wait_until(stalled.exists)
        person.sees("Game 2 · 3 plies")
        page.get_by_role("heading", name="Game 2", exact=True).wait_for()
        page.locator(".moves button").nth(2).wait_for()
        assert page.locator(".legend p").all_inner_texts() == [
            "Fake\n+0.12 · depth 1",
            f"{NAME}\n−0.12 · depth 1",
        ]
        person.sees("1 of 4 games")
        person.push("Review")
        wait_until(site.studies)
        page.go_back()
        person.sees("Game 2 · 3 plies")  # A page that first asks after the kill has no cards.
    page.locator(".cards.idle").wait_for()

    assert gyges("match", "--out", out).status == 0
    person.sees("4 of 4 games")
    assert page.get_by_label("Standings").get_by_text("0–4–0").count() == 2
    page.get_by_role("button", name=f"3. {NAME} – Fake").click()
    person.sees("Game 3: drawn")
    moves = [ply.move for ply in logged(out)[2].plies]
    page.reload()
    person.sees_moves(*moves)
    person.keys("Home ArrowRight")
    page.locator(".legend .north").get_by_text("no score").wait_for()

    for width, height in [(1366, 650), (1280, 800)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.get_by_label("Standings")).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size({"width": 320, "height": 568})
    expect(page.locator(".match-score")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".match-score")).to_contain_text("2 Fake")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    person.push("Analyse")
    page.wait_for_url(lambda url: "#/analyse" in url)
    person.sees_moves(*moves)
    person.sees(NAME)
    page.go_back()
    person.sees("Game 3: drawn")
    person.push("Review")
    page.wait_for_url(lambda url: "#/report" in url)
    person.sees_moves(*moves)
    wait_until(lambda: len(site.studies()) == 2)
    for number in (3, 2):  # Game 2 was first reviewed while it was under way.
        person.opens(f"#/watch?game={number}")
        person.sees(f"Game {number}: drawn")
        person.push("Review")
        page.wait_for_url(lambda url: "#/report?study" in url)
        person.sees("1/2-1/2 · drawn")
        person.settles()
    assert [len(study["nodes"]) for study in site.studies().values()] == [len(moves) + 1] * 2


def test_the_link_is_there_only_when_a_match_is_served(person, site):
    person.page.goto(site.start().url + "#/watch")
    person.sees("--watch DIR")
    assert not person.page.get_by_role("link", name="Watch").is_visible()
