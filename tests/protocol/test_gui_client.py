"""The client in the manual plays whole games, with a person's mistakes."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from gyges_engine import Game, square_name

PAGE = (Path(__file__).parents[2] / "docs" / "gui.md").read_text(encoding="utf-8")
CLIENT = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


def test_it_stands_on_the_standard_library_alone():
    assert re.findall(r"\bimport (\S+)", CLIENT) == ["subprocess", "sys"]


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement+two-rows"])
def test_it_plays_a_whole_game(rules):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    game, last = Game("startpos", rules), ""
    with subprocess.Popen(
        [sys.executable, "-u", "-c", CLIENT, rules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"PATH": path},
    ) as client:
        for line in client.stdout:
            last = line.replace("Your move: ", "")
            match last.split():
                case ["Moves:", *choices]:
                    move = "320100/001023" if choices == ["setup"] else choices[-1]
                    print("a1-f7", "", move, sep="\n", file=client.stdin, flush=True)
                case ["Played", move, *legs]:
                    route = game.position.route(move)
                    assert legs == [f"[{'-'.join(map(square_name, leg))}]" for leg in route]
                    game.push(move)
    result = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw"}[game.outcome().result]
    assert (client.returncode, last.split()[:3]) == (0, ["Game", "over:", result])
