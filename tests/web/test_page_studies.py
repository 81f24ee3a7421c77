"""Analyse, Review and clicking a game in: one tree, of which nothing is lost."""

import threading
from types import SimpleNamespace

import pytest
from processes import PATIENCE
from sample_game import CARELESS, OPENING, after_opening, link_to

from gyges_engine import Score
from gyges_engine.protocol import EngineProcess, Info
from gyges_engine.records import parse_records

expect = pytest.importorskip("playwright.sync_api").expect

SAMPLE = "#/analyse?study=fedcba9876543210"
GAME = f'[White "Ada"] {{Before.}} {" ".join(OPENING[:5])} {{Five.}} {OPENING[5]}! {{Six.}} 0-1'
OTHER = "c6-c5"
"""In place of the fourth ply."""


def main_line(record):
    return list(map(str, record.moves))


def test_variations_outlive_a_reload_and_are_promoted_deleted_and_restored(person):
    person.opens(link_to("analyse", []))
    person.enters("112233")
    person.push("Back")
    person.enters(*OPENING)
    person.pick(OPENING[2])
    person.enters(OTHER)
    everything = ["112233", *OPENING[:4], OTHER, *OPENING[4:]]
    person.page.reload()
    person.sees_moves(*everything)
    person.visits("Rules")
    person.visits("Analyse")
    person.sees_moves(*everything)
    person.push("Back to the main line")
    person.sees("South to set up")
    person.pick(OPENING[1])
    person.push("Promote the variation")
    person.pick("112233")
    person.push("Delete from here")
    person.sees_moves(*everything[1:])
    person.keys("u u")
    person.sees_moves(*everything)
    person.keys("o")
    person.sees_moves(OPENING[0], "112233", *everything[2:])
    assert main_line(person.shared()) == OPENING


def test_names_result_and_comments_stay_with_the_moves_that_were_played(person):
    (game,) = parse_records(GAME)
    tried, instead = (str(after_opening(plies).safe_moves()[0]) for plies in (6, 4))
    person.opens("#/analyse")
    person.imports(GAME)
    person.sees("0-1 · North won")
    for _ in range(2):
        person.pick(OPENING[5])
        person.enters(tried)
    person.pick(OPENING[3])
    person.enters(instead)
    person.page.reload()
    person.sees("Ada")
    record = person.shared()
    assert (record.moves, record.result, record.comments) == (game.moves, "0-1", game.comments)
    assert [str(node.move) for node in record.tree().walk()].count(tried) == 1

    person.push("Promote the variation")
    person.settles()
    record = person.shared()
    assert (main_line(record), record.result) == ([*OPENING[:4], instead], "0-1")
    assert record.comments == {0: "Before."}
    person.pick(OPENING[4])
    person.push("Promote the variation")
    person.settles()
    assert person.shared().moves == game.moves


def test_names_result_and_comments_are_edited(person, site):
    page = person.page
    person.opens(link_to("analyse", OPENING))
    person.push("Names and result")
    page.get_by_role("textbox", name="North").press_sequentially("<i>Zoë")
    page.get_by_role("radio", name="Draw").check()
    person.keys("Escape")
    person.push("Comment")
    page.get_by_label("!?", exact=True).check()
    page.get_by_label("Text").press_sequentially("So so")
    page.reload()
    person.sees("So so")
    record = person.shared()
    assert (record.tags["Black"], record.result) == ("<i>Zoë", "1/2-1/2")
    assert (record.comments, record.marks) == ({6: "So so"}, {6: [5]})
    site.keep(OPENING)
    person.push("Games")
    expect(page.locator(".entry b")).to_have_text(
        ["South – <i>Zoë · drawn", "You as South, level 5 · unfinished"]
    )


def test_the_games_own_move_is_no_variation_however_it_bounces(person, site):
    person.opens(f"{link_to('analyse', OPENING)}&ply=2")
    person.sees("South to move")
    person.click("c1", "d1")
    person.push("Bounce")
    person.click("e1")
    person.push("Replace")
    person.click("a5")
    person.sees("North to move")
    person.sees_moves(*OPENING)
    assert site.studies() == {}


def test_a_stale_tab_catches_up_or_saves_a_copy(person, site):
    site.copy_samples("studies/*")
    person.opens(f"{SAMPLE}&node=9")
    twin = person.in_new_tab()
    twin.push("Delete from here")
    twin.settles()
    person.comes_back()
    person.sees_moves(*OPENING, CARELESS)

    twin.push("Undo")
    twin.settles()
    (theirs,) = site.studies().values()
    person.push("Delete from here")
    person.was_told("changed in another tab, so yours is saved as a copy")
    person.settles()
    person.page.reload()
    person.sees_moves(*OPENING[:2])
    assert len(site.studies()) == 2
    assert theirs in site.studies().values()


def test_a_change_that_cannot_be_stored_is_kept_until_it_can(person, site):
    site.games.mkdir()
    (site.games / "studies").touch()
    person.opens("#/analyse")
    person.enters("a1-b3")
    person.was_told("kept only in this tab")
    (site.games / "studies").unlink()
    person.page.reload()
    person.sees_moves("a1-b3")
    person.settles()
    assert len(site.studies()) == 1


def test_a_link_is_read_past_its_punctuation_and_up_to_a_fault(person, site):
    for plies, punctuation in [(6, "."), (3, "),")]:
        person.opens(link_to("analyse", OPENING[:plies]) + punctuation)
        person.sees_moves(*OPENING[:plies])
    for plies, rules in [(4, "classic"), (0, "chess")]:
        person.opens(link := link_to("analyse", [*OPENING[:4], "a1-a"], rules))
        person.sees_moves(*OPENING[:plies])
        person.settles()
        assert person.page.url == site.url + link
    person.was_told("at ply 5")
    person.was_told("unknown rules")


def test_an_engine_line_is_stepped_through_and_kept(person, site, monkeypatch):
    update = threading.Event()

    def analyse(_, question, request):
        for moves in (OPENING[2:], ["a1-b3"]) if len(question.moves) == 2 else ():
            line = {"moves": moves, "score": {"chance": 0.7, "cp": 90}, "passes": []}
            request.report({"lines": [line], "chance": 0.7})
            update.wait(PATIENCE)
        return {"lines": [], "chance": 0.7}

    monkeypatch.setattr("gyges_engine.web.lines.analyse", analyse)
    page = person.page
    person.opens(link_to("analyse", OPENING[:2]))
    page.locator(".line button").nth(1).hover()
    page.mouse.down()
    update.set()
    person.sees("finished")
    page.mouse.up()
    for plies, key in [(4, "ArrowRight"), (5, "ArrowLeft"), (4, "k")]:
        expect(page.locator(".chip[aria-current]")).to_have_text(OPENING[plies - 1])
        assert person.pieces() == {n: it for n, it in enumerate(after_opening(plies).cells) if it}
        assert site.studies() == {}
        person.keys(key)
    person.sees_moves(*OPENING)

    expect(page.get_by_role("meter")).to_be_visible()
    page.get_by_label("Engine").uncheck()
    expect(page.get_by_role("meter")).to_be_hidden()


def test_a_bound_is_shown_neither_as_a_chance_nor_as_a_distance(person, monkeypatch):
    moves = after_opening(3).safe_moves()
    infos = [
        Info(score=Score(cp=40), pv=(moves[0],)),
        Info(score=Score(cp=-98), pv=(moves[0],), bound="lower"),
        Info(score=Score(win=-12), pv=(moves[1],), multipv=2),
        Info(score=Score(win=-4), pv=(moves[2],), multipv=3),
    ]

    def play(*_, on_info, **__):
        for info in infos:
            on_info(info)
        return SimpleNamespace(move=moves[0], score=infos[0].score)

    monkeypatch.setattr(EngineProcess, "play", play)
    person.opens(link_to("analyse", OPENING[:3]))
    person.sees("South 36% · finished")
    expect(person.page.locator(".line .score")).to_have_text(["≤ +0.98", "S within 12", "S in 4"])
    expect(person.page.get_by_role("meter")).to_have_attribute("aria-valuenow", "36")


def test_the_rules_change_for_the_whole_tree_or_not_at_all(person):
    page = person.page
    person.opens(f"{link_to('analyse', OPENING)}&ply=3")
    person.enters(OTHER)
    page.get_by_label("Rules", exact=True).select_option("modern+two-rows")
    person.push("Back to the main line")
    page.get_by_label("Rules", exact=True).select_option("modern+no-replacement")
    person.was_told("c1xe1-a5 is illegal")
    expect(page.get_by_label("Rules", exact=True)).to_have_value("modern+two-rows")
    assert person.shared().rules.name == "modern+two-rows"


def test_rules_that_are_chosen_while_a_line_is_fetched_are_not_lost(person):
    person.opens(f"{link_to('analyse', OPENING)}&ply=3")
    person.enters(OTHER)
    person.pauses()
    menu = person.page.get_by_label("Rules", exact=True)
    person.page.get_by_role("button", name="Back to the main line").evaluate(
        """(chip, menu) => {
            chip.click();
            menu.value = "modern";
            menu.dispatchEvent(new Event("change"));
        }""",
        menu.element_handle(),
    )
    expect(menu).to_have_value("modern")
    assert person.shared().rules.name == "modern"


def test_a_game_that_is_clicked_in_is_mended_in_the_middle(person):
    person.opens("#/review")
    person.enters("321123", "213213", *OPENING[2:4])
    person.visits("Rules")
    person.visits("Review")
    person.pick("321123")
    person.enters(OPENING[1])
    person.sees_moves(*OPENING[:4])
    person.enters("c1-c2")
    person.sees_moves(*OPENING[:2], "c1-c2", OPENING[3])
    person.push("First position")
    person.enters("332211")
    person.was_told("2 later moves no longer fit")
    person.sees_moves("332211", *OPENING[:2], "c1-c2", OPENING[3], OPENING[1])


def test_the_importer_takes_a_file_other_rules_a_link_and_many_games(person, site):
    page = person.page
    person.opens("#/analyse")
    person.imports("321123 321123 c1xe1-e4 f6-f5")
    person.sees("rules allow it")
    page.get_by_role("dialog").get_by_label("Rules").last.select_option("modern")
    person.sees_moves("321123", "321123", "c1xe1-e4", "f6-f5")
    person.imports(f"Look at {site.url}{link_to('analyse', OPENING[:3])}.")
    person.sees_moves(*OPENING[:3])

    person.push("Import")
    games = f'{GAME}\n\n[White "Cy"]\n1. 321123 112233 1-0'.encode()
    file = {"name": "games.pgn", "mimeType": "text/plain", "buffer": games}
    page.get_by_label("Or choose a file").set_input_files(file)
    person.sees("2. Cy")
    person.push("Import")
    person.push("Keep all 2 games")
    person.was_told("2 games kept")

    page.get_by_role("switch", name="Explorer").check()
    person.push("First position")
    person.sees("The book")
    page.locator(".explorer button", has_text="2 games").click()
    page.locator(".explorer button", has_text="1 game").filter(has_text="112233").click()
    person.sees_moves(*OPENING[:2], "112233", OPENING[2])
