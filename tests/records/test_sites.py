import pytest
from recorded import as_boardspace

from gyges_engine import Game, Rules
from gyges_engine.records import RecordError, parse_records

# The first player is P0, so the board is turned: A 6 is f1.
SETUPS = as_boardspace(Game(rules="modern")).removesuffix(")\n") + (
    ";P0[Pick F 0];P0[Drop F 0];P0[pick f 4];P0[dropb c 6];P0[Pickb C 6];P0[Dropb A 6]"
    ";P0[OnBoard F 2 B 6];P0[OnBoard F 0 C 6];P0[OnBoard F 1 D 6];P0[OnBoard F 3 E 6]"
    ";P0[OnBoard F 5 F 6];P0[Done]\n"
    ";P1[OnBoard S 4 A 1];P1[OnBoard S 2 B 1];P1[OnBoard S 0 C 1];P1[OnBoard S 1 D 1]"
    ";P1[OnBoard S 3 E 1];P1[OnBoard S 5 F 1];P1[Done]TM[900]\n"
)


def boardspace(actions, player="P0"):
    return SETUPS + "".join(f";{player}[{action}]" for action in actions.split(",")) + ")"


def only(text):
    (record,) = parse_records(text)
    return record


@pytest.mark.parametrize(
    ("actions", "move"),
    [
        ("Pickb A 6,Dropb B 6,Dropb B 6,Dropb C 3,Done", "f1xe1-d4"),
        ("Pickb A 6,Dropb B 6,Dropb B 4,Done,Done", "f1-e3"),
        ("Pickb C 6,Dropb D 6,Dropb D 6,Dropb C 6,Done", "d1xc1-d1"),
        ("Pickb B 6,Dropb B 6,Pickb A 6,Dropb A 3,Done", "f1-f4"),
        ("Pickb A 6,Dropb B 4,Pickb B 4,Dropb A 3,Done", "f1-f4"),
        ("Pickb A 6,Dropb B 6,Dropb B 6,Dropb C 3,Pickb C 3,Dropb C 4,Done", "f1xe1-d3"),
        ("Pickb A 6,Dropb B 6,Dropb B 6,Pickb B 6,Dropb B 4,Done", "f1-e3"),
        ("Pickb B 6,Dropb B 4,Reset,Move A 6 A 3,Done,time 0:01:02", "f1-f4"),
    ],
)
def test_a_hand_is_followed_through_its_second_thoughts(actions, move):
    assert list(map(str, only(boardspace(actions)).moves)) == ["321123", "321123", move]


def test_boardspace_names_and_resignation():
    record = only(boardspace("Resign,Done").replace("VV[1]", "RE[Game won by a]"))
    assert (record.format, record.rules, record.result) == ("boardspace", Rules.MODERN, "0-1")
    assert (record.tags["White"], record.tags["Black"]) == ("a", "b")
    assert only(boardspace("Resign,Resign")).result == "*"


def test_a_beginner_never_replaces():
    text = boardspace("Pickb A 6,Dropb B 6,Dropb B 6,Dropb B 4,Done")
    record = only(text.replace("advanced", "beginner"))
    assert (str(record.moves[-1]), record.tags["Replacement"]) == ("f1-e3", "no")


def test_only_the_main_line_of_each_tree_is_read():
    text = SETUPS + "(;P0[Move A 6 A 3];P0[Done])(;P0[Edit]))\n"
    assert [len(record.moves) for record in parse_records(text * 2)] == [3, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (boardspace("Edit"), "line 5: the board was edited"),
        (boardspace("Move A 6 A 4,Done"), "line 5: f1-f3 is illegal"),
        (boardspace("Move A 1 A 4,Done", "P1"), "line 5: P1 moves out of turn"),
        (boardspace("Move A 6 B 6,Done"), "line 5: the turn ends with a piece still in the hand"),
        (boardspace("Move A 6 A 3,Move F 6 F 3,Done"), "line 5: no move of South leaves"),
        (boardspace("Pickb A 4"), "line 5: there is no piece on f3"),
        (boardspace("Pickb H 9"), "line 5: 'H 9' is not a square"),
        (boardspace("Move A 6"), "line 5: 'Move A 6' has the wrong words"),
        (SETUPS, "line 4: the record is cut short"),
        ("(;GM[Hive])", "line 1: this is a game of 'Hive'"),
        ("1a2,2b2,3c2,3d2,2e2,1f7", "line 1: '1a2,2b2,3c2,3d2,2e2,1f7' is not South's set-up"),
        ("3a2,2b2,1c2,1d2,2e2,3f2 3a7,2b7,1c7,1d7,2e7,3f7\na1-a4", "line 2: 'a1-a4' is not a move"),
        (
            "3a2,2b2,1c2,1d2,2e2,3f2 3a7,2b7,1c7,1d7,2e7,3f7\na2-a4",
            "line 2: 'a2-a4', or on our rows a1-a3 is illegal",
        ),
        ("set 321123 set 321123\nc1 → P1*", "line 2: c1-goal is illegal: South may not enter"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(RecordError) as caught:
        only(text)
    assert str(caught.value).startswith(f"game 1, {message}")
