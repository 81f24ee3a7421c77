import json
import tracemalloc

import pytest
from recorded import as_abstractplay_json, as_boardspace, random_game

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
    assert str(record.rules) == "modern+no-replacement"


def test_a_beginners_game_with_a_replacement_or_named_rules_is_plain():
    replacing = boardspace("Move A 6 B 6,Dropb_R C 3,Done").replace("advanced", "beginner")
    assert only(replacing).rules == Rules.MODERN
    (named,) = parse_records(boardspace("Done").replace("advanced", "beginner"), "modern")
    assert only(named.pgn()).rules == Rules.MODERN


@pytest.mark.parametrize(("player", "result"), [("P0", "1-0"), ("P1", "0-1")])
def test_boardspace_date_comment_and_time(player, result):
    extras = "DT[Mon Jan 05 10:00:00 GMT 2026]C[a \\] b]"
    record = only(boardspace("WinOnTime", player).replace("VV[1]", extras))
    assert (record.result, record.tags["Termination"]) == (result, "time forfeit")
    assert (record.tags["Date"], record.comments) == ("2026.01.05", {0: "a ] b"})


@pytest.mark.parametrize("filling", ["word ", "\\]"])
def test_a_long_sgf_comment_takes_memory_in_proportion(filling):
    text = boardspace("Done").replace("VV[1]", f"C[{filling * 10_000}]")
    only(boardspace("Done"))
    tracemalloc.start()
    try:
        record = only(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * len(text)
    assert only(record.pgn()).comments == record.comments


def test_a_variation_is_kept_as_a_comment():
    text = SETUPS + "(;P0[Move A 6 A 3];P0[Done])(;P0[Edit]))\n"
    kept = [(len(record.moves), record.comments) for record in parse_records(text * 2)]
    assert kept == [(3, {3: "Variations: (;P0[Edit])"})] * 2


def test_a_turn_that_time_cuts_short_is_noted():
    record = only(boardspace("Move A 6 A 3").removesuffix(")") + ";P1[WinOnTime])")
    assert (len(record.moves), record.result) == (2, "0-1")
    assert "did not confirm" in record.comments[2]


@pytest.mark.parametrize("write", [as_boardspace, as_abstractplay_json])
def test_lists_around_a_sites_game_are_read_too(write):
    site = write(random_game(1, "modern", plies=4))
    text = f"321123\n{site}321123 321123\n"
    assert [len(record.moves) for record in parse_records(text)] == [1, 4, 2]
    with pytest.raises(RecordError, match=f"game 3, line {len(text.splitlines()) + 1}: 'al-a4'"):
        list(parse_records(f"{text}al-a4"))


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
        (SETUPS + SETUPS + ")", "line 5: the record is cut short"),
        (boardspace("Move A 6 A 3"), "line 5: the last turn has no Done"),
        (boardspace("Resgn"), "line 5: 'Resgn' is not an action"),
        (boardspace("Resign", "P2"), "line 5: 'Resign' is an action, but 'P2' is not"),
        (boardspace("Resign,Move A 6 A 3,Done"), "line 5: 'Move A 6 A 3' comes after the result"),
        (SETUPS + ");P0[Resign])", "line 5: an action stands outside"),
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


def test_abstractplay_may_land_on_a_piece_twice():
    text = "3a2,1b2,1c2,2d2,2e2,3f2 3a7,2b7,1c7,1d7,2e7,3f7 c2-b2-a2-b2(c4)"
    assert str(only(text).moves[-1]) == "c1xb1-c3"
    assert str(only('[Rules "modern"] 311223 321123 c1-b1-a1xb1-c3').moves[-1]) == "c1xb1-c3"


@pytest.mark.parametrize(
    ("ending", "scores", "result", "termination"),
    [
        (["resign"], (1, 0), "1-0", "resignation"),
        (["resign"], (0, 1), "0-1", "resignation"),
        (["resign"], (None, 0), "1-0", "resignation"),
        ([None, "timeout"], (1, 0), "1-0", "time forfeit"),
        (["draw"], ("0,5", 0.5), "1/2-1/2", None),
        (["abandoned"], (0.5, 0.5), "*", "abandoned"),
    ],
)
def test_abstractplays_download(ending, scores, result, termination):
    game = random_game(1, "modern", plies=4)
    record = only(as_abstractplay_json(game, ending, scores))
    tags = dict(record.tags)
    assert (record.moves, record.result) == (game.moves, result)
    assert tags.pop("Termination", None) == termination
    assert tags == {"Site": "Abstract Play", "Date": "2025.03.01", "White": "Zoë", "Black": "B"}


def test_a_download_of_several_games_may_hold_other_kinds():
    ours = json.loads(as_abstractplay_json(random_game(1, "modern", plies=4)))
    ours["moves"][1] = [{"move": move, "result": []} for move in ours["moves"][1]]
    other = {"header": {"game": {"name": "Hive"}}, "moves": [["wQ"]]}
    assert [len(each.moves) for each in parse_records(json.dumps([other, ours, ours]))] == [4, 4]
    with pytest.raises(RecordError, match="this is a game of 'Hive'"):
        only(json.dumps([other]))
    with pytest.raises(RecordError, match="game 2, line 1: this is a game of 'Giges'"):
        list(parse_records(json.dumps([ours, {**ours, "header": {"game": {"name": "Giges"}}}])))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"header": {},\n"moves": [["a', "line 2: the JSON is damaged or cut short"),
        ('{"header": 1, "moves": 2}', 'has a list of "moves"'),
        ('{"moves": [\n{"mvoe": "a2-a5"}]}', "is not a move of AbstractPlay"),
        ('{"moves": [\n"resign",\n"a2-a5"]}', "line 3: 'a2-a5' comes after the result"),
        ('[{"moves": [], "header": {"event": "x"}},', "its array has no closing"),
        ('{"moves": [[[1]]]}', "is not a move of AbstractPlay"),
        pytest.param('{"moves": ' + "[" * 100_000, "nested too deeply", id="deep"),
        ("321123 321123 16-35=44", "is not a move in Leroy's notation"),
        ("321123 321123 16-55", "'16-55', or in our notation f1-e5 is illegal"),
    ],
)
def test_more_refusals(text, message):
    with pytest.raises(RecordError, match=message):
        list(parse_records(text))


@pytest.mark.parametrize("ending", ["\n5 Resign", "  5 resign"])
def test_leroys_notation(ending):
    record = only(f"14-16 March\nSouth North\n1 321123 2 321123\n3 13x14=44  4 66-54{ending}")
    assert list(map(str, record.moves[2:])) == ["c1xd1-d4", "f6-d5"]
    assert (record.format, record.rules, record.result) == ("leroy", Rules.MODERN, "0-1")
