"""PGN, and lists of moves as people type them."""

import re
from pathlib import Path

import pytest

from gyges_engine import FileError, Game, GygesError, Position, Rules
from gyges_engine.limits import MAX_HISTORY, MAX_LINE
from gyges_engine.records import Record, RecordError, fitting_rules, parse_records, read_records
from gyges_engine.records.marks import SIGNS

DATA = Path(__file__).parents[1] / "data"
MOVES = ["321123", "321123", "a1xb1-d2", "c6-c5"]
CLEAN = "1. 321123 321123 2. a1xb1-d2 c6-c5"
SQUARE_OF_ONES = "110000/110000/000000/000000/000003/000000"


def moves_of(text, rules=None):
    return [list(map(str, record.moves)) for record in parse_records(text, rules)]


def refusal(text):
    with pytest.raises(RecordError) as caught:
        list(parse_records(text))
    return str(caught.value)


@pytest.mark.parametrize(
    "name", ["records/pgn-v1.pgn", "records/study-v1.pgn", "match-v1/games.pgn"]
)
def test_stored_files_are_read_and_written_back_whole(name):
    def words(text):
        """Earlier releases gave North's move no number after a comment."""
        return re.sub(r"\d+\.\.\. ", "", " ".join(text.split()))

    written = "".join(record.pgn() for record in read_records(DATA / name))
    assert words(written) == words((DATA / name).read_text(encoding="utf-8"))


def test_what_the_stored_study_says():
    (record,) = read_records(DATA / "records/study-v1.pgn")
    root = record.tree()
    assert (record.comments, record.marks) == ({0: "A study.", 3: "mine"}, {3: [5]})
    assert (len(list(root.walk())), root.nesting()) == (9, 2)
    assert [str(node.verdict.judgement) for node in root.mainline()][-2:] == ["blunder", "best"]


def test_what_the_stored_sample_says():
    first, second = read_records(DATA / "records/pgn-v1.pgn")
    assert list(map(str, first.moves)) == MOVES
    assert (first.tags["Event"], first.tags["White"]) == ('Club "night"', "Anaïs")
    assert first.comments == {0: "Before the first move.", 3: "+0.41/5 0.12s"}
    assert (first.format, first.result, second.result) == ("pgn", "*", "0-1")
    assert second.start == Position.parse(f"{SQUARE_OF_ONES} n", "modern")


@pytest.mark.parametrize(
    "text",
    [
        " ".join(MOVES),
        ", ".join(MOVES),
        ";".join(MOVES),
        "1. 321123 321123; 2. a1xb1-d2 c6-c5; and so on",
        "\r\n".join(MOVES),
        "\r".join(MOVES),
        "".join(f"{number}) {move}\n" for number, move in enumerate(MOVES, 1)),
        "".join(f"- {move}\n" for move in MOVES),
        "".join(f"* {move}\n" for move in MOVES),
        "1.321123 1...321123 2.A1 × B1 → D2!? 2… c6c5 $1 *",
        "1) 321123 321123 2) a1xb1-d2 (2) a1-a4) c6-c5",
        "1 321123 321123\n2 0|1|9 32|26",
        "game,ply,move\n" + "".join(f"7,{ply},{move}\n" for ply, move in enumerate(MOVES)),
        "1.0,321123,321123\n2.0,a1xb1-d2,c6-c5",
        "321123 321123\n-----\na1xb1-d2 c6-c5",
        'No;South;North\n1;321123;321123\n"2";"a1xb1-d2";"c6-c5"\n;;\n',
        "| South | North |\n|---|---|\n| 321123 | 321123 |\n| a1xb1-d2 | c6-c5 |",
        f"Club night, game 2: Anna v Bob (1-0)\n=====\n2026-12-25\n\n{CLEAN}\nThanks for the game!",
        f"% escaped\n# a remark a1-a4\n{CLEAN} ; a1-a4 was better\n",
        "321123 321123 {two\nlines (a1-a4} a1xb1-d2 (a1-a4 {)} (c1-c2\nor so) a6-a3) c6-c5",
        f'[event “x”] [rules "CLASSIC"]\n{CLEAN}',
        f"\ufeff{CLEAN}",
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_every_form_gives_the_same_game(text):
    assert moves_of(text) == [MOVES]


def test_marks_are_kept_on_the_main_line():
    (record,) = parse_records("$1 321123 321123 ?? a1xb1-d2!?+ $14 $5 (a1-a4? $3) c6-c5!!!")
    assert record.marks == {1: [1], 2: [4], 3: [5, 14], 4: [3]}
    assert "$1 1... 321123 $4 2. a1xb1-d2 $5 $14 (2. a1-a4 $2 $3) 2... c6-c5" in record.pgn()
    assert next(parse_records(record.pgn())).marks == record.marks


def test_joined_emoji_survive():
    text = "\N{MAN}\N{ZERO WIDTH JOINER}\N{WRENCH}"
    assert Record(Position.parse(), tags={"White": text}, comments={0: text}).pgn().count(text) == 2


def test_windows_1252_names():
    (record,) = parse_records(f'[White "Zoë"]\n{CLEAN}'.encode("cp1252"))
    assert record.tags == {"White": "Zoë"}


@pytest.mark.parametrize("between", ["\n", " * ", "\n\nSecond game\n", '\n[Event "2"]\n', " 1-0\n"])
def test_several_games(between):
    assert moves_of(CLEAN + between + CLEAN) == [MOVES, MOVES]


def test_a_list_may_begin_with_a_position():
    (record,) = parse_records("standard\nc1-c2")
    assert (record.start, record.format) == (Position.parse(), "moves")


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        *(
            (draw, "1/2-1/2")
            for draw in ["½-½", "0.5 - 0.5", "0,5-0,5", ".5:.5", "draw", "\nDraw."]
        ),
        ("1:0", "1-0"),
        ("0,0 - 1,0", "0-1"),
        ("timeout", "0-1"),
        ("resigns 1-0", "1-0"),
        ("abandoned", "*"),
        ("\nDraw your own conclusions", "*"),
        ("\n0-1 (on time)", "0-1"),
        ("1–0", "1-0"),
        ("\n3. resigns", "0-1"),
        ("\nNorth resigns", "1-0"),
        ("\nResult: 0-1", "0-1"),
        ("* 1-0", "1-0"),
        ("\n---\n1-0", "1-0"),
        ("\nSouth wins\n1-0", "1-0"),
        ("\nAnna resigns\n0-1", "0-1"),
        ("1-0\n\n* * *", "1-0"),
    ],
)
def test_results(ending, result):
    assert next(parse_records(f"{CLEAN} {ending}")).result == result


def test_the_moves_give_a_result_that_is_left_out():
    (record,) = parse_records("321123 321123" + " c1xd1-c1 c6xd6-c6" * 2)
    assert (record.result, record.tags) == ("1/2-1/2", {"Termination": "repetition"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the text holds no game"),
        (b"\x89PNG\0\0\0\rIHDR", "the record is not a text file"),
        (f"{CLEAN} *\n\n321123 321123\nc6-c5", "game 2, line 4: c6-c5 is illegal: c6 is not on"),
        ("a1-a4", "game 1, line 1: a1-a4 is illegal: South must first set up"),
        (f"{CLEAN}\nb3-gaol", "game 1, line 2: 'b3-gaol' is not a move"),
        (f"{CLEAN}\nthen this\nb1-b4", "game 1, line 2: 'then this' is not a move"),
        (f"{CLEAN} 1-0 b1-b4", "game 1, line 1: 'b1-b4' comes after the result"),
        (f'{CLEAN} {{oh\n[Event "2"]\n{CLEAN} {{}}', "game 1, line 1: the comment that opens"),
        (f"{CLEAN}\n(a1-a4", "game 1, line 2: the variation that opens"),
        ("[White Anna]", "game 1, line 1: a tag is written"),
        ('[Rules "house"]', "game 1, line 1: unknown rules 'house'"),
        ('[Variant "chess960"]', "game 1, line 1: this is a game of 'chess960'"),
        ('[GygesFormat "2"]', "game 1, line 1: format '2' needs a later"),
        ('\n[FEN "8/8"]', "game 1, line 2: '8/8' is not a position"),
        ('[Result "won"]', "game 1, line 1: 'won' is not a result"),
        (f'[Result "1-0"]\n{CLEAN} 0-1', "game 1, line 2: the result is 0-1, but line 1 says 1-0"),
        ("000000/" * 5 + "100000\na6-goal 0-1", "game 1, line 2: the result is given as 0-1"),
        pytest.param("x" * (MAX_LINE + 1), "game 1, line 1: it is longer", id="long line"),
        pytest.param(
            "standard\n" + "c1xd1-c1 c6xd6-c6 " * (MAX_HISTORY // 2 + 1),
            "game 1, line 2: a game may have at most",
            id="long game",
        ),
    ],
)
def test_a_message_names_the_game_the_line_and_the_cause(text, message):
    assert refusal(text).startswith(message)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("321123 321123\nc1-c2\nc6-c5\nal-a4\nresigns", 4),
        (f"{CLEAN}\n3. al-a4 1-0", 2),
        *((f"{CLEAN}\n{last}", 2) for last in ["al-bl", "ala4", "bl-goal", "3. oops"]),
        *((f"{CLEAN}\n{last}", 2) for last in ["resgns", "Anna resigns", "Anna won 1-0"]),
        (f"{CLEAN}\nand one more\nresigns", 2),
        (f"{CLEAN}\n[1-a4", 2),
        (f"{CLEAN} 1-0\n0-1", 2),
        (f"{CLEAN} resigns\n\n1-0", 3),
        (f"1-0\n{CLEAN}", 1),
        ("Result: 1-0", 1),
        (f"Result: 1-0\n{CLEAN} 0-1", 2),
        (f"{CLEAN}\noops\n1-0", 2),
        ("32ll23\n321123", 1),
        ("321123\n32112", 2),
        ("set 321123\nset 3z1123", 2),
        ("1 321123 2 321123\n3 16 35", 2),
        ("1 321123 2 321123\n3 1635", 2),
        (f'Rules "modern"]\n{CLEAN}', 1),
        (f'[White "A"]\n[White "B"]\n{CLEAN}', 2),
        ("321123 321123\nc1-c2 {a\nc6-c5 {b} *", 2),
        ('[White "A"]\n$1', 2),
    ],
)
def test_what_resembles_a_part_of_the_game_is_refused_by_its_line(text, line):
    with pytest.raises(RecordError, match=f"^game 1, line {line}: "):
        next(parse_records(text))


@pytest.mark.parametrize(
    "words",
    [
        *("Ed al-Farabi v Li", "Game1", "Box A1, table 12", "Set 2: Anna v Bob 1-0"),
        *("1. Runde", "3. Anna v Bob", "2026", "25.12.2026", "12/25/26", "2026-12-25 19:30"),
    ],
)
def test_a_title_is_skipped(words):
    assert moves_of(f"{words}\n{CLEAN}\n\n{words}\n{CLEAN}") == [MOVES, MOVES]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_result_may_head_its_game(gap):
    results = ["?", "1-0", "0-1 (on time)", "draw"]
    games = (f"South: Anna\nResult: {result}{gap}{CLEAN}\n\n" for result in results)
    read = [(len(record.moves), record.result) for record in parse_records("".join(games))]
    assert read == [(4, "*"), (4, "1-0"), (4, "0-1"), (4, "1/2-1/2")]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("text", "tags", "comments"),
    [
        (
            '[Annotator "A"]\n[White "W"]\n[Annotator "B"]\n',
            {"Annotator": "A, B", "White": "W"},
            {},
        ),
        ('[White "?"] [White "W"] [White "W"]', {"White": "W"}, {}),
        ('[Black-Club "x"] [2nd "v"]', {"Black-Club": "x", "2nd": "v"}, {}),
        ('{one\n[Event "x"]\nthree}', {}, {0: 'one [Event "x"] three'}),
        ("{sad :-{ }\n% a remark\n%%%%\n%c1-c2\n", {}, {0: "sad :-{ c1-c2"}),
    ],
)
def test_unusual_pgn_is_one_game(text, tags, comments, strict):
    (record,) = parse_records(f"{text} {CLEAN} *", strict=strict)
    assert (len(record.moves), record.tags, record.comments) == (4, tags, comments)
    assert next(parse_records(record.pgn())).tags.items() >= tags.items()


def test_games_of_tags_alone_stay_apart():
    records = parse_records('[White "A"]\n[Result "1-0"]\n\n[White "B"]\n[Result "0-1"]')
    assert [(each.tags["White"], each.result) for each in records] == [("A", "1-0"), ("B", "0-1")]


def test_a_variation_keeps_its_first_mark_and_its_result():
    (record,) = parse_records("321123 321123 2. c1-c2 ($142 2. d1-d2 1-0)")
    assert "2. c1-c2 (2. d1-d2 $142 {1-0}) *" in record.pgn()


def test_another_rule_set_is_suggested_and_may_be_imposed():
    classic = Position.parse("202110/000330/000000/000200/000100/030123")
    move = min(
        set(classic.with_rules("modern").legal_moves()) - set(classic.legal_moves()), key=str
    )
    text = f'[Rules "classic"][FEN "{classic}"] {move}'
    assert refusal(text).endswith("(the modern and helios rules allow it)")
    assert moves_of(text, "modern") == [[str(move)]]
    assert fitting_rules([move], classic) == (Rules.MODERN, Rules.HELIOS)
    assert fitting_rules(MOVES) == Rules.ALL
    assert fitting_rules(["a1-a4"]) == ()


def test_a_modern_record_may_end_a_move_on_its_start():
    (record,) = parse_records(f"{SQUARE_OF_ONES}\na1-a1 f5-e3", "modern")
    assert record.positions[1].cells == record.start.cells
    assert record.game().position == record.positions[-1]
    assert fitting_rules(record) == (Rules.MODERN, Rules.HELIOS)
    assert "no route to a1" in refusal('[Rules "modern"] 321123 321123 a1-a1')


def test_bad_games_may_be_skipped():
    errors = []
    text = f'[A "1"] 321123 ( e4\n[A "2"] {CLEAN}\n[A "3"] a1-a4'
    records = list(parse_records(text, name="f.pgn", on_error=errors.append))
    assert [record.tags for record in records] == [{"A": "2"}]
    assert [str(error)[:21] for error in errors] == [
        "f.pgn, game 1, line 1",
        "f.pgn, game 3, line 3",
    ]


def test_bad_arguments(tmp_path):
    with pytest.raises(FileError, match="cannot read"):
        read_records(tmp_path / "missing.pgn")
    with pytest.raises(GygesError, match="not a result"):
        Record(Game().start, result="won")


@pytest.mark.parametrize("space", ["", " "])
def test_every_sign_is_a_mark(space):
    for sign, number in SIGNS.items():
        (record,) = parse_records(f"321123 321123 2. a1xb1-d2{space}{sign} c6-c5!{space}{sign}")
        assert record.marks == {3: [number], 4: [1, number]}, sign


@pytest.mark.parametrize("result", ["0.5 - 0.5", "0,5-0,5", "1/2", "½–½", "draw"])
def test_a_draw_in_the_tag(result):
    assert next(parse_records(f'[Result "{result}"]\n{CLEAN}')).result == "1/2-1/2"


@pytest.mark.parametrize("value", ["C:\\games\\new\\", "\\\\host\\games", 'The "Open"', "a]b"])
def test_a_tag_without_escapes_is_its_text(value):
    (record,) = parse_records(f'[Site "{value}"] [White "A"]\n{CLEAN}')
    assert record.tags == {"Site": value, "White": "A"}
    assert next(parse_records(record.pgn())).tags["Site"] == value


def test_a_tag_that_we_write_may_hold_curly_quotes_in_brackets():
    record = Record(Position.parse(), tags={"Event": "Club [“Open”] night"})
    assert next(parse_records(record.pgn())).tags["Event"] == record.tags["Event"]


@pytest.mark.parametrize("header", ["", '[White "?"] [Date "????.??.??"]'])
def test_tags_in_any_letter_case(header):
    (record,) = parse_records(f'{header} [white "A"] [DATE "2026.01.02"] [myOwn "x"] {CLEAN}')
    assert record.tags == {"White": "A", "Date": "2026.01.02", "myOwn": "x"}


def test_two_spellings_of_a_tag_are_both_kept():
    (record,) = parse_records(f'[white "A"] [White "B"] {CLEAN}')
    assert record.tags == {"white": "A", "White": "B"}


@pytest.mark.parametrize("header", ["", '[Event "2"]\n'])
@pytest.mark.parametrize(
    ("between", "first", "second"),
    [
        (" *\n\n; Round two\n", {}, {0: "Round two"}),
        (" *\n; Round two\n", {}, {0: "Round two"}),
        ("\n\n# Round\n# two\n\n", {}, {0: "Round two"}),
        (" 1-0\n\n{Round\ntwo}\n", {}, {0: "Round two"}),
        (" 1-0 {on time}\n", {4: "on time"}, {}),
        (" *\n; well played\n\n; Round two\n", {4: "well played"}, {0: "Round two"}),
        ("\n; so it ends\n*\n", {4: "so it ends"}, {}),
    ],
)
def test_a_heading_joins_the_game_below_it(header, between, first, second):
    records = parse_records(f"{CLEAN}{between}{header}{CLEAN}\n\n; the end")
    assert [record.comments for record in records] == [first, {**second, 4: "the end"}]


@pytest.mark.parametrize(
    "setups", ["320100/001023 100023/321000", "320100001023 100023 / 321000 {two rows}"]
)
def test_twelve_digits_mean_two_rows_unless_the_rules_are_named(setups):
    (record,) = parse_records(setups)
    assert list(map(str, record.moves)) == ["320100/001023", "100023/321000"]
    assert str(record.rules) == "classic+two-rows"
    assert [str(rules) for rules in fitting_rules(record)] == [f"{r}+two-rows" for r in Rules.ALL]
    assert "classic+two-rows rules allow" in refusal(f'[Rules "classic"] {setups}')


def test_twelve_digits_that_fill_the_home_row_are_six():
    (record,) = parse_records("321123/000000 000000321123")
    assert (list(map(str, record.moves)), record.rules) == (MOVES[:2], Rules.CLASSIC)


def test_a_half_made_two_row_set_up_survives_pgn():
    start = Position.parse("startpos", "modern+two-rows").play("320100/001023")
    assert next(parse_records(Record(start).pgn())).start == start


@pytest.mark.parametrize(
    ("move", "named", "rules"),
    [
        ("a1-a4", None, "modern+no-replacement"),
        ("a1xb1-d2", None, "modern"),
        ("a1-a4", "modern", "modern"),
    ],
)
def test_the_tag_replacement(move, named, rules):
    (record,) = parse_records(f'[Rules "modern"] [Replacement "no"] 321123 321123 {move}', named)
    assert str(record.rules) == str(next(parse_records(record.pgn())).rules) == rules
    assert {each.options for each in fitting_rules(record)} == {record.rules.options}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"A title\n{CLEAN}", "'A' is not PGN"),
        ("321123 321123 A1 → A4", "'A1' is not PGN"),
        (f"{CLEAN} (c6-c3)", "c6-c3 is illegal"),
        (f"{CLEAN} (or not)", "'or' is not PGN"),
        ('[Site "C:\\x"]', "a tag is written"),
    ],
)
def test_strict_reading_guesses_at_nothing(text, message):
    assert len(list(parse_records(text))) == 1
    with pytest.raises(RecordError, match=message):
        list(parse_records(text, strict=True))
