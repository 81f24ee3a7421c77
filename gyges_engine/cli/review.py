"""`gyges review`"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console

from gyges_engine import __version__
from gyges_engine.analysis import review_game, with_review
from gyges_engine.analysis.player import PlayerSummary, sides_of
from gyges_engine.cli import console
from gyges_engine.cli.app import BAD_INPUT
from gyges_engine.cli.convert import FilesArgument, RecordRulesOption, SkipBadOption, write_pgn
from gyges_engine.cli.options import DepthOption, NodesOption, TimeOption
from gyges_engine.cli.record_files import RecordFiles
from gyges_engine.cli.review_json import game_object, player_object
from gyges_engine.engine import Engine, Limit
from gyges_engine.errors import GygesError, quoted
from gyges_engine.kernel import api
from gyges_engine.protocol import EngineProcess
from gyges_engine.records import Record
from gyges_engine.records.tags import NAME_TAGS, is_known
from gyges_engine.terminal.player_table import show_summary
from gyges_engine.terminal.review_table import show_review

DEFAULT_SECONDS = 0.4

_NAMES_OFFERED = 5


def command(
    files: FilesArgument,
    game: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Review only this game of the file.")
    ] = None,
    rules: RecordRulesOption = None,
    time: TimeOption = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    engine: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Ask this engine, not ours.")
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="NAME=VALUE", help="Set an engine option. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each game as JSON.")] = False,
    as_pgn: Annotated[bool, typer.Option("--pgn", help="Print annotated PGN.")] = False,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Sum up this player's games.")
    ] = None,
    skip_bad: SkipBadOption = False,
) -> None:
    """Judge every move of recorded games, in any format that `gyges convert` reads.

    --time and --nodes are the average for a move: 0.4 seconds if no limit is given. Most of that
    goes where the game was still open.
    """
    if as_json and as_pgn:
        raise GygesError("choose one of --json and --pgn")
    if as_pgn and player is not None:
        raise GygesError("--player prints a summary, so leave out --pgn")
    if time is None and depth is None and nodes is None:
        time = DEFAULT_SECONDS
    limit = Limit(time=time, depth=depth, nodes=nodes)
    source = RecordFiles(files, rules)
    # All are checked before the first search.
    records = {game: source.game(game)} if game else dict(source.games(skip_bad=skip_bad))
    if player is not None:
        records = _games_of(player, records)
    with _started(engine, options or []) as adviser:
        name = f"gyges_engine {__version__}" if isinstance(adviser, Engine) else adviser.name
        summary = None if player is None else PlayerSummary(player)
        for count, (number, record) in enumerate(records.items(), start=1):
            progress = f"Reviewing game {count:,} of {len(records):,}"
            if summary:
                console.note(progress)
            with Console(stderr=True).status(progress):  # Only a terminal shows it.
                reviews = list(review_game(record, adviser, limit))
            if summary:
                summary.add(record, reviews)
            elif as_json:
                print(json.dumps(game_object(number, record, name, reviews)))
            elif as_pgn:
                write_pgn(with_review(record, reviews, name).pgn())
            else:
                if len(records) > 1:
                    print(f"\nGame {number}" if count > 1 else f"Game {number}")
                show_review(record, reviews)
            sys.stdout.flush()
    if summary and as_json:
        print(json.dumps(player_object(summary, name)))
    elif summary:
        show_summary(summary)
    if source.skipped:
        raise typer.Exit(BAD_INPUT)


def _games_of(player: str, records: dict[int, Record]) -> dict[int, Record]:
    if games := {number: record for number, record in records.items() if sides_of(player, record)}:
        return games
    names = (record.tags.get(tag, "") for record in records.values() for tag in NAME_TAGS.values())
    commonest = Counter(filter(is_known, names)).most_common(_NAMES_OFFERED)
    known = ", ".join(quoted(name) for name, _ in commonest)
    raise GygesError(
        f"{quoted(player)} plays in no game: "
        + (f"those who play most are {known}" if known else "none names its players")
    )


@contextmanager
def _started(command: str | None, settings: list[str]) -> Iterator[Engine | EngineProcess]:
    """The engine to ask. Options are set by the protocol, so with any, ours runs as a process."""
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise GygesError(f"--option takes NAME=VALUE, not {quoted(setting)}")
        options[name.strip()] = value.strip()
    if command is None:
        api.load("search", "proof")
    if command is None and not options:
        yield Engine()
    else:
        with EngineProcess("self" if command is None else command, options=options) as process:
            yield process
