"""Clicking a game in: its moves, its set-ups and its result stay the game's."""

import pytest
from sample_game import CARELESS, OPENING, WIN, link_to

expect = pytest.importorskip("playwright.sync_api").expect


def moves_of(record):
    return list(map(str, record.moves))


def row(person, rank):
    pieces = person.pieces()
    return "".join(str(pieces.get(6 * (rank - 1) + file, 0)) for file in range(6))


def test_a_click_gives_a_move_and_no_route_so_the_later_moves_follow_a_mended_one(person, site):
    game = ["231231", "231123", "b1xa1-c2", "d6xb6-c5", "f1xc2-b3"]
    game += ["b6-c4", "a1-d3", "a6xe1-b6", "c1xe1-e2", "e6xb6-e3"]
    person.opens(link_to("review", game[:2]))
    for ply, move in enumerate(game[2:], start=3):
        person.click(move[:2], move[3:5])
        if "x" in move:
            person.push("Replace")
            person.click(move[6:])
        person.sees_moves(*game[:ply])
    person.settles()
    (study,) = site.studies().values()
    assert not any("written" in node for node in study["nodes"])
    person.pick(game[3])
    person.enters("f1xc2-c3")
    person.sees_moves(*game[:4], "f1xc2-c3", *game[5:])
    person.push("Last position")
    person.sees("Review as classic")


def test_bounces_that_the_player_chose_are_kept_but_hold_no_later_move_back(person, site):
    person.opens(link_to("review", OPENING[:2]))
    person.click("c1", "d1")
    person.push("Bounce")
    person.click("d2")
    person.sees_moves(*OPENING[:2], "c1-d2")
    person.settles()
    (study,) = site.studies().values()
    assert study["nodes"][-1]["written"] == "c1-d1-d2"
    person.push("First position")
    person.enters("112233")  # The piece on c1 now reaches d2 without a bounce.
    person.sees_moves("112233", OPENING[1], "c1-d2")


def test_the_original_move_is_the_games_again_when_it_is_played_again(person):
    person.opens(link_to("review", OPENING))
    person.pick(OPENING[1])
    person.enters("a1-b3")
    person.was_told("no longer fit")
    person.push("Back")
    person.enters(OPENING[2])
    person.sees_moves(*OPENING)
    person.push("Last position")
    person.push("Review as classic")
    person.page.wait_for_url(lambda url: "report" in url)
    assert moves_of(person.shared()) == OPENING


def test_a_review_that_is_asked_for_while_the_last_move_is_checked_has_that_move(person):
    person.opens(link_to("review", OPENING[:-1]))
    person.sees("Review as classic")
    person.pauses()
    field = person.page.get_by_label("Type a move")
    field.fill(OPENING[-1])
    person.page.get_by_role("button", name="Review as classic").evaluate(
        """(review, field) => {
            field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
            review.click();
            review.click();
        }""",
        field.element_handle(),
    )
    person.page.wait_for_url(lambda url: "report" in url)
    assert moves_of(person.shared()) == OPENING
    person.page.go_back()
    person.sees("Review as classic")


def test_a_kept_line_that_the_rules_forbid_becomes_a_comment(person):
    person.opens(link_to("review", ["123123", "321123", "c1-d2", "c6-c5"], "modern"))
    person.push("Back")
    person.push("Comment")
    person.page.get_by_label("Text").fill("A slip")
    person.push("Done")
    person.push("Back")
    person.enters("a1-a2")
    person.push("Last position")
    person.push("Review as classic")
    person.page.wait_for_url(lambda url: "report" in url)
    record = person.shared()
    assert (record.rules.name, moves_of(record)[2]) == ("classic", "a1-a2")
    assert record.comments == {2: "Not legal under classic: c1-d2 (A slip) c6-c5"}


def test_the_set_up_card_shows_the_games_own_set_up(person, site):
    person.opens(link_to("analyse", ["112233", "231213"]) + "&ply=0")
    for side, rank, setup in [("South", 1, "112233"), ("North", 6, "231213")]:
        person.sees(f"{side} sets up")
        assert row(person, rank) == setup
        person.push("Ready")
    person.page.wait_for_selector('.moves [aria-current]:text-is("231213")')
    person.sees_moves("112233", "231213")

    person.opens(link_to("review", ["123123", "231213"]) + "&ply=0")
    person.sees("South sets up")
    person.drag("a1", "b1")
    person.push("Ready")
    person.sees("North sets up")
    assert row(person, 6) == "231213"
    person.push("Ready")
    person.sees("Enter South's move")
    person.sees_moves("213123", "231213")


def test_a_set_up_on_two_rows_that_is_taken_back_is_there_to_be_changed(person, site):
    setups = ["000000/321123", "321123/000000"]
    person.opens(site.keep(setups[:1], engineSide=None, rules="classic+two-rows"))
    person.type_move(setups[1])
    person.push("Take it back")
    person.sees("North sets up")
    person.page.reload()
    person.sees("North sets up")
    assert (row(person, 5), row(person, 6)) == ("321123", "000000")
    person.push("Undo")
    person.sees("South sets up")
    assert (row(person, 1), row(person, 2)) == ("000000", "321123")


@pytest.mark.parametrize("view", ["review", "analyse"])
def test_a_result_that_is_given_first_stays_while_the_moves_are_entered(person, site, view):
    person.opens(link_to(view, []))
    person.push("Names and result")
    person.page.get_by_role("textbox", name="South").fill("Ada")
    person.page.get_by_role("radio", name="North").check()
    person.push("Done")
    person.enters(*OPENING[:2])
    person.page.reload()
    person.enters(*OPENING[2:4])
    person.push("Delete from here")
    person.sees("0-1 · North won")
    record = person.shared()
    assert (moves_of(record), record.result) == (OPENING[:3], "0-1")
    person.push("Games")
    person.sees("Ada – North · North won")


@pytest.mark.parametrize("tags", ['[White "Ada"]', ""])
def test_an_engines_line_decides_no_game(person, site, monkeypatch, tags):
    lines = [{"moves": [CARELESS, WIN], "score": None, "passes": []}]
    monkeypatch.setattr("gyges_engine.web.lines.analyse", lambda *_: {"lines": lines})
    person.opens("#/analyse")
    person.imports(f"{tags} {' '.join(OPENING)}")
    person.sees_moves(*OPENING)
    person.page.locator(".line button").first.click()
    person.push("Keep the line")
    person.settles()
    (entry,) = (client := site.connect()).ask("saved")["entries"]
    assert (entry["result"], entry["plies"]) == ("*", len(OPENING) + (0 if tags else 2))
    assert client.ask("explore", start="startpos", moves=OPENING)["played"] == []
    expect(person.page.locator(".moves button").last).to_have_text(WIN)


def test_half_a_game_is_clicked_in_further_from_games_and_from_analyse(person):
    person.opens("#/review")
    person.enters(*OPENING[:3])
    person.push("New")
    person.sees("Review a game")
    person.push("Games")
    person.page.locator(".entry").click()
    person.push("Back to the latest move")
    person.sees("Enter North's move")
    person.push("Analyse")
    person.sees("North to move")
    person.push("Click in or mend the game")
    person.sees("Enter North's move")
