"""The tree, and the `Record` that describes its main line."""

import copy
import sys
from dataclasses import replace

import pytest

from gyges_engine import Game, GygesError, IllegalMoveError, LimitError, Move, Position
from gyges_engine.limits import MAX_LINE, MAX_NESTING
from gyges_engine.records import Node, Record, RecordError, Verdict, parse_records, tree

VERDICT = "{[%verdict good (+0.10); best d1-d2 (+0.20)]}"
FIRST = f"1. c1-c2 {{one}} {VERDICT} ({{or}} 1. d1-d2 $1 1... d6-d5)"
STUDY = f"{FIRST} 1... c6-c5 (1... d6-d5) 2. d1-d2 *"
SHUFFLES = ["c1xd1-c1", "c6xd6-c6"]


def read(moves):
    (record,) = parse_records(f"standard\n{moves}")
    return record


def movetext(record):
    return " ".join(record.pgn().split("\n\n")[1].split())


def test_a_study_is_read_and_written_whole():
    record = read(STUDY)
    main, side = record.tree().variations
    assert movetext(record) == STUDY
    assert (record.comments, record.marks, len(record.moves)) == ({1: "one"}, {}, 3)
    assert main.verdict == Verdict.parse("good (+0.10); best d1-d2 (+0.20)")
    assert (side.starting_comment, side.marks, side.ply) == ("or", [1], 1)


def test_a_record_shares_no_tree():
    record = read(STUDY)
    root = record.tree()
    made = record.with_tree(root)
    root.variations[1].remove()
    assert movetext(made) == movetext(record) == STUDY
    assert record == made != record.with_tree(root)


def test_editing():
    root = read("1. c1-c2 ({or} 1. d1-d2 d6-d5 (1... c6-c5)) *").tree()
    leaf = root.add("d1-d2").add("c6-c5")
    leaf.promote_to_main()
    assert movetext(Record.from_tree(root)) == "1. d1-d2 {or} (1. c1-c2) 1... c6-c5 (1... d6-d5) *"
    leaf.remove()
    assert [str(node.move) for node in root.walk()] == ["None", "d1-d2", "d6-d5", "c1-c2"]
    assert Record.from_tree(root.variations[0]).start == root.variations[0].position
    with pytest.raises(IllegalMoveError):
        root.add("c1-c3")


def test_replace_changes_the_main_line_and_keeps_what_still_stands():
    record = read(STUDY)
    cut = replace(record, moves=record.moves[:1])
    assert movetext(cut) == f"{FIRST} *"
    assert movetext(replace(cut, moves=record.moves[:2])) == f"{FIRST} 1... c6-c5 *"
    other = replace(record, moves=(record.moves[0], Move.parse("a6-a3")))
    assert movetext(other) == f"{FIRST} 1... a6-a3 (1... d6-d5) *"
    noted = replace(record, comments={1: "two"}, marks={3: [2]})
    assert movetext(noted) == STUDY.replace("one", "two").replace(" *", " $2 *")


def test_other_rules_keep_the_variations_that_they_allow():
    record = read(f"1. c1-c2 {VERDICT} (1. d1-d2 c6xd6-c6) (1. c1xd1-c1) *")
    start = record.start.with_rules("classic+no-replacement")
    assert movetext(replace(record, start=start)) == "1. c1-c2 (1. d1-d2) *"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("c1-c2 (on time, move 3)", "1. c1-c2 {(on time, move 3)}"),
        ("c1-c2 (1... c6-c5! (d6-d5))", "1. c1-c2 {(1... c6-c5! (d6-d5))}"),
        (
            "c1-c2 (d1-d2 a1-a4 {why} b1-b3) c6-c5",
            "1. c1-c2 (1. d1-d2 {a1-a4 why b1-b3}) 1... c6-c5",
        ),
        ("(a1-a4) c1-c2 ({hm})", "{(a1-a4)} 1. c1-c2 {( hm )}"),
        ("c1-c2 ((a1-a4) d1-d2)", "1. c1-c2 ({(a1-a4)} 1. d1-d2)"),
        ("c1-c2 {[%verdict good (+0.10); best a1-a2 (+0.20)]}", "1. c1-c2 {[%%verdict good"),
    ],
)
def test_what_cannot_be_played_stays_as_text(written, kept):
    assert movetext(read(written)).startswith(kept)


def test_a_verdicts_mark_is_not_a_persons():
    root = read("c1-c2 c6-c5!").tree()
    for node in root.mainline():
        node.verdict = Verdict.parse("blunder (-3.00)")
    record = Record.from_tree(root)
    assert "c1-c2 $4 " in record.pgn()
    assert next(parse_records(record.pgn())).marks == {2: [1]}


def test_nesting_has_a_limit():
    node = root = Node(Position.parse())
    for ply in range(MAX_NESTING):
        node.append(SHUFFLES[ply % 2])
        node = node.append(SHUFFLES[ply % 2])
    text = Record.from_tree(root).pgn()
    assert next(parse_records(text, strict=True)).tree() == root
    deeper = text.replace("))", f" {SHUFFLES[0]} (c1-c2)))", 1)
    assert "{(c1-c2)}" in next(parse_records(deeper)).pgn()
    with pytest.raises(RecordError, match="nest at most"):
        next(parse_records(deeper, strict=True))
    node.append("c1-c2"), node.append("d1-d2")
    with pytest.raises(LimitError, match="nest at most"):
        Record.from_tree(root)


def test_the_longest_game_needs_no_recursion(monkeypatch):
    monkeypatch.setattr(tree, "MAX_HISTORY", 2 * (sys.getrecursionlimit() // 2 + 50))
    node = root = Node(Position.parse())
    for ply in range(tree.MAX_HISTORY):
        node = node.append(SHUFFLES[ply % 2])
    node.parent.append("c6-c5").comment = "word " * (MAX_LINE // 4) + "end"
    record = Record.from_tree(root, result="1/2-1/2")
    assert copy.deepcopy(record) == record  # It copies as pickle does.
    assert next(parse_records(record.pgn())).tree() == root
    with pytest.raises(LimitError):
        node.add("c1-c2")


@pytest.mark.parametrize(
    "tags",
    [
        {"Rules": "modern"},
        {"rules": "modern"},
        {"FEN": "standard"},
        {"Variant": "chess"},
        {"GygesFormat": "2"},
        {"Time Control": "1"},
        {"": "1"},
        {"Result": "1-0"},
    ],
    ids=str,
)
def test_a_tag_that_would_mislead_a_reader_is_refused(tags):
    with pytest.raises(GygesError):
        Record.from_game(Game(), tags)


def test_a_tag_that_agrees_is_written_once():
    record = Record.from_game(Game(), {"rules": "Classic", "Result": "*", "white": "A"})
    assert record.pgn() == Record.from_game(Game(), {"White": "A"}).pgn()
