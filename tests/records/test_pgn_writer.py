import io

import chess.pgn
from hypothesis import given, settings
from hypothesis import strategies as st

from gyges_engine import Position
from gyges_engine.records.pgn_writer import format_game


def test_a_game_from_the_empty_board_has_no_fen():
    moves = [("321123", ""), ("321123", ""), ("a1xb1-d2", "+0.41/5 0.12s")]
    assert format_game(Position.parse("startpos"), moves, {"White": "A", "Black": "B"}) == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[White "A"]\n[Black "B"]\n'
        '[Result "*"]\n[Variant "gyges"]\n[Rules "classic"]\n\n'
        "1. 321123 321123 2. a1xb1-d2 {+0.41/5 0.12s} *\n\n"
    )


def test_north_may_move_first():
    start = Position.parse("321123/000000/000000/000000/000000/321123 n", "modern")
    text = format_game(start, [("c6-c5", ""), ("c1-c2", "")], {"Result": "0-1"})
    assert f'[Rules "modern"]\n[SetUp "1"]\n[FEN "{start}"]\n' in text
    assert text.endswith("\n\n1... c6-c5 2. c1-c2 0-1\n\n")


def test_norths_move_has_its_number_after_a_comment():
    text = format_game(Position.parse(), [("c1-c2", "hm"), ("c6-c5", "")], {})
    assert text.endswith("1. c1-c2 {hm} 1... c6-c5 *\n\n")


def test_long_games_are_wrapped():
    text = format_game(Position.parse(), [("c1-c2", "+0.41/5 0.12s")] * 40, {})
    assert max(map(len, text.splitlines())) < 80
    assert text.count("{+0.41/5 0.12s}") == 40


def test_quotes_and_backslashes_are_escaped():
    assert r'[White "a \"b\" C:\\c"]' in format_game(Position.parse(), [], {"White": r'a "b" C:\c'})


@settings(max_examples=40)
@given(st.text('ab"\\[]{}%;\n\r\u2028 1-0'))
def test_no_name_or_comment_changes_what_another_reader_sees(text):
    game = format_game(Position.parse(), [("c1-c2", text)], {"White": text, "Result": "0-1"})
    stream = io.StringIO(game * 2, newline=None)
    results = [headers["Result"] for headers in iter(lambda: chess.pgn.read_headers(stream), None)]
    assert results == ["0-1", "0-1"]
    assert game.split("\n\n")[1].count("}") == bool(text)
