"""`gyges play`"""

import contextlib
import io
import random
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli.options import RULES_HELP
from gyges_engine.engine import Engine, Limit
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Position, Side
from gyges_engine.kernel import api
from gyges_engine.terminal import saves
from gyges_engine.terminal.dialogue import Dialogue, new_record
from gyges_engine.terminal.session import DEFAULT_SKILL, Session


def command(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION", help="Start here, not from the empty board."),
    ] = None,
    side: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Yours: south, north, random, or both for two people."),
    ] = None,
    skill: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=FULL_SKILL, help=f"The engine's level; {DEFAULT_SKILL} if new."
        ),
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="NAME", help=RULES_HELP)] = None,
    time: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="The most for a move or a hint.")
    ] = 1.0,
    take_back: Annotated[
        bool | None,
        typer.Option(help="Take back a move that leaves a win (the default), or play to the goal."),
    ] = None,
    load: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with the last game of this file.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with your last game.")] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the engine's set-ups and mistakes.")
    ] = None,
) -> None:
    """Play against the engine, or another person. Type `help` at the prompt.

    Every game is kept on disk after each move, so leaving at any time loses nothing.
    """
    if sum(map(bool, (position, load, resume))) > 1:
        raise GygesError("choose one of POSITION, --load and --resume")
    people = None if side is None else _people(side)
    limit = Limit(time=time)
    kept = saves.latest_path() if resume else saves.fresh_path()
    api.load("rules")
    if load or resume:
        session = Session(saves.load(load or kept, rules))
    else:
        start = Position.parse(" ".join(position or ["startpos"]), rules or "classic")
        session = Session(new_record(start))
    if people or not session.has_players:
        session.assign_players(people or {session.turn})
    session.skill = session.skill if skill is None else skill
    session.take_back = session.take_back if take_back is None else take_back
    api.load("search")
    _prepare_input()
    Dialogue(session, Engine(own_book=True, seed=seed), limit, kept).run()


def _people(side: str) -> set[Side]:
    choices = {each.value: {each} for each in Side}
    choices |= {"random": {random.choice(list(Side))}, "both": set(Side)}
    if side.lower() not in choices:
        raise GygesError(f"unknown side {quoted(side)}: choose from {', '.join(choices)}")
    return choices[side.lower()]


def _prepare_input() -> None:
    """A stray byte is a bad move like any other, and a terminal gets line editing if it can."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import_module("readline")
