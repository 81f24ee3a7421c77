"""Judging attempts at a puzzle."""

import base64
from dataclasses import replace

import pytest

from gyges_engine import Position, Rules
from gyges_engine.analysis.puzzles import HEADER, shipped_puzzles


@pytest.fixture
def puzzle(puzzles):
    return puzzles[Rules.MODERN][-1]


def attempt(puzzle, *moves):
    start = puzzle.position
    return {"start": str(start), "rules": start.rules.name, "moves": list(map(str, moves))}


def test_following_the_hints_wins_in_time(client, puzzle):
    moves = []
    while True:
        moves.append(client.ask("hint", **attempt(puzzle, *moves))["move"])
        verdict = client.ask("judge", **attempt(puzzle, *moves))
        assert verdict["wins"]
        if verdict["defence"] is None:
            break
        moves.append(verdict["defence"])
    assert len(moves) == puzzle.plies
    assert moves[-1].endswith("goal")


def test_another_first_move_is_wrong(client, puzzle):
    start, right = puzzle.position, puzzle.position.play(puzzle.line[0])
    wrong = next(move for move in start.legal_moves() if start.play(move) != right)
    assert client.ask("judge", **attempt(puzzle, wrong)) == {"wins": False, "defence": None}


def test_off_the_main_line_the_solver_judges(client, puzzle):
    after = puzzle.position.play(puzzle.line[0])
    main = after.play(puzzle.line[1])
    # After a careless defence there is time to spare, so many moves are right, but not all.
    careless = set(after.legal_moves()) - set(after.safe_moves())
    defence = min((move for move in careless if after.play(move) != main), key=str)
    position, so_far = after.play(defence), (puzzle.line[0], defence)
    assert client.ask("hint", **attempt(puzzle, *so_far))["move"].endswith("goal")
    for move in position.legal_moves()[::20]:
        verdict = client.ask("judge", **attempt(puzzle, *so_far, move))
        assert verdict["wins"] == (move.is_goal or is_hopeless(position.play(move)))


def is_hopeless(position: Position):
    return bool(position.legal_moves()) and not position.safe_moves()


@pytest.mark.parametrize("rules", ["classic", "modern"])
def test_the_shipped_puzzles_are_listed_and_defended(client, rules):
    shipped = shipped_puzzles(rules)
    listed = client.ask("puzzles", rules=rules)
    assert [each["start"] for each in listed] == [str(each.position) for each in shipped]
    for each in shipped[::25]:
        assert client.ask("judge", **attempt(each, each.line[0]))["defence"] == str(each.line[1])
        assert client.ask("judge", **attempt(each, *each.line)) == {"wins": True, "defence": None}


def test_only_shipped_puzzles_are_judged(client):
    assert client.refusal("hint", start="standard") == "there is no such puzzle"


def upload(text, name="mine.txt", encoding="utf-8"):
    return {"name": name, "data": base64.b64encode(text.encode(encoding)).decode()}


def test_a_file_of_puzzles_is_kept_and_judged(client, puzzle):
    puzzle = replace(puzzle, position=puzzle.position.with_rules("modern+two-rows"))
    text = f"{HEADER}\n{puzzle}\n"
    file = client.ask("add puzzles", **upload(text, "../My puzzles.txt"))
    messy = f"# Mine\n{text}\n{text.upper()}".replace("\n", " \r\n").replace("\t", "  ")
    for encoding in ("utf-16", "utf-8-sig"):
        assert client.ask("add puzzles", **upload(messy, "My puzzles", encoding)) == file
    assert (client.ask("puzzle files"), file[:-9]) == ([file], "My-puzzles")
    (listed,) = client.ask("puzzles", file=file)
    assert (listed["rules"], listed["plies"]) == ("modern+two-rows", 5)
    judged = client.ask("judge", file=file, **attempt(puzzle, puzzle.line[0]))
    assert judged == {"wins": True, "defence": str(puzzle.line[1])}
    client.ask("remove puzzles", file=file)
    assert "no file of puzzles" in client.refusal("puzzles", file=file)


def test_a_file_that_was_put_in_the_store_is_offered(client, site, puzzle):
    (site.games / "puzzles").mkdir(parents=True)
    (site.games / "puzzles" / "Zoë 1.txt").write_text(f"{HEADER}\n{puzzle}", encoding="utf-8")
    assert client.ask("puzzle files") == ["Zoë 1"]
    assert len(client.ask("puzzles", file="Zoë 1")) == 1


def test_a_bad_file_of_puzzles_is_refused(client, puzzle):
    illegal = replace(puzzle, line=puzzle.line[::-1][1:] + puzzle.line[-1:])
    for text, cause in [
        (HEADER, "holds no puzzle"),
        ("321123 321123", "not a file of puzzles"),
        (f"{HEADER}\n{illegal}", "line 2"),
    ]:
        assert cause in client.refusal("add puzzles", **upload(text))
    assert client.ask("puzzle files") == []
