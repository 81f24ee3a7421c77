"""`gyges play`"""

import contextlib
import io
import random
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli.options import RULES_HELP, check_seconds
from gyges_engine.engine import Engine
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import FileError, GygesError, quoted
from gyges_engine.game import Position, Side
from gyges_engine.kernel import api
from gyges_engine.records import parse_records
from gyges_engine.store import PlayedGame, Store
from gyges_engine.store.played_game import DEFAULT_SKILL
from gyges_engine.terminal import files
from gyges_engine.terminal.autosave import Autosave
from gyges_engine.terminal.dialogue import Dialogue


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
        float | None,
        typer.Option(metavar="SECONDS", min=0, help="The most for a move or a hint; 1 if new."),
    ] = None,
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

    Every game is stored after each move, with those of `gyges serve`, so leaving loses nothing.
    """
    if sum(map(bool, (position, load, resume))) > 1:
        raise GygesError("choose one of POSITION, --load and --resume")
    people = None if side is None else _people(side)
    check_seconds(time)
    store = Store.on_disk()
    autosave = Autosave(store)
    api.load("rules")
    if resume:
        game = _latest(store, autosave, rules)
    elif load:
        game = PlayedGame(files.last_game(load, rules))
    else:
        start = Position.parse(" ".join(position or ["startpos"]), rules or "classic")
        game = PlayedGame.new(start, "gyges play")
    if people or not game.has_players:
        game.assign_players(people or {game.turn})
    if skill is not None:
        game.skill = skill
    if time is not None:
        game.seconds = time
    if take_back is not None:
        game.take_back = take_back
    api.load("search")
    _prepare_input()
    Dialogue(game, autosave, store, Engine(own_book=True, seed=seed)).run()


def _latest(store: Store, autosave: Autosave, rules: str | None) -> PlayedGame:
    if (key := store.games.latest_key()) is None:
        raise FileError(f"there is no game to resume in {store.folder.path}")
    game = autosave.open(key)
    return PlayedGame(next(parse_records(game.record.pgn(), rules))) if rules else game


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
