"""The example engine, and what the page for engine authors says of it."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from gyges_engine import Game
from gyges_engine.engine import Limit
from gyges_engine.protocol import EngineProcess

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, str(ROOT / "tools" / "example_engine.py")]
PAGE = (ROOT / "docs" / "engine-authors.md").read_text(encoding="utf-8")


SHORTER = {
    "perft": [],
    "bench": ["--depth", 2, "--time", 0],
    "check-engine": ["--timeout", 60],
    "match": ["--games", 2, "--margin", 60],
    "suite": ["--sample", 4, "--margin", 60],
    "tune": ["--pairs", 2, "--margin", 60],
    "report": [],
}
"""Flags that override the page's, so that its commands end soon and survive a busy machine."""


def page_commands():
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
    for line in blocks.replace("\\\n", "").splitlines():
        program, *words = shlex.split(line)
        assert program == "gyges"
        yield [shlex.join(COMMAND) if word == "./my-engine" else word for word in words]


def test_the_commands_of_the_page_in_order(gyges, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {}
    for name, *words in page_commands():
        run = gyges(name, *words, *SHORTER[name], *["--json"] * (name != "perft"))
        assert run.status == 0, run
        assert "loses by" not in run.err
        results[name] = run.out if name == "perft" else json.loads(run.out)
    assert results.keys() == SHORTER.keys()
    statuses = {row["check"]: row["status"] for row in results["check-engine"]["rows"]}
    assert statuses["a whole game"] == statuses["set-up phase"] == "pass"
    assert list(results["tune"]["values"]) == ["Replies", "Advance"]
    ratings = {engine["name"]: engine["rating"] for engine in results["report"]["engines"]}
    assert ratings["level-6"]["value"] == pytest.approx(574)
    assert ratings["mine"] is not None


def test_the_transcript_is_what_really_passes():
    shown = re.search(r"```text\n(> ugi\n.*?)```", PAGE, re.DOTALL)[1].splitlines()
    start, move = re.search(r"^> position fen (.+) moves (.+)$", PAGE, re.MULTILINE).groups()
    game, traffic = Game(start), []
    game.push(move)
    with EngineProcess(COMMAND, log=traffic.append) as engine:
        engine.new_game(game.rules)
        engine.play(game, Limit(south_clock=10, north_clock=10, south_inc=0.1, north_inc=0.1))
    assert traffic == shown
