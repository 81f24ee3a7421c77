"""`gyges analyse`"""

import json
from collections.abc import Sequence
from typing import Annotated

import typer

from gyges_engine.cli.loaded_game import GameOption, Loading, LoadOption, OwnRulesOption, PlyOption
from gyges_engine.cli.options import (
    FileOption,
    HashOption,
    JsonOption,
    MovesOption,
    PositionArgument,
    ThreadsOption,
    check_seconds,
)
from gyges_engine.engine import Analysis, Engine, Limit, Line
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.move import split_moves
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH, MAX_MULTIPV

DEFAULT_SECONDS = 3.0

_ROW = "{:>5}  {:>14}  {:>6}  {:>13}  {:>7}  {}"


def command(
    position: PositionArgument = None,
    moves: MovesOption = None,
    rules: OwnRulesOption = None,
    load: LoadOption = None,
    game_number: GameOption = None,
    ply: PlyOption = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop after this long.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_DEPTH, help="Stop after this depth.")
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after this many nodes.")
    ] = None,
    multipv: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_MULTIPV, help="Show the N best moves.")
    ] = 1,
    searchmoves: Annotated[
        list[str] | None, typer.Option(metavar="MOVE...", help="Choose among these moves only.")
    ] = None,
    threads: ThreadsOption = 1,
    hash_mb: HashOption = 64,
    eval_file: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Evaluate with this network, or with hand-written."),
    ] = None,
    as_json: JsonOption = False,
    file: FileOption = None,
) -> None:
    """Search for the best move.

    The search ends at the first limit that it reaches, or after 3 seconds if none is given.
    Ctrl-C ends it early, with the best move so far.
    """
    limit = _limit(time, depth, nodes)
    engine = Engine(hash_mb=hash_mb, threads=threads, eval_file=eval_file)
    loading = Loading(load, game_number, ply)
    if file is None:
        game = loading.read_game(position, moves, rules)
        root_moves = _root_moves(game.position, searchmoves)
        _analyse_game(_ready(engine), game, limit, multipv, root_moves, as_json)
    elif searchmoves is not None:
        raise GygesError("--searchmoves belongs to one position, so leave out --file")
    else:
        positions = loading.read_positions(file, position, moves, rules)
        _analyse_each(_ready(engine), positions, limit, multipv, as_json)


def _limit(time: float | None, depth: int | None, nodes: int | None) -> Limit:
    check_seconds(time)
    if time is None and depth is None and nodes is None:
        time = DEFAULT_SECONDS
    return Limit(time=time, depth=depth, nodes=nodes)


def _root_moves(position: Position, searchmoves: list[str] | None) -> list[Move] | None:
    if searchmoves is None:
        return None
    try:
        moves = list(map(position.parse_move, split_moves(searchmoves)))
    except GygesError as error:
        raise GygesError(f"--searchmoves: {error}") from error
    if not moves:
        raise GygesError("--searchmoves needs at least one move")
    return moves


def _ready(engine: Engine) -> Engine:
    api.load("rules", "search", "proof")
    engine.prepare()
    return engine


def _analyse_game(
    engine: Engine,
    game: Game,
    limit: Limit,
    multipv: int,
    root_moves: list[Move] | None,
    as_json: bool,
) -> None:
    table = None if as_json else _Table(game)
    search = engine.start(
        game,
        limit,
        multipv=multipv,
        root_moves=root_moves,
        prove=True,
        on_depth=table.add if table else None,
    )
    try:
        search.wait()
    finally:
        # After Ctrl-C too, the search has an answer.
        search.stop()
        analysis = search.wait()
        assert analysis is not None
        if table:
            table.finish(analysis)
        else:
            print(json.dumps(_as_object(analysis, multipv)))


def _analyse_each(
    engine: Engine, positions: list[Position], limit: Limit, multipv: int, as_json: bool
) -> None:
    for position in positions:
        engine.new_game()  # So that no result depends on the lines above it.
        analysis = engine.analyse(position, limit, multipv=multipv, prove=True)
        if as_json:
            result = json.dumps({"position": str(position), **_as_object(analysis, multipv)})
        else:
            result = "\t".join([str(position), *_as_columns(analysis)])
        print(result, flush=True)


class _Table:
    """The board, rows that appear with each depth and each proof, and the best move."""

    def __init__(self, game: Game) -> None:
        self._shown: Sequence[Line] = ()
        print(game.position.diagram(), flush=True)
        if outcome := game.outcome():
            print(f"The game is over: {outcome}")

    def add(self, analysis: Analysis, mark: str = "") -> None:
        if not self._shown:
            print("\n" + _ROW.format("depth", "score", "chance", "nodes", "time", "line"))
        self._shown = analysis.lines
        depth, nodes = f"{analysis.depth}{mark}", f"{analysis.nodes:,}"
        time = f"{analysis.time:.2f}"
        for line in analysis.lines:
            chance = _percent(line)
            print(_ROW.format(depth, line.text, chance, nodes, time, _pv(line)), flush=True)
            depth = nodes = time = ""

    def finish(self, analysis: Analysis) -> None:
        if not analysis.lines:
            print("\nBest move: none")
            return
        # The depth that was cut short may already have changed the choice.
        if analysis.lines != self._shown:
            self.add(analysis, mark="+")
        print(f"\nBest move: {analysis.best_move} ({analysis.lines[0].text})")


def _percent(line: Line) -> str:
    """Only a proven result shows as certain, and a bound gives no chance."""
    if (chance := line.win_chance) is None:
        return ""
    return f"{chance if line.score.cp is None else min(max(chance, 0.01), 0.99):.0%}"


def _pv(line: Line) -> str:
    return " ".join(map(str, line.pv))


def _as_columns(analysis: Analysis) -> list[str]:
    if not analysis.lines:
        return ["none", "", "0", ""]
    return [
        str(column)
        for line in analysis.lines
        for column in (line.pv[0], line.text, analysis.depth, _pv(line))
    ]


def _as_object(analysis: Analysis, multipv: int) -> dict[str, object]:
    lines = [_line_object(line) for line in analysis.lines]
    best = lines[0] if lines else {"score": None, "win_chance": None, "pv": []}
    result: dict[str, object] = {
        "bestmove": None if analysis.best_move is None else str(analysis.best_move),
        "score": best["score"],
        "win_chance": best["win_chance"],
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "time": round(analysis.time, 3),
        "pv": best["pv"],
    }
    if analysis.bound:
        result["bound"] = analysis.bound
    if "shortest" in best:
        result["shortest"] = best["shortest"]
    if multipv > 1:
        result["lines"] = lines
    return result


def _line_object(line: Line) -> dict[str, object]:
    score = {"cp": line.score.cp} if line.score.win is None else {"win": line.score.win}
    chance = line.win_chance and round(line.win_chance, 4)
    result: dict[str, object] = {"score": score, "win_chance": chance, "pv": [*map(str, line.pv)]}
    return result if line.score.win is None else result | {"shortest": line.shortest}
