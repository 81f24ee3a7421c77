"""The page, in Chromium. The `person` fixture fails a test on any error in the console."""

import re
import threading

from sample_game import CARELESS, OPENING, WIN, after_opening

from gyges_engine import Position
from gyges_engine.records import read_records

LINK_V1 = (
    "#/analyse?v=1&rules=modern&start=321123/000000/000000/000000/000000/231213+s"
    "&moves=c1-d1xe1-a5,f6xe6-d4&ply=1"
)
ANY = re.compile(".")


def test_a_whole_game_between_two_people(person, site):
    page = person.page
    page.goto(site.start().url)
    person.push("New")
    page.get_by_label("Two players").check()
    person.push("Start")
    person.sees("South's set-up")
    person.push("Ready")
    person.sees("North sets up")
    person.drag("a6", "b6")
    person.click("d6", "e6")
    person.push("Ready")
    person.sees("South's move")

    person.click("c1")
    moves = [move for move in Position.parse().legal_moves() if move.start == 2]
    assert person.marked("landing") == {move.landing for move in moves}
    person.click("d1")
    person.push("Bounce")
    assert person.marked("landing") == {4, 9}
    person.click("e1")
    person.push("Replace")
    assert person.marked("drop") == {move.drop for move in moves if move.landing == 4}
    person.click("a5")
    person.sees("North's move")
    person.drag("f6", "e6")
    person.push("Replace")
    person.drag("e6", "d4")
    for ply in (4, 5):
        person.sees_moves(*OPENING[:ply])
        person.type_move(OPENING[ply])
    person.sees_moves(*OPENING)

    person.type_move(CARELESS)
    person.sees("North would score with")
    assert page.locator(".arrow.threat").count() == 1
    person.push("Take it back")
    person.sees_moves(*OPENING)
    person.type_move(CARELESS)
    person.push("Play on")
    person.drag("a6", "S")
    person.sees("North wins")

    person.push("Share")
    with page.expect_download() as download:
        page.get_by_text("Download PGN").click()
    (record,) = read_records(download.value.path())
    assert ([*map(str, record.moves)], record.result) == ([*OPENING, CARELESS, WIN], "0-1")

    person.keys("Escape")
    person.push("Review the game")
    page.wait_for_selector(".report")
    person.sees_moves(*OPENING, CARELESS, WIN)
    assert page.locator(".board").get_by_text("South", exact=True).count() == 1


def test_the_engine_may_be_let_take_a_careless_move_back(person, site):
    site.keep([*OPENING, CARELESS], engineSide="south")
    person.page.goto(site.start("--play", "careless").url)
    person.sees("The engine has left you a win")
    assert person.page.locator(".board.live .arrow.best").count() == 1
    person.push("Hint")
    person.sees("The engine would play")
    person.push("Let it take back")
    person.sees("Your move")
    person.sees_moves(*OPENING, ANY)
    position = after_opening()
    second = person.page.locator(".moves button").last.text_content()
    assert position.parse_move(second) in position.safe_moves()


def test_tools_wait_for_the_board(person, site, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr("gyges_engine.web.questions._hello", lambda _: answered.wait() and {})
    person.page.goto(f"{site.start().url}#/analyse")
    person.sees("Setting the table")
    person.page.keyboard.type("en")
    assert person.page.get_by_role("button", name="Share").is_disabled()
    answered.set()
    person.push("Share")
    person.sees("Download PGN")


def test_the_keyboard_alone_plays_the_engine(person, site):
    person.page.emulate_media(reduced_motion="no-preference")
    person.page.goto(site.start().url)
    person.sees("Your set-up")
    person.keys("g Enter ArrowRight Enter y")
    person.sees("Your move")
    person.keys("ArrowRight Enter ArrowRight Enter")
    person.sees("Replace")
    person.keys("r ArrowUp Enter")
    person.sees_moves("231123", ANY, "c1xd1-d2", ANY)
    person.keys("u")
    person.sees_moves("231123", ANY)
    person.keys("h")
    person.sees("The engine would play")
    person.keys("f")
    assert person.centre("a1") > person.centre("f1")


def test_neither_a_reload_nor_a_restart_loses_the_game(person, site):
    site.keep(OPENING[:4])
    person.page.goto(site.start().url)
    person.sees_moves(*OPENING[:4])
    person.sees("Fake")
    site.stop()
    person.sees("The server is not answering")
    site.start()
    person.page.wait_for_selector(".notice", state="detached")
    site.stop()
    for label in ("Share", "Games"):
        person.push(label)
        person.sees("Waiting for an answer")
        person.push("Close")
    person.push("Resign")
    person.push("Resign")
    site.start()
    person.sees("South resigned")
    assert person.page.locator("dialog").count() == 0
    person.page.reload()
    person.sees("South resigned")
    person.sees_moves(*OPENING[:4])
    person.push("Undo")
    person.sees("Your move")
    person.sees_moves(*OPENING[:4])


def test_a_first_run_shows_the_board_and_a_notice(person, site, monkeypatch):
    monkeypatch.setattr("gyges_engine.kernel.api.is_cached", lambda part: False)
    compiled = threading.Event()
    monkeypatch.setattr(
        "gyges_engine.web.searches.describe_engine", lambda *_: compiled.wait() and {}
    )
    person.page.goto(site.start().url)
    person.sees("The engine is compiling")
    person.sees("South sets up")
    compiled.set()
    person.page.wait_for_selector(".notice", state="detached")


def test_a_link_holds_a_game_and_the_editor_makes_one(person, site):
    page = person.page
    page.goto(site.start().url + LINK_V1)
    person.sees_moves("c1xe1-a5", "f6xe6-d4")
    person.sees("North to move")
    page.wait_for_selector(".arrow.best")
    assert page.url == site.url + LINK_V1

    page.locator(".line button").first.wait_for()
    person.type_move("a6-a4")
    person.was_told("a6-a4 is illegal")
    person.type_move("c6-c5")
    person.sees_moves("c1xe1-a5", "f6xe6-d4", "c6-c5")
    person.push("Back to the main line")
    person.sees("North to move")

    person.push("Edit")
    page.wait_for_selector(".pieces .piece")
    person.click("c3")
    person.sees("there are 5 pieces of size 1")
    person.drag("d1", "S")
    person.push("Analyse")
    person.sees("North to move")
    assert page.url.endswith("start=320013/000000/001000/000000/200000/231213+n")


def test_a_record_is_imported_and_reviewed(person, site):
    page, markup = person.page, "<img src=x onerror=alert(1)>"
    text = f'[White "{markup}"]\n\n{" ".join(OPENING)} {CARELESS} {{<b>oops</b>}} {WIN}!'
    page.goto(f"{site.start().url}#/review")
    person.push("Import a record")
    page.locator("textarea").fill("321123 321123\na1-a6")
    person.push("Import")
    person.sees("game 1, line 2")
    file = {"name": "game.pgn", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
    page.get_by_label("Or choose a file").set_input_files(file)
    person.sees("The review is ready")

    page.locator(".moves").get_by_text(CARELESS).click()
    person.sees("It lets North win")
    person.sees(markup)
    person.sees("<b>oops</b>")
    assert page.locator("main img").count() == 0
    assert page.locator(".arrow.threat").count() == 1
    assert page.locator('.graph [data-kind="blunder"]').count() >= 1

    held = page.locator('.chips:has-text("Better") .chip').first.text_content()
    assert after_opening().parse_move(held) in after_opening().safe_moves()
    person.push("Retry")
    person.type_move(CARELESS)
    person.sees(f"{CARELESS} does not hold")
    person.push("Try again")
    person.type_move(held)
    person.sees(f"{held} holds")

    record = person.shared()
    assert (record.comments, record.marks) == ({7: "<b>oops</b>"}, {8: [1]})
    assert str(record.tree().variations[0].verdict.judgement) == "set-up"


def test_a_game_is_clicked_in(person, site):
    person.page.goto(f"{site.start().url}#/review")
    for side in ("South", "North"):
        person.sees(f"{side} sets up")
        person.push("Ready")
    person.sees("Enter South's move")
    person.click("a1", "b3")
    person.sees("It fits the classic, modern and helios rules")
    person.push("Back")
    person.push("Back to the latest move")
    person.push("Review as classic")
    person.sees("The review is ready")
    person.sees_moves("321123", "321123", "a1-b3")


def test_the_editor_takes_digits_and_pastes_and_keeps_its_side(person):
    page, pasted = person.page, "300000/000000/000000/000000/000000/000012 n"
    person.opens("#/analyse")
    person.push("Flip the board")
    person.push("Edit")
    person.sees("Edit the position")
    page.wait_for_selector(".pieces .piece")
    assert person.centre("a1") > person.centre("f1")
    person.click("c3")
    person.keys("3")
    person.sees("there are 5 pieces of size 3")
    page.reload()
    person.sees("there are 5 pieces of size 3")
    assert person.pieces()[14] == 3
    page.get_by_label("Position").evaluate(
        """(field, text) => {
          field.value = text;
          field.dispatchEvent(new Event("input"));
          field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        }""",
        pasted,
    )
    person.sees("North to move")
    assert person.pieces() == {0: 3, 34: 1, 35: 2}
    assert person.centre("a1") > person.centre("f1")


def test_every_example_of_the_rules_is_drawn(person, site):
    person.page.goto(f"{site.start().url}#/rules")
    person.page.locator(".lessons section:last-child .arrow").wait_for()
    person.sees("The game ends when a player has no defence")
    assert person.page.locator(".lessons .arrow").count() == 4
