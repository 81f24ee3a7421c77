"""What the page is told of games, moves and records."""

import base64

import pytest

from gyges_engine import Move, Position, Rules
from gyges_engine.web import limits, routes

OPENING = ["321123", "231213", "c1-d1xe1-a5", "f6xe6-d4", "a1xe1-b3", "b6xd4-f2"]


def upload(client, text, encoding="utf-8"):
    return client.ask("import", data=base64.b64encode(text.encode(encoding)).decode())


def test_a_game_is_described_ply_by_ply(client):
    game = client.ask("game", start="startpos", moves=[*OPENING, "B1 × D1 → A1", "a6-goal"])
    assert game["moves"] == [*OPENING, "b1xd1-a1", "a6-goal"]
    assert game["frames"][3]["route"] == {
        "move": "c1xe1-a5",
        "start": 2,
        "legs": [[3], [4]],
        "drop": 24,
    }
    threatened, careless, won = game["frames"][6:]
    assert threatened["baseLines"] == {"south": 0, "north": 5}
    assert "a6-goal" in [route["move"] for route in threatened["threats"]]
    assert (threatened["win"], careless["win"]["move"][2:]) == (None, "-goal")
    assert (won["scorer"], won["route"]["legs"][-1][-1]) == (2, 37)
    assert game["outcome"] == {"winner": "north", "termination": "goal", "result": "0-1"}


def test_only_between_people_does_a_game_end_for_want_of_a_defence(client):
    puzzle = Position.parse("000000/000000/310200/221110/003200/030300 s")
    move = next(move for move in puzzle.legal_moves() if not puzzle.play(move).safe_moves())
    game = {"start": str(puzzle), "moves": [str(move)]}
    assert client.ask("game", **game)["outcome"] is None
    assert client.ask("game", **game, takeBack=True)["outcome"]["termination"] == "no defence"


def test_the_set_up_needs_no_kernel(client, monkeypatch):
    monkeypatch.setattr("gyges_engine.kernel.api.rules", None)
    assert client.ask("game", start="startpos", moves=["112233"])["frames"][1]["inSetup"]


@pytest.mark.parametrize("rules", Rules.ALL, ids=str)
def test_the_landings_offered_are_the_legal_moves(game_positions, rules):
    for text in game_positions[::100]:
        position = Position.parse(text, rules)
        offered = {
            Move(start, Move.parse(route["move"]).landing, drop)
            for start in range(36)
            for route in routes.landings([position], start, [])
            for drop in route["drops"] or [None]
        }
        assert offered == {move for move in position.legal_moves() if move.start != move.landing}


def test_after_a_bounce_one_more_leg_is_offered():
    onward = routes.landings([Position.parse("standard")], 2, [3])
    assert {route["move"]: route["legs"] for route in onward} == {
        "c1-d2": [[3], [9]],
        "c1-e1": [[3], [4]],
    }


def test_a_game_clicked_in_takes_the_first_rules_that_fit(client, game_positions):
    start, move = next(
        (text, str(move))
        for text in game_positions
        for move in Position.parse(text, "modern").legal_moves()
        if move not in Position.parse(text).legal_moves()
    )
    game = client.ask("game", start=start, moves=[move], anyRules=True)
    assert (game["rules"], game["fits"]) == ("modern", ["modern", "helios"])
    assert "rules allow it" in client.refusal("game", start=start, moves=[move])


def test_a_modern_record_may_hold_a_move_that_ends_on_its_start(client):
    start = "110000/110000/000000/000000/000000/000002"
    game = client.ask("game", start=start, rules="modern", moves=["a1-a1"])
    assert game["frames"][1]["route"]["legs"][-1] == [0]


@pytest.mark.parametrize("rules", ["classic+no-replacement", "modern+no-replacement"])
def test_without_replacement_every_bounce_offered_leads_to_a_legal_move(game_positions, rules):
    for text in ["standard", *game_positions[::250]]:
        position = Position.parse(text, rules)
        ends = set()
        for route in routes.landings([position]):
            assert route["drops"] == []
            while position.cells[(here := route["legs"][-1][-1]) % 36] and here < 36:
                if here == route["start"]:
                    break
                bounces = [leg[-1] for leg in route["legs"]]
                route = routes.landings([position], route["start"], bounces)[-1]
            ends.add(Move.parse(route["move"]))
        assert ends == set(position.legal_moves())


def test_a_game_may_be_salvaged_up_to_its_fault(client):
    game = client.ask("game", start="startpos", moves=[*OPENING[:3], "a1-a6", "?"], salvage=True)
    assert game["moves"] == OPENING[:3]
    assert game["fault"].startswith("at ply 4, a1-a6 is illegal")


def test_a_two_row_set_up_is_written_in_the_fewest_digits(client):
    moves = ["320100001023", "000000321123"]
    game = client.ask("game", start="startpos", rules="classic+two-rows", moves=moves)
    assert game["moves"] == ["320100/001023", "321123"]
    squares = [frame["setupSquares"] for frame in game["frames"]]
    assert squares == [[*range(12)], [*range(24, 36)], []]


@pytest.mark.parametrize("mark", ["1 a1-a4", -1, 1000])
def test_a_mark_is_a_small_number(client, mark):
    nodes = [{"id": 0}, {"id": 1, "parent": 0, "move": "a1-b3", "marks": [mark]}]
    assert "marks must be a number" in client.refusal("export", start="standard", nodes=nodes)


@pytest.mark.parametrize(
    ("moves", "rules"), [("a1-b3", "modern+no-replacement"), ("c1xd1-d2", "modern")]
)
def test_a_released_record_without_replacement_keeps_that_unless_it_replaces(client, moves, rules):
    text = f'[Rules "modern"]\n[Replacement "no"]\n\n1. 321123 321123 2. {moves} *'
    (study,) = upload(client, text)["games"]
    assert study["rules"] == rules
    assert client.ask("export", **study).count(f'[Rules "{rules}"]') == 1


def test_a_game_with_odd_tag_names_is_imported_and_stored(client):
    (study,) = upload(client, '[2nd "v"]\n[Black-Club "x"]\n\n1. 321123 *')["games"]
    assert client.ask("save study", **study, key="a", revision="a") == "saved"
    assert client.ask("load", kind="study", key="a")["tags"] == {"2nd": "v", "Black-Club": "x"}


def test_a_bad_game_does_not_hide_the_others(client):
    games = upload(client, "".join(f'[Round "1"]\n1. {m} *\n\n' for m in ("a1-a2", "321123")))
    bad, good = games["games"]
    assert bad["error"].startswith("game 1, line 2")
    assert good["nodes"][1]["move"] == "321123"


def test_only_the_first_games_of_a_long_file_are_read(client):
    answer = upload(client, '[Round "1"]\n1. 321123 *\n\n' * (limits.MAX_IMPORTED_GAMES + 1))
    assert (len(answer["games"]), answer["more"]) == (limits.MAX_IMPORTED_GAMES, True)
