"""Review and Puzzles, in Chromium."""

import json
import threading
from pathlib import Path

import pytest
from sample_game import CARELESS, OPENING, WIN, after_opening, link_to

from gyges_engine import Rules
from gyges_engine.analysis.hindsight import Hindsight
from gyges_engine.analysis.puzzles import HEADER
from gyges_engine.records import read_records

expect = pytest.importorskip("playwright.sync_api").expect

GAME = f'[White "Ada"] {{Before.}} {" ".join(OPENING)} {CARELESS} {WIN}'
STUDY = "#/report?study=errors"


@pytest.fixture
def passes(monkeypatch):
    """The effort of each pass that has had work to do. None but the first begins before `go_on`."""

    class Passes(list):
        go_on = threading.Event()

    def refine(self, effort, explains):
        while explains and not done.go_on.wait(0.01):
            yield
        if min(self.efforts()) < effort:
            done.append(effort)
        yield from real(self, effort, explains=explains)

    done, real = Passes(), Hindsight.refine
    monkeypatch.setattr(Hindsight, "refine", refine)
    return done


@pytest.fixture
def better(site):
    """Stores a settled review with errors at plies 5 and 6. Gives the better move for the first."""
    moves = [str(after_opening(ply).safe_moves()[0]) for ply in (4, 5)]
    texts = [
        *["good (+0.00)"] * 4,
        f"mistake (-1.00); best {moves[0]} (+0.00); refutation {OPENING[5]} {CARELESS} {WIN}",
        f"mistake (+0.00); best {moves[1]} (+1.00); difficulty hard",
    ]
    nodes = [
        {"id": ply + 1, "parent": ply, "move": move, "verdict": {"text": text}}
        for ply, (move, text) in enumerate(zip(OPENING, texts, strict=True))
    ]
    study = {"start": "startpos", "nodes": [{"id": 0}, *nodes]}
    site.start().connect().ask("save study", **study, key="errors", revision="a")
    return moves[0]


def test_a_first_pass_is_marked_kept_and_refined(person, site, passes):
    page = person.page
    person.opens("#/review")
    person.imports(GAME)
    person.sees("Refining the review")
    person.sees("South seems to have lost with")
    expect(page.locator(".moves .unsettled")).to_have_count(1)
    person.push("Share")
    person.sees("it has yet to settle 7 moves")
    person.settles()
    page.reload()
    person.sees("Refining the review")
    twin = person.in_new_tab()
    twin.sees("Refining the review")
    twin.page.close()
    person.push("Deeper")
    passes.go_on.set()
    person.sees("The review is ready")
    assert (passes.count(0.02), passes[-1]) == (1, 12.5)
    assert page.evaluate("notices_seen") == []
    expect(page.locator(".graph .veil, .unsettled")).to_have_count(0)
    expect(page.locator(".status blockquote")).to_have_text("Before.")
    page.locator(".status").get_by_text(CARELESS).click()
    person.sees(f"{CARELESS} lost the game")
    person.sees("It lets North win. This is obvious")
    person.settles()
    assert len(site.studies()) == 1


def test_two_tabs_review_one_study(person, site, passes):
    person.opens(link_to("report", [*OPENING, CARELESS]))
    person.sees("Refining the review")
    person.settles()
    twin = person.in_new_tab()
    twin.sees("Refining the review")
    passes.go_on.set()
    for each in person, twin:
        each.sees("The review is ready")
        each.settles()
    assert len(site.studies()) == 1


def test_a_review_is_exported_and_imported_unchanged(person, passes):
    passes.go_on.set()
    released = Path(__file__).parents[1] / "data" / "records" / "reviewed-v1.pgn"
    person.opens("#/review")
    person.imports(released.read_text(encoding="utf-8"))
    person.sees("The review is ready")
    first = person.shared()
    assert first.comments == next(read_records(released)).comments
    address = person.page.url
    passes.clear()
    person.imports(first.pgn())
    person.page.wait_for_url(lambda url: url != address)
    person.sees("1 missed win")
    assert (person.shared(), passes) == (first, [])


def test_next_error_skips_none_from_inside_a_line(person, better):
    person.opens(STUDY)
    for move in WIN, better:
        person.push("Next error")  # After the last error comes the first.
        person.sees("goes from 50% to")
        person.page.locator(".status").get_by_text(move).click()
        person.sees("The engine's line")
        person.push("Next error")
        person.sees(f"{OPENING[5]}: mistake")
    person.sees("This is hard to see")


def test_a_review_asks_for_no_set_up(person, better):
    person.opens(STUDY)
    person.sees("The review is ready")
    assert (person.pieces(), person.button("Ready").count()) == ({}, 0)
    person.pick(OPENING[0])
    assert (len(person.pieces()), person.button("Ready").count()) == (6, 0)


def test_a_retry_outlives_a_reload_and_changes_nothing(person, better):
    person.opens(STUDY)
    person.push("Next error")
    person.push("Retry")
    person.sees("Find a better move")
    person.page.reload()
    person.sees("Find a better move")
    person.type_move(OPENING[4])
    person.sees(f"{OPENING[4]} does not hold")
    person.push("Try again")
    person.type_move(better)
    person.sees(f"{better} holds")
    person.sees_moves(*OPENING)


def test_a_click_on_the_graph_picks_the_ply_under_it(person, passes):
    moves = ["321123", "321123", *["c1xd1-c1", "c6xd6-c6"] * 30]
    page = person.page
    person.opens(link_to("report", moves))
    page.wait_for_selector(".moves button")
    box = page.locator(".graph").bounding_box()
    for ply in (1, 2, 31, 60, 61):
        x = box["width"] * (8 + 344 * ply / len(moves)) / 360
        page.locator(".graph").click(position={"x": x, "y": 9})
        expect(page.locator(".moves [aria-current]")).to_have_attribute("data-node", str(ply))


def test_the_errors_of_played_games_are_found_and_trained(person, site):
    site.keep([*OPENING, CARELESS, WIN], engineSide="north", result="0-1", takeBack=False)
    person.opens("#/puzzles")
    person.pauses()
    person.page.get_by_label("Collection").select_option("Errors in my games")
    person.sees("No errors to train yet")
    person.push("Review 1 new game")
    person.sees(f"The game went on with {CARELESS}")
    person.type_move(CARELESS)
    person.sees("North would score")
    person.push("Try again")
    person.push("Hint")
    person.push("Hint")
    person.sees("Play ")
    person.type_move(person.page.locator(".status p .whole").inner_text())
    person.sees("1 of 1 solved")
    person.push("See the review")
    person.sees(f"{CARELESS} lost the game")


def test_a_file_of_puzzles_is_trained_by_length(person, puzzles):
    page, (short, long) = person.page, puzzles[Rules.MODERN]
    person.opens("#/puzzles")
    person.push("Files")
    for text, answer in (
        ("words", "is not a file of puzzles"),
        (f"{HEADER}\n{short}\n{long}", "0 of 2"),
    ):
        file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("Add a file").set_input_files(file)
        person.sees(answer)
    person.pauses()
    page.get_by_label("Length").select_option("3 moves")
    person.sees("Reach the goal in 3 moves")
    page.reload()
    person.sees("0 of 1 solved")
    person.type_move(long.line[0])
    person.sees("Right. Keep going")
    person.push("Files")
    person.push("Remove")
    person.push("Remove")
    expect(page.get_by_label("Collection")).to_have_value("rules=classic")


def test_a_puzzle_is_solved_across_a_reload(person, site, puzzles):
    page, puzzle = person.page, puzzles[Rules.MODERN][1]
    start, line = puzzle.position, list(map(str, puzzle.line))
    wrong = next(move for move in start.legal_moves() if start.play(move) != start.play(line[0]))
    person.opens("#/puzzles?rules=modern")
    person.sees("0 of 2 solved")
    page.get_by_label("Puzzle number").fill("2")
    person.keys("Enter")
    person.sees("in 3 moves")
    person.type_move(wrong)
    person.sees(f"{wrong} is not the move")
    person.push("Try again")
    person.push("Hint")
    assert person.marked("hinted") == {puzzle.line[0].start}
    person.type_move(line[0])
    person.sees_moves(*line[:2])
    page.reload()
    person.sees_moves(*line[:2])
    person.type_move(line[2])
    person.sees_moves(*line[:4])
    person.visits("Rules")
    person.visits("Puzzles")
    person.sees_moves(*line[:4])
    person.type_move(line[4])
    person.sees("1 of 2 solved")

    # Version 0.1 kept the progress in the browser, under the name by which the page was opened.
    released = json.dumps([f"modern {puzzles[Rules.MODERN][0].position}"])
    page.evaluate("text => localStorage.setItem('gyges.1.solved', text)", released)
    page.reload()
    person.sees("2 of 2 solved")
    assert len(site.connect().ask("solved")) == 2
