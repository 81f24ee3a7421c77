"""The example engine, and what the page for engine authors says of it."""

import re
import sys
from pathlib import Path

from gyges_engine import Game
from gyges_engine.engine import Limit
from gyges_engine.protocol import EngineProcess
from gyges_engine.tournament.compliance import examine

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, str(ROOT / "tools" / "example_engine.py")]
PAGE = (ROOT / "docs" / "engine-authors.md").read_text(encoding="utf-8")


def test_it_fails_no_check():
    statuses = {row.check: row.status for row in examine(COMMAND, timeout=60)}
    assert [check for check, status in statuses.items() if status == "fail"] == []
    assert statuses["a whole game"] == statuses["set-up phase"] == "pass"


def test_the_transcript_is_what_really_passes():
    shown = re.search(r"```text\n(> ugi\n.*?)```", PAGE, re.DOTALL)[1].splitlines()
    start, move = re.search(r"^> position fen (.+) moves (.+)$", PAGE, re.MULTILINE).groups()
    game, traffic = Game(start), []
    game.push(move)
    with EngineProcess(COMMAND, log=traffic.append) as engine:
        engine.new_game(game.rules)
        engine.play(game, Limit(south_clock=10, north_clock=10, south_inc=0.1, north_inc=0.1))
    assert traffic == shown
