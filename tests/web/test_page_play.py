"""Play: what is stored and when, and whole games under the options."""

import itertools
import re

import pytest
from processes import wait_until
from recorded import landings, random_game
from sample_game import CARELESS, OPENING, WIN

from gyges_engine import Rules
from gyges_engine.game import square_name

expect = pytest.importorskip("playwright.sync_api").expect

ANY = re.compile(".")


def test_a_stale_tab_neither_overwrites_a_game_nor_brings_one_back(person, site):
    person.opens(site.keep(OPENING, engineSide=None))
    twin = person.in_new_tab()
    twin.push("Resign")
    twin.push("Resign")
    twin.sees("South resigned")
    finished = site.played()
    person.type_move(CARELESS)
    person.sees("South resigned")
    assert site.played() == finished

    site.keep(OPENING, engineSide=None)
    for tab in (person, twin):
        tab.comes_back()
        tab.sees("South's move")
    twin.push("Games")
    twin.push("Delete")
    twin.push("Delete")
    twin.sees("Your set-up")
    person.type_move(CARELESS)
    person.was_told("That game has been deleted")
    assert site.played() == {}


def test_a_move_made_while_the_server_is_down_is_stored_though_the_view_is_left(person, site):
    person.opens(site.keep(OPENING, engineSide=None))
    person.sees("South's move")
    site.stop()
    person.type_move(CARELESS)
    person.visits("Rules")
    site.start()
    wait_until(lambda: [len(game.moves) for game in site.played().values()] == [len(OPENING) + 1])


def test_the_token_outlives_a_reload_and_a_restart_and_is_in_no_link(person, site):
    page = person.page
    link = site.keep(OPENING, engineSide=None)
    address = site.start(host="0.0.0.0").printed.replace("localhost", "127.0.0.1")
    page.goto(address + link)
    person.sees("South's move")
    person.push("Share")
    assert page.get_by_label("Link to this line").input_value().startswith(f"{site.url}#/")
    assert page.url == site.url + link
    page.reload()
    person.sees("South's move")
    site.stop()
    site.start(host="0.0.0.0")
    person.enters(CARELESS)


def test_a_terminal_game_is_listed_continued_and_reviewed_with_its_annotations(person, site):
    site.copy_samples("2024-03-*.pgn")
    (site.games / "damaged.pgn").write_bytes(b"")
    person.opens("#/play?new")
    person.push("Games")
    person.sees("damaged.pgn cannot be read")
    person.page.get_by_text("Two players · unfinished").click()
    person.sees_moves(*OPENING[:5])
    person.enters(OPENING[5], CARELESS, WIN)  # It was begun with --no-take-back.
    person.push("Review the game")
    person.sees("Zoë")
    person.sees_moves(*OPENING[:4], "c6-c5", *OPENING[4:], CARELESS, WIN)
    (record,) = site.played().values()
    assert (record.result, record.comments) == ("0-1", {3: "Into the corner."})


def test_undo_erases_nothing(person, site):
    person.opens(site.keep([*OPENING, CARELESS, WIN], engineSide=None, result="0-1"))
    finished = site.played()
    person.sees("North wins")
    for _ in range(9):
        person.page.keyboard.down("u")
    person.page.keyboard.up("u")
    person.sees_moves(*OPENING, CARELESS)
    person.push("Undo")
    person.sees_moves(*OPENING)
    person.page.reload()
    person.push("Redo")
    person.sees("North wins")
    assert site.played() == finished

    person.push("Undo")
    person.push("Take it back")
    person.was_told("This goes on as a new game")
    person.sees("South's move")
    assert finished.items() < site.played().items()
    site.keep(OPENING, resigned="south", result="0-1", level=0)
    person.push("Games")
    person.sees("You as South, level 0 · the engine won")


def test_a_new_game_and_its_set_up_are_kept_but_not_stored_until_a_move(person, site):
    page = person.page
    site.keep(OPENING)
    person.opens()
    person.push("New")
    page.get_by_role("radio", name="North").check()
    person.push("Start")
    person.sees("North sets up")
    person.drag("a6", "c6")
    arranged = person.pieces()
    for leave, come_back in [("Rules", page.go_back), ("Puzzles", lambda: person.visits("Play"))]:
        person.visits(leave)
        come_back()
        page.reload()
        person.sees("North sets up")
        assert (person.pieces(), len(site.played())) == (arranged, 1)
    person.push("Ready")
    person.sees_moves(ANY, "123123", ANY)
    assert len(site.played()) == 2


def test_at_a_careless_move_the_careless_side_resigns(person, site):
    person.opens(site.keep([*OPENING, CARELESS], engineSide=None))
    person.sees("That leaves a win")
    person.push("Resign")
    person.sees("Resign for South?")
    person.push("Resign")
    person.sees("North wins")


def test_a_typed_move_is_answered_and_leaves_the_shortcuts_working(person, site):
    field = person.page.get_by_label("Type a move")
    person.opens(site.keep(OPENING, engineSide=None))
    person.push("Back")
    field.fill(CARELESS)
    person.keys("Enter")
    person.was_told("You are looking back")
    person.push("Back to the latest move")
    field.press("Enter")
    person.sees("That leaves a win")
    person.keys("t")
    person.sees_moves(*OPENING)
    assert field.input_value() == ""


def test_a_stored_game_with_an_illegal_move_opens_up_to_it_and_is_left_alone(person, site):
    site.keep([*OPENING[:4], "a1-a6", "f6-f5"], engineSide=None)
    damaged = site.played()
    person.opens()
    person.was_told("at ply 5, a1-a6 is illegal")
    person.enters(OPENING[4])
    assert damaged.items() < site.played().items()


def test_the_dialog_gives_the_rules_of_each_place_and_the_engine_plays_them(person, site):
    page = person.page
    site.start(engine="self")
    person.opens()
    person.push("New")
    for place, rules in [
        ("Board Game Arena", "modern"),
        ("gyges-online", "helios"),
        ("AbstractPlay", "modern"),
        ("Boardspace", "modern"),
        ("Boardspace, the beginners' game", "modern+no-replacement"),
        ("The box on sale today", "classic+two-rows"),
    ]:
        page.get_by_label("Where do you play?").select_option(label=place)
        chosen = page.locator('[name="rules"]:checked, [role="switch"]:checked').evaluate_all(
            "all => all.map((it) => it.type === 'radio' ? it.value : it.name)"
        )
        assert "+".join(chosen) == rules
        assert ("disagree" in page.locator(".note").text_content()) == (
            "Arena" in place or "box" in place
        )
    page.get_by_label("No replacement").check()
    page.get_by_label("0.2 s").check()
    person.push("Start")
    person.sees("two rows")
    person.keys("g Enter ArrowUp Enter y")
    person.sees_moves("021123/300000", ANY)
    (game,) = site.played().values()
    assert game.rules.name == "classic+no-replacement+two-rows"


def arrange(person, position, setup):
    """By drags and by taps in turn."""
    after = position.play(setup).cells
    wanted = {square: size for square, size in enumerate(after) if size}
    own = [square for square in wanted if not position.cells[square]]
    for number, square in enumerate(own):
        shown = person.pieces()
        if shown.get(square) == wanted[square]:
            continue
        source = next(it for it in shown if shown[it] == wanted[square] != wanted.get(it))
        names = square_name(source), square_name(square)
        if number % 2:
            person.drag(*names)
        else:
            for name in names:
                person.page.touchscreen.tap(*person.centre(name))
    assert person.pieces() == wanted
    person.push("Ready")


def click_in(person, position, move):
    """Bounce by bounce."""
    goal = "N" if position.turn.value == "south" else "S"
    *bounces, last = landings(position, move)
    person.click(square_name(move.start))
    for square in bounces:
        person.click(square_name(square))
        person.page.wait_for_selector(f'.held[data-square="{square}"]')
        offered = person.page.locator(".bubble button").all_text_contents()
        assert ("Replace" in offered) != position.rules.no_replacement
        if offered:
            person.push("Bounce")
    person.click(goal if move.is_goal else square_name(last))
    if move.drop is not None:
        person.push("Replace")
        person.click(square_name(move.drop))


@pytest.mark.parametrize("name", ["modern+no-replacement", "classic+two-rows"])
def test_a_whole_game_is_played_under_an_option(person, site, name):
    page, rules = person.page, Rules.parse(name)
    games = (random_game(seed, rules, plies=8) for seed in itertools.count())
    game = next(
        game
        for game in games
        if game.moves[-1].is_goal and all(it.safe_moves() for it in game.positions[2:-1])
    )
    person.opens(site.keep([], engineSide=None, rules=name))
    for ply, (position, move) in enumerate(zip(game.positions, game.moves, strict=False)):
        person.sees_moves(*map(str, game.moves[:ply]))
        if not position.in_setup and any(it.is_goal for it in position.legal_moves()):
            person.push("Play on")
        page.wait_for_selector(".board.live")
        (arrange if position.in_setup else click_in)(person, position, move)
    person.sees("Review the game")
    record = person.shared()
    assert (record.rules, record.moves) == (rules, game.moves)
    assert record.result == game.outcome().result

    person.push("Share")
    page.goto(page.get_by_label("Link to this line").input_value())
    expect(page.get_by_label("Rules", exact=True)).to_have_value(name)
    person.sees_moves(*map(str, game.moves))
