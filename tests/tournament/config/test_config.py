import re
from pathlib import Path

import pytest

from gyges_engine import GygesError
from gyges_engine.tournament.config.request import read_request
from gyges_engine.tournament.config.settings import (
    Budget,
    Draw,
    Entrant,
    Resign,
    TimeControl,
)
from gyges_engine.tournament.statistics.sprt import Sprt

TWO = ["self", "self"]
TOML = r"""
tc = "5+0.05"
games = 100
max-plies = 80
sprt = [0, 5]
openings = "book.txt"
options = { Hash = 16, Ponder = false }

[[engine]]
command = "self"
name = "Gygès"
options = { hash = 32 }

[[engine]]
command = 'C:\new\tool.exe --fast'
movetime = 0.5
"""


@pytest.fixture
def from_file(tmp_path):
    def read(text, commands=(), encoding="utf-8", **flags):
        path = tmp_path / "match.toml"
        path.write_bytes(text.encode(encoding))
        return read_request(commands, flags, config=path)

    return read


def test_defaults():
    request = read_request(["self", "random"], {})
    assert [str(engine.limits) for engine in request.settings.engines] == ["10+0.1 s", "no limit"]
    assert (request.settings.games, request.settings.openings) == (10, "varied")
    assert read_request(TWO, {"sprt": (0, 5)}).settings.games is None


@pytest.mark.parametrize(
    ("text", "seconds", "increment", "moves"),
    [
        ("10+0.1", 10, 0.1, None),
        (" 1 + .01", 1, 0.01, None),
        (60, 60, 0, None),
        ("0+0.2", 0, 0.2, None),
        ("0:00+1", 0, 1, None),
        ("40/1:30", 90, 0, 40),
    ],
)
def test_time_controls(text, seconds, increment, moves):
    tc = read_request(TWO, {"tc": text}).settings.engines[0].limits.tc
    assert tc == TimeControl(seconds=seconds, increment=increment, moves=moves)


def test_an_engines_own_settings_replace_the_shared_ones():
    first, second = read_request(
        TWO,
        {"tc": "1+0.01"},
        names=["new"],
        options=["Hash=16", "Move Overhead=2"],
        assignments=[
            "2.name=old",
            "2.movetime=0.5",
            "2.depth=9",
            r"2.folder=C:\a=b",
            "2.option.hash=8",
        ],
    ).settings.engines
    assert first == Entrant(
        name="new",
        command="self",
        options={"Hash": "16", "Move Overhead": "2"},
        limits=Budget(tc=TimeControl(seconds=1, increment=0.01)),
    )
    assert second == Entrant(
        name="old",
        command="self",
        folder=r"C:\a=b",
        options={"hash": "8", "Move Overhead": "2"},
        limits=Budget(movetime=0.5, depth=9),
    )


def test_a_file(from_file, tmp_path):
    request = from_file(TOML)
    settings = request.settings
    assert (settings.games, settings.max_plies, settings.sprt) == (100, 80, Sprt(0, 5))
    assert request.book == tmp_path / "book.txt"
    ours, theirs = request.settings.engines
    assert (ours.name, ours.folder, str(ours.limits)) == ("Gygès", None, "5+0.05 s")
    assert ours.options == {"hash": "32", "Ponder": "false"}
    assert (theirs.command, theirs.limits) == (r"C:\new\tool.exe --fast", Budget(movetime=0.5))
    assert Path(theirs.folder) == tmp_path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_is_the_same(from_file, encoding):
    saved = from_file(TOML.replace("\n", "\r\n"), encoding=encoding, seed=1)
    assert saved.settings == from_file(TOML, seed=1).settings


def test_adjudication_is_off_unless_typed_or_in_a_file(from_file):
    def rules(request):
        return request.settings.adjudicate, request.settings.resign, request.settings.draw

    assert rules(read_request(TWO, {})) == (False, None, None)
    expected = True, Resign(movecount=3, score=400, twosided=True), Draw(movecount=8, score=0)
    typed = {"resign": "movecount=3, Score=400 twosided=true", "draw": "score=0,movecount=8"}
    assert rules(read_request(TWO, {"adjudicate": True, **typed})) == expected
    text = "adjudicate = true\nresign = { movecount = 3, score = 400, twosided = true }\n"
    assert rules(from_file(text + "draw = 'movecount=8 score=0'", TWO)) == expected


def test_a_tilde_is_the_home_folder_unless_it_names_no_user(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    request = read_request(TWO, {"out": "~/a", "openings": "~/b", "protocol_log": "~/c"})
    paths = [request.out, request.book, Path(request.protocol_log)]
    assert paths == [tmp_path / name for name in "abc"]
    assert read_request(TWO, {"out": "~no one/a", "protocol_log": "~no one/c"}).out.name == "a"


def test_flags_win_over_the_file(from_file):
    request = from_file(TOML, games="4", nodes="100")
    assert request.settings.games == 4
    assert [engine.limits for engine in request.settings.engines] == [
        Budget(nodes=100),
        Budget(movetime=0.5),
    ]


def test_typed_engines_come_before_those_of_the_file(from_file):
    request = from_file('engines = ["random", "self"]', ["./new"])
    assert [engine.command for engine in request.settings.engines] == ["./new", "random", "self"]


def test_the_example_in_the_docs(from_file):
    page = (Path(__file__).parents[3] / "docs" / "tournaments.md").read_text(encoding="utf-8")
    request = from_file(re.search("```toml\n(.*?)```", page, re.DOTALL)[1])
    assert [engine.name for engine in request.settings.engines] == ["gyges", "Helios"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"games": "7"}, "--games must be even"),
        ({"games": "0"}, "--games must be a whole number"),
        ({"tc": "fast"}, "--tc must be SECONDS+INCREMENT"),
        ({"tc": "0+0"}, "with some time in it"),
        ({"resign": "3"}, "--resign must be movecount=N,score=CP"),
        ({"resign": "movecount=0 score=5"}, "--resign must be movecount=N,score=CP"),
        ({"resign": "movecount=1 score=5 twosided=no!"}, "--resign must be movecount=N,score=CP"),
        ({"draw": "movecount=1 score=5 score=6"}, "--draw must be movecount=N,score=CP"),
        ({"draw": "movecount=1 score=5 twosided=true"}, "--draw must be movecount=N,score=CP"),
        ({"openings_order": "sequential"}, "--openings-order has no use with --openings varied"),
        ({"openings": "engines", "openings_start": "2"}, "--openings-start has no use"),
        ({"tc": "0/10"}, "--tc must be"),
        ({"tc": "9" * 400}, "--tc must be"),
        ({"movetime": "nan"}, "--movetime must be a number of seconds"),
        ({"movetime": "0,5"}, "--movetime must be a number of seconds"),
        ({"depth": "65"}, "--depth must be a whole number from 1 to 64"),
        ({"concurrency": "0"}, "--concurrency must be"),
        ({"concurrency": "1000"}, "at most 256 games at once"),
        ({"rules": "chess"}, "--rules must be one of classic, modern, helios"),
        ({"sprt": (5, 0)}, "ELO0 below ELO1"),
        ({"alpha": "0.1"}, "--alpha has no use without --sprt"),
        ({"out": ""}, "--out must be some text"),
    ],
)
def test_bad_flags(flags, message):
    with pytest.raises(GygesError, match=re.escape(message)):
        read_request(TWO, flags)


@pytest.mark.parametrize(
    ("commands", "details", "message"),
    [
        (["self"], {}, "from 2 to 256 engines, not 1"),
        (TWO, {"names": ["a", "a"]}, "two engines are named 'a'"),
        (TWO, {"names": ["a", "b", "c"]}, "3 names for 2 engines"),
        (TWO, {"names": ["a\nb"]}, "--name must be one line"),
        (TWO, {"options": ["Hash"]}, "--option takes NAME=VALUE"),
        (TWO, {"assignments": ["tc=1"]}, "--set takes N.KEY=VALUE"),
        (TWO, {"assignments": ["3.tc=1"]}, "the engines are 1 to 2"),
        (TWO, {"assignments": ["1.movtime=1"]}, "did you mean movetime?"),
        (["self", "random"], {"assignments": ["2.depth=1"]}, "no use for depth"),
    ],
)
def test_bad_engines(commands, details, message):
    with pytest.raises(GygesError, match=re.escape(message)):
        read_request(commands, {}, **details)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("games = ", "is not valid TOML"),
        ("gmes = 4", "gmes is unknown: did you mean games?"),
        ("games = true", "games must be a whole number"),
        ("max-plies = 4\nmax_plies = 6", "max-plies is given twice"),
        pytest.param("games" + ".a" * 1000 + " = 1", "games must be a whole number", id="deep"),
        ("options = 5", "options must be a table"),
        ("[engine]\ncommand = 'self'", "begin each engine with [[engine]]"),
        ("[[engine]]\nname = 'a'", "engine 1: there is no command"),
        ("[[engine]]\ncommand = 'self'\ngames = 4", "goes above the first [[engine]]"),
        ('[[engine]]\ncommand = "C:\\new\\tool"', "a Windows path needs 'single quotes'"),
        ('[[engine]]\ncommand = "C:\\Users\\me"', "a Windows path needs 'single quotes'"),
        ("sprt = [0, 5]\nengines = ['random']", "an SPRT compares two engines, not 3"),
    ],
)
def test_bad_files(from_file, text, message):
    with pytest.raises(GygesError, match=re.escape(message)):
        from_file(text, TWO)
