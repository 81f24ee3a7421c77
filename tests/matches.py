"""What the tests of matches share."""

import json
import re
import shlex
from contextlib import closing, contextmanager
from functools import partial
from types import SimpleNamespace

import fake_engine
import pytest
from processes import PATIENCE

from gyges_engine import Game
from gyges_engine.jobs import open_pool
from gyges_engine.tournament.play import workers
from gyges_engine.tournament.play.results import Results

OPENINGS = [
    "321123/000000/000000/000000/000000/321123 s",
    "112233/000000/000000/000000/000000/321123 s",
    "123123/000000/000000/000000/000000/332211 s",
    "321023/000000/000100/000000/000000/321123 n",
]


def fake(*flags):
    """The fake engine's command line."""
    return shlex.join(fake_engine.command(*flags))


STEADY = fake("--play", "first")
SHORT = ["--nodes", 1, "--max-plies", 2, "--timeout", PATIENCE, "--seed", 1]
"""Each engine makes one move a game, so `--stall-after N` holds game N + 1 open."""


@contextmanager
def _open_pool(make_arena, *, concurrency, **cluster):
    if concurrency:
        with open_pool(make_arena, concurrency=concurrency, **cluster) as pool:
            yield pool
        return
    with closing(make_arena()) as arena:
        yield SimpleNamespace(map=lambda task, items: (task(arena, item) for item in items))


@pytest.fixture
def out(tmp_path, monkeypatch):
    """The match's folder. Without --concurrency, its worker runs in this process, to save time."""
    monkeypatch.setattr(workers, "open_pool", _open_pool)
    return tmp_path / "out"


def json_of(gyges, command, *arguments, folder):
    """Run a command that keeps its work in a folder. It must succeed."""
    run = gyges(command, *arguments, "--out", folder, "--json")
    assert run.status == 0, run
    return json.loads(run.out, parse_constant=pytest.fail)


@pytest.fixture
def match(gyges, out):
    return partial(json_of, gyges, "match", folder=out)


def logged(folder):
    return sorted(Results(folder).games(), key=lambda game: game.number)


def pgn_tags(folder, name):
    text = (folder / "games.pgn").read_text(encoding="utf-8")
    return re.findall(rf'^\[{name} "(.*)"\]$', text, re.MULTILINE)


def assert_complete(folder, summary, count):
    """Every game is there once, in the log, the PGN and the totals, and replays legally."""
    games = logged(folder)
    numbers = list(range(1, count + 1))
    assert [game.number for game in games] == numbers
    assert sorted(map(int, pgn_tags(folder, "Round"))) == numbers
    assert summary["games"] == count
    for index, engine in enumerate(summary["engines"]):
        earned = [game.half_points(index) for game in games if index in (game.south, game.north)]
        totals = [engine["losses"], engine["draws"], engine["wins"]]
        assert totals == [earned.count(half_points) for half_points in range(3)]
    pairs = sum(sum(pairing["pentanomial"]) for pairing in summary["pairings"])
    assert pairs + summary["repeated_pairs"] == count // 2
    for record in games:
        game = Game(record.opening, summary["rules"])
        for ply in record.plies:
            game.push(ply.move)
        outcome = game.outcome()
        assert outcome is None or outcome.result == record.result
