"""What the page says and draws must not mislead, and must stay in sight."""

import itertools

import pytest
from sample_game import CARELESS, OPENING, WIN, after_opening, link_to

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_rules_have_no_diagonal_step_and_are_legible_on_a_phone(person):
    page = person.page
    page.set_viewport_size({"width": 320, "height": 568})
    person.opens("#/rules")
    page.locator(".lessons section:last-child .arrow").wait_for()
    person.sees("never diagonally")
    routes = page.locator(".lessons .arrow polyline:not(.to-drop)").evaluate_all(
        "all => all.map(({ points }) => [...points].map(({ x, y }) => [x, y]))"
    )
    assert len(routes) == 4
    for one, other in itertools.chain(*map(itertools.pairwise, routes)):
        assert one[0] == pytest.approx(other[0]) or one[1] == pytest.approx(other[1])
    assert page.locator(".lessons .board").first.bounding_box()["width"] > 250


def test_the_editor_types_where_the_pointer_is_and_keeps_the_side_to_move(person):
    page = person.page
    person.opens("#/edit?start=321123/000000/000000/000000/000000/321123+n")
    page.wait_for_selector(".pieces .piece")
    person.push("Clear")
    person.click("c3")
    page.mouse.move(*person.centre("e4"))
    person.keys("3")
    page.mouse.move(0, 0)
    person.keys("2")
    assert person.pieces() == {14: 1, 22: 3}
    expect(page.get_by_label("Position")).to_have_value(
        "000000/000000/001000/000030/000000/000000 n"
    )


def test_games_that_are_kept_together_can_be_told_apart(person):
    tags = ['[White "Ada"]'] * 2 + ['[White "Ada"] [Round "7"] [Date "2024.03.01"]']
    person.opens("#/analyse")
    person.imports("\n\n".join(f"{each}\n1. 321123 321123 *" for each in tags))
    person.push("Keep all 3 games")
    person.was_told("3 games kept")
    person.push("Games")
    person.sees("played 2024.03.01")
    assert sorted(person.page.locator(".entry b").all_text_contents()) == [
        "No. 1: Ada – North",
        "No. 2: Ada – North",
        "Round 7, No. 3: Ada – North",
    ]


def test_a_resigned_game_has_its_result_line_and_its_date(person):
    person.opens()
    person.push("Ready")
    person.sees("Your move")
    person.push("Resign")
    person.push("Resign")
    result = person.page.locator(".moves .result")
    expect(result).to_have_text("0-1 · North won (resignation)")
    person.page.reload()
    expect(result).to_have_text("0-1 · North won (resignation)")
    assert person.shared().tags["Date"].replace(".", "").isdigit()


def test_the_explorer_says_why_it_has_no_book(person):
    person.opens(link_to("analyse", OPENING))
    person.page.get_by_role("switch", name="Explorer").check()
    expect(person.page.locator(".explorer p").last).to_contain_text("nothing for this position")


def test_redo_is_offered_at_a_move_that_left_a_win(person, site):
    person.opens(site.keep([*OPENING, CARELESS, WIN], engineSide=None, result="0-1"))
    person.push("Undo")
    person.sees("That leaves a win")
    person.push("Redo")
    person.sees("North wins")


def test_a_won_position_is_played_out_and_a_finished_one_is_not(person):
    person.opens("#/analyse?start=000000/103032/300022/000210/010030/000001+n")
    person.push("Play on")
    person.push("Start")
    person.sees("Your move")
    person.page.reload()
    person.sees("Your move")
    person.opens(link_to("analyse", [*OPENING, CARELESS, WIN]))
    person.sees("North wins")
    person.push("Play on")
    person.was_told("The game is over here")


@pytest.mark.parametrize("link", ["analyse?v=2&game=x", "play?v=2", "edit?v=2&start=standard"])
def test_a_link_of_a_later_version_says_so(person, link):
    person.opens(f"#/{link}")
    person.was_told("needs a newer version")


def test_neither_an_error_nor_a_long_line_moves_the_board_or_hides_the_tools(person, site):
    page, position, line = person.page, after_opening(5), []
    for _ in range(30):
        line.append(max(position.safe_moves(), key=lambda it: len(position.play(it).safe_moves())))
        position = position.play(line[-1])
    nodes = [
        {"id": ply + 1, "parent": ply, "move": move, "verdict": {"text": "good (+0.00)"}}
        for ply, move in enumerate(OPENING[:5])
    ]
    nodes[-1]["comment"] = "A long comment. " * 30
    nodes[-1]["verdict"]["text"] = f"mistake (-3.00); refutation {' '.join(map(str, line))}"
    study = {"start": "startpos", "nodes": [{"id": 0}, *nodes], "key": "1" * 16, "revision": "a"}
    site.start().connect().ask("save study", **study)
    person.opens(f"#/report?study={'1' * 16}")
    for width, height in [(1366, 650), (1280, 800), (320, 568)]:
        page.set_viewport_size({"width": width, "height": height})
        person.keys("Home")
        place = page.locator(".board").bounding_box()
        person.keys("End")
        person.sees("Retry")
        for _ in range(2):
            person.pauses()
            assert page.locator(".board").bounding_box() == place
            expect(page.locator(".tools")).to_be_in_viewport(ratio=0.99)
            page.locator(".chip", has_text=str(line[1])).first.dispatch_event("click")
            person.sees("Keep the line")
        expect(person.button("Keep the line")).to_be_in_viewport(ratio=0.99)
