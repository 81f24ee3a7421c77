"""`gyges review`"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from gyges_engine import __version__
from gyges_engine.analysis import MoveReview, review_game, with_review
from gyges_engine.cli.convert import RecordRulesOption, open_records, write_pgn
from gyges_engine.engine import Engine, Limit, Line, Score
from gyges_engine.errors import GygesError, quoted
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.protocol import EngineProcess
from gyges_engine.records import Record, RecordError, fitting_rules
from gyges_engine.terminal.review_table import show_review
from gyges_engine.terminal.screen import Screen

DEFAULT_SECONDS = 0.3


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Records; - is standard input.")],
    game: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Review only this game of the file.")
    ] = None,
    rules: RecordRulesOption = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop a search after this long.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_DEPTH, help="Or after this depth.")
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Or after this many nodes.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Ask this engine, not ours.")
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="NAME=VALUE", help="Set an engine option. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each game as JSON.")] = False,
    as_pgn: Annotated[bool, typer.Option("--pgn", help="Print annotated PGN.")] = False,
) -> None:
    """Judge every move of recorded games, in any format that `gyges convert` reads.

    A move takes one search, and an error up to six. With no limit given, each lasts 0.3 seconds.
    """
    if as_json and as_pgn:
        raise GygesError("choose one of --json and --pgn")
    if time is None and depth is None and nodes is None:
        time = DEFAULT_SECONDS
    limit = Limit(time=time, depth=depth, nodes=nodes)
    records = _chosen_games(file, rules, game)
    with _started(engine, options or []) as adviser:
        name = f"gyges_engine {__version__}" if isinstance(adviser, Engine) else adviser.name
        for number, record in records.items():
            reviews = review_game(record, adviser, limit)
            if as_json:
                print(json.dumps(_game_object(number, record, name, list(reviews))))
            elif as_pgn:
                write_pgn(with_review(record, reviews, name).pgn())
            else:
                if len(records) > 1:
                    print(f"Game {number}" if number == 1 else f"\nGame {number}")
                show_review(Screen(), record, reviews)
            sys.stdout.flush()


def _chosen_games(file: str, rules: str | None, wanted: int | None) -> dict[int, Record]:
    """By number. All are checked before the first search; the others may be bad."""
    if wanted is None:
        return dict(enumerate(open_records(file, rules), start=1))
    count = 0

    def skip(error: RecordError) -> None:
        nonlocal count
        count += 1
        if count == wanted:
            raise error

    for record in open_records(file, rules, skip):
        count += 1
        if count == wanted:
            return {wanted: record}
    raise GygesError(f"there is no game {wanted}: the last is game {count}")


@contextmanager
def _started(command: str | None, settings: list[str]) -> Iterator[Engine | EngineProcess]:
    """Options belong to the protocol, so with any, our engine runs in a process too."""
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise GygesError(f"--option takes NAME=VALUE, not {quoted(setting)}")
        options[name.strip()] = value.strip()
    if command is None:
        api.load("search")
    if command is None and not options:
        yield Engine()
    else:
        with EngineProcess("self" if command is None else command, options=options) as process:
            yield process


def _game_object(
    number: int, record: Record, engine: str, reviews: list[MoveReview]
) -> dict[str, object]:
    return {
        "game": number,
        "format": record.format,
        "tags": dict(record.tags),
        "result": record.result,
        "rules": record.rules.name,
        "fits": [rules.name for rules in fitting_rules(record)],
        "engine": engine,
        "moves": [_move_object(review) for review in reviews],
    }


def _move_object(review: MoveReview) -> dict[str, object]:
    return {
        "ply": review.ply,
        "position": str(review.position),
        "side": review.position.turn.value,
        "move": str(review.move),
        "judgement": review.judgement.value,
        "score": _score_object(review.score),
        "south_chance": round(review.south_chance, 4),
        "cost": round(review.cost, 4),
        "best": review.best and _line_object(review.best),
        "refutation": [str(move) for move in review.refutation],
        "held": [_line_object(line) for line in review.held],
    }


def _line_object(line: Line) -> dict[str, object]:
    return {"score": _score_object(line.score), "pv": [str(move) for move in line.pv]}


def _score_object(score: Score) -> dict[str, int | None]:
    return {"cp": score.cp} if score.win is None else {"win": score.win}
