"""Other tabs, outages and failed saves: nothing is lost, and nothing is done unseen."""

import threading

import pytest
from processes import PATIENCE, wait_until
from sample_game import CARELESS, OPENING, WIN, link_to

from gyges_engine.errors import FileError
from gyges_engine.store.folder import Folder
from gyges_engine.web import searches

expect = pytest.importorskip("playwright.sync_api").expect

OTHER = "c6-c5"
"""In place of the fourth ply."""


@pytest.fixture
def twin(person):
    """A second tab on a stored study. Both are at its last move."""
    person.opens(link_to("analyse", OPENING[:5]))
    person.enters(OPENING[5])
    person.settles()
    twin = person.in_new_tab()
    twin.sees_moves(*OPENING)
    return twin


def comments(person, text):
    person.push("Comment")
    person.page.get_by_label("Text").fill(text)
    person.push("Done")
    person.settles()


def outlines(site):
    """Each stored study's number of moves, and its comments."""
    return sorted(
        (len(study["nodes"]) - 1, *(it["comment"] for it in study["nodes"] if "comment" in it))
        for study in site.studies().values()
    )


@pytest.mark.parametrize("theirs", [(6, "theirs"), (5,)])
def test_a_return_to_a_tab_with_a_dialog_open_loses_neither_text(person, twin, site, theirs):
    person.push("Comment")
    if "theirs" in theirs:
        comments(twin, "theirs")
    else:
        twin.push("Delete from here")
        twin.settles()
    person.comes_back()
    person.page.get_by_label("Text").press_sequentially("mine")
    person.push("Done")
    person.was_told("saved as a copy")
    person.settles()
    assert outlines(site) == sorted([(6, "mine"), theirs])


def test_a_tab_catches_up_when_its_dialog_is_closed(person, twin):
    person.push("Share")
    comments(twin, "theirs")
    person.comes_back()
    person.push("Close")
    person.sees("theirs")


def test_a_click_in_a_window_that_is_behind_deletes_nothing_unseen(person, twin, site):
    twin.push("Delete from here")
    comments(twin, "new work")
    person.button("Delete from here").hover()
    person.page.mouse.down()
    person.comes_back()
    person.was_told("is shown as it stands")
    person.page.mouse.up()
    person.sees("new work")
    person.pauses()
    assert outlines(site) == [(5, "new work")]

    # The answer may also come between the focus and the press.
    twin.push("Delete from here")
    comments(twin, "newer work")
    person.page.evaluate(
        """() => new Promise((resolve) => {
          const list = document.querySelector(".moves");
          new MutationObserver(() => {
            const key = new KeyboardEvent("keydown", { key: "Delete", bubbles: true });
            document.body.dispatchEvent(key);
            resolve();
          }).observe(list, { childList: true });
          dispatchEvent(new Event("focus"));
        })"""
    )
    person.sees("newer work")
    person.pauses()
    assert outlines(site) == [(4, "newer work")]


def test_a_game_that_has_gone_on_elsewhere_is_neither_undone_nor_resigned_unseen(person, site):
    person.opens(site.keep(OPENING[:4], engineSide=None))
    person.sees_moves(*OPENING[:4])
    twin = person.in_new_tab()
    twin.enters(OPENING[4])
    person.button("Undo").hover()
    person.page.mouse.down()
    person.comes_back()
    person.sees_moves(*OPENING[:5])
    person.page.mouse.up()
    person.push("Resign")
    person.sees("Resign for North?")
    twin.enters(OPENING[5])
    person.comes_back()
    person.push("Resign")
    person.sees_moves(*OPENING)
    assert [(len(game.moves), game.result) for game in site.played().values()] == [(6, "*")]


def test_undo_outlives_another_tabs_change_and_keeps_it(person, twin, site):
    person.pick(OPENING[4])
    person.push("Delete from here")
    person.settles()
    twin.comes_back()
    twin.sees_moves(*OPENING[:4])
    comments(twin, "theirs")
    twin.push("Back")
    twin.enters(OTHER)
    twin.settles()
    person.comes_back()
    person.sees("theirs")
    person.push("Undo")
    person.sees_moves(*OPENING[:4], OTHER, *OPENING[4:])
    person.settles()
    assert outlines(site) == [(7, "theirs")]


def test_verdicts_from_another_tab_make_no_copy(person, twin, site):
    twin.push("Review")
    twin.sees("no errors")
    twin.page.close()
    comments(person, "mine")
    (study,) = site.studies().values()
    assert study["nodes"][-1].keys() >= {"comment", "verdict"}


def test_taps_during_an_outage_act_on_what_the_board_shows(person, site):
    person.opens(site.keep(OPENING[:2], engineSide=None))
    person.sees("South's move")
    person.pauses()
    site.stop()
    person.click("c1", "d1", "e1", "a1", "c2", "b6", "b4")
    person.was_told("Waiting to play a1-c2")
    site.start()
    person.sees("North's move")
    person.pauses()
    person.sees_moves(*OPENING[:2], "a1-c2")
    assert person.page.locator(".marks .picked").count() == 0


@pytest.mark.parametrize("view", ["play", "analyse"])
@pytest.mark.parametrize("reloads", [True, False])
def test_a_move_made_during_an_outage_is_played_after_it(person, site, view, reloads):
    played = site.keep(OPENING[:5], engineSide=None)
    person.opens(played if view == "play" else link_to(view, OPENING[:5]))
    person.sees_moves(*OPENING[:5])
    person.pauses()
    site.stop()
    person.type_move(OPENING[5])
    if reloads:
        person.page.goto("about:blank")
        site.start()
        person.page.go_back()
    else:
        person.visits("Rules")
        person.visits(view.title())
        site.start()
    person.sees_moves(*OPENING)
    person.pick(OPENING[5])
    person.enters(CARELESS)
    person.settles()
    (game,) = site.played().values()
    assert (len(game.moves), outlines(site)) == ((7, []) if view == "play" else (5, [(7,)]))
    assert "elsewhere" not in person.notices()
    assert "another tab" not in person.notices()


def test_a_resignation_after_the_engine_has_scored_is_dropped(person, site, monkeypatch):
    asked = threading.Event()
    monkeypatch.setattr(searches, "best_move", lambda *_: asked.wait(PATIENCE) and {"move": WIN})
    person.opens(site.keep([*OPENING, CARELESS]))
    person.push("Play on")
    person.push("Resign")
    asked.set()
    person.sees_moves(*OPENING, CARELESS, WIN)
    person.push("Resign")
    person.was_told("over already")
    assert [game.tags["Termination"] for game in site.played().values()] == ["goal"]


@pytest.mark.parametrize("view", ["play", "analyse"])
def test_a_failed_save_is_shown_and_tried_until_it_works(person, site, monkeypatch, view):
    def fail(*_):
        raise FileError("the disk is full")

    def lengths():
        games = [(len(game.moves),) for game in site.played().values()]
        return games if view == "play" else outlines(site)

    played = site.keep(OPENING[:4], engineSide=None)
    person.page.clock.install()
    person.opens(played if view == "play" else link_to(view, OPENING[:4]))
    warning = person.page.locator(".notice", has_text="the disk is full")
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "write", fail)
        person.enters(*OPENING[4:])
        warning.wait_for()
        person.page.clock.fast_forward(60_000)
        assert warning.is_visible()
        person.page.reload()
        person.sees_moves(*OPENING)
        person.visits("Rules")
        warning.wait_for()
    person.page.clock.fast_forward(60_000)
    warning.wait_for(state="detached")
    wait_until(lambda: lengths() == [(6,)])


def test_half_a_position_outlives_another_view_and_can_be_discarded(person):
    person.opens(link_to("analyse", OPENING))
    person.push("Edit")
    person.page.wait_for_selector(".pieces .piece")
    person.push("Clear")
    person.click("c3", "d4")
    person.visits("Rules")
    person.visits("Analyse")
    person.sees("Edit the position")
    assert person.pieces() == {14: 1, 21: 1}
    person.push("Discard and go back")
    person.sees_moves(*OPENING)


def test_a_game_that_has_changed_since_it_was_listed_is_not_deleted_unasked(person, site):
    person.opens(site.keep(OPENING[:2], engineSide=None))
    person.push("Games")
    person.sees("2 plies")
    client = site.connect()
    (key,) = site.played()
    game = client.ask("load", key=key)
    newer = {"moves": OPENING, "revision": "newer", "replaces": [game["revision"]]}
    client.ask("save game", **game | newer, key=key)
    person.push("Delete")
    person.push("Delete")
    person.sees("has changed since it was listed")
    assert len(site.played()[key].moves) == len(OPENING)
    person.push("Delete")
    person.page.wait_for_selector(".entry", state="detached")
    assert site.played() == {}
