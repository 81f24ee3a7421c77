import io
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from matches import OPENINGS

from gyges_engine import FileError, GygesError, Position, Rules
from gyges_engine.records import read_records
from gyges_engine.tournament.config.book import read_openings
from gyges_engine.tournament.config.openings import Openings
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.play.schedule import Played

CLEAN = "\n".join(OPENINGS) + "\n"


def load(source, rules, seed, **selection):
    settings = Settings(
        engines=(), rules=rules.name, games=2, seed=seed, openings=str(source), **selection
    )
    return Openings.load(settings, source if isinstance(source, Path) else None)


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "openings.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_random_setups_are_all_used_and_mirror_images_last():
    positions = load("random", Rules.CLASSIC, 1).positions
    assert len(set(positions)) == 90 * 90
    shapes = [min((p[:6], p[35:41]), (p[:6][::-1], p[35:41][::-1])) for p in positions]
    assert len(set(shapes[:4068])) == len(set(shapes)) == 4068


def test_the_seed_decides_the_order_in_every_release():
    first = [load("random", Rules.CLASSIC, seed).for_round(0) for seed in (1, 2)]
    assert first == [
        "223311/000000/000000/000000/000000/212313 s",
        "123213/000000/000000/000000/000000/213123 s",
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        "\n# a comment\n" + CLEAN.replace("\n", "  # another\n\n"),
        "Four openings\n" + CLEAN,
        "Opening moves, 2nd edition\n" + CLEAN,
        "".join(f'"{line}";\n' for line in OPENINGS),
        CLEAN.replace("/", " "),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_openings(file, content):
    clean = load(file(CLEAN), Rules.CLASSIC, 7)
    assert sorted(clean.positions) == sorted(OPENINGS)
    assert load(file(content), Rules.CLASSIC, 7) == clean


@pytest.mark.parametrize(
    "line",
    [
        "321123 321123 c1-c2",
        "1. 321123 321123 2. c1-c2",
        "1.321123, 321123, 2.C1 → C2",
        "standard moves c1-c2",
        "startpos moves 321123 321123 c1c2",
        f"{OPENINGS[0]} MOVES c1-c2",
    ],
)
def test_an_opening_may_be_moves(file, line):
    assert read_openings(file(line), Rules.CLASSIC) == [Position.parse().play("c1-c2")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no game"),
        ("Only a title", "holds no game"),
        (OPENINGS[0][1:] + "\n" + CLEAN, "line 1: .* is not a position"),
        (CLEAN + "standard moves c1-c5", "line 5: c1-c5 is illegal"),
        ("32112 321123 c1-c2\n" + CLEAN, "line 1: "),
        ("321123 321123 c1-c9\n" + CLEAN, "line 1: .* is not a move"),
        ("321023/000000/000000/000000/000000/321123 south-won", "line 1: the game is already over"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(file, content, message):
    with pytest.raises(FileError, match=message):
        read_openings(file(content), Rules.CLASSIC)


BOOK = f"""[Event "a book"]

1. 321123 321123 2. c1-c2 {{a comment}} (2. d1-d2) *

[FEN "{OPENINGS[1]}"]

*
"""


@pytest.mark.parametrize(
    "content",
    [
        BOOK,
        BOOK.replace("\n", "\r\n").encode("utf-16"),
        "\ufeff\n  " + BOOK,
        "1. 321123 321123 2. c1-c2 *\n\n1. 112233 321123 *\n",
    ],
)
def test_the_games_of_a_pgn_book_are_openings(file, content):
    expected = [Position.parse().play("c1-c2"), Position.parse(OPENINGS[1])]
    assert read_openings(file(content), Rules.CLASSIC) == expected


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("book.pgn", text)
    return archive.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "321123\n321123\nc1-c2\n\n112233\n321123\n",
        "321123 321123 c1-c2\n112233 321123\n",
        "1. P1 set 321123\n2. P2 set 321123\n3. P1 c1 → c2\n\n1. P1 set 112233\n2. P2 set 321123",
        f"standard\nc1-c2\n\n{OPENINGS[1]}\n",
        zipped(BOOK),
    ],
    ids=["a move a line", "a game a line", "copied rows", "positions above moves", "zip"],
)
def test_games_are_read_as_convert_reads_them(file, content):
    ends = [record.game().position for record in read_records(file(content), Rules.CLASSIC)]
    assert read_openings(file(content), Rules.CLASSIC) == ends
    assert (len(ends), ends[0]) == (2, Position.parse().play("c1-c2"))


def test_a_list_may_leave_north_to_set_up(file):
    positions = read_openings(file("321123\n112233\n123123 321123"), Rules.CLASSIC)
    assert [position.in_setup for position in positions] == [True, True, False]


def test_whole_games_are_cut_short(file):
    games = Path(__file__).parents[2] / "data" / "match-v1" / "games.pgn"
    with pytest.raises(FileError, match=r"game 1: the game is already over.*--openings-plies"):
        read_openings(games, Rules.CLASSIC)
    first = Position.parse("331221/000000/000000/000000/000000/113232")
    assert read_openings(games, Rules.CLASSIC, 1)[:2] == [first.play("b1-d3"), first]
    assert read_openings(file("321123 321123 c1-c2"), Rules.CLASSIC, 2) == [Position.parse()]


def test_a_book_in_order_from_an_offset(file):
    openings = load(file(CLEAN), Rules.CLASSIC, 1, openings_order="sequential", openings_start=3)
    assert list(map(openings.for_round, range(4))) == OPENINGS[2:] + OPENINGS[:2]
    with pytest.raises(GygesError, match=r"--openings-start is 5, and .* has 4"):
        load(file(CLEAN), Rules.CLASSIC, 1, openings_start=5)


@pytest.mark.parametrize("source", ["random", "varied"])
def test_an_offset_skips_the_first_openings(source):
    whole, rest = (load(source, Rules.MODERN, 1, openings_start=n) for n in (1, 4))
    played = list(map(whole.for_round, range(6)))
    assert list(map(rest.for_round, range(3))) == played[3:]
    assert len(set(played)) == 6


@pytest.mark.parametrize("source", ["random", "varied"])
def test_two_row_openings_are_spread_and_south_cannot_score_at_once(source):
    rules = Rules.parse("modern+two-rows")
    openings = load(source, rules, 1)
    positions = {Position.parse(openings.for_round(number), rules) for number in range(12)}
    assert len(positions) == 12
    assert all(0 in position.cells[:6] for position in positions)
    assert not any(move.is_goal for position in positions for move in position.legal_moves())


def test_a_line_may_hold_two_row_set_ups(file):
    (position,) = read_openings(file("320100/001023 321123"), Rules.parse("classic+two-rows"))
    assert str(position) == "320100/001023/000000/000000/000000/321123 s"


@pytest.mark.parametrize(("gauntlet", "pairings"), [(False, 6), (True, 3)])
def test_every_pairing_plays_every_opening_from_both_sides(gauntlet, pairings):
    engines = tuple(Entrant(name=name, command="random") for name in "abcd")
    settings = Settings(engines=engines, rules="classic", games=8, seed=1, gauntlet=gauntlet)
    fixtures = list(Played().missing(settings, Openings("four", OPENINGS)))
    assert [fixture.number for fixture in fixtures] == list(range(1, 8 * pairings + 1))
    assert set(Counter((f.south, f.north, f.opening) for f in fixtures).values()) == {1}
    assert all(0 in (f.south, f.north) for f in fixtures) == gauntlet
    for one, other in zip(fixtures[::2], fixtures[1::2], strict=True):
        assert (one.south, one.north, one.opening) == (other.north, other.south, other.opening)
