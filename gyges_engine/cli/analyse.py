"""`gyges analyse`"""

import json
from typing import Annotated

import typer

from gyges_engine.analysis.difficulty import lead_difficulty
from gyges_engine.cli import console, options
from gyges_engine.cli.json_objects import line_object
from gyges_engine.cli.loaded_game import GameOption, Loading, LoadOption, OwnRulesOption, PlyOption
from gyges_engine.engine import Analysis, Engine, Limit, Line, Score
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.engine.steps import finish
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.lines import format_line
from gyges_engine.game.move import format_moves, split_moves
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_MULTIPV
from gyges_engine.terminal.texts import repetition_note

DEFAULT_SECONDS = 3.0

_ROW = "{:>5}  {:>14}  {:>6}  {:>13}  {:>7}  {}"


def command(
    position: options.PositionArgument = None,
    moves: options.MovesOption = None,
    rules: OwnRulesOption = None,
    load: LoadOption = None,
    game_number: GameOption = None,
    ply: PlyOption = None,
    time: options.TimeOption = None,
    depth: options.DepthOption = None,
    nodes: options.NodesOption = None,
    multipv: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_MULTIPV, help="Show the N best moves.")
    ] = 1,
    searchmoves: Annotated[
        list[str] | None, typer.Option(metavar="MOVE...", help="Choose among these moves only.")
    ] = None,
    contempt: Annotated[
        int,
        typer.Option(
            metavar="CP",
            min=-MAX_CONTEMPT,
            max=MAX_CONTEMPT,
            help="Avoid draws; below 0, seek.",
        ),
    ] = 0,
    threads: options.ThreadsOption = 1,
    hash_mb: options.HashOption = 64,
    eval_file: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Evaluate with this network, or with hand-written."),
    ] = None,
    as_json: options.JsonOption = False,
    file: options.FileOption = None,
) -> None:
    """Search for the best move.

    The search ends at the first limit that it reaches, or after 3 seconds if none is given.
    Ctrl-C ends it early, with the best move so far.
    """
    options.check_seconds(time)
    if time is None and depth is None and nodes is None:
        time = DEFAULT_SECONDS
    limit = Limit(time=time, depth=depth, nodes=nodes)
    engine = Engine(
        hash_mb=hash_mb, threads=threads, eval_file=eval_file, contempt=contempt, play_on_line=True
    )
    loading = Loading(load, game_number, ply)
    if file is not None:
        if searchmoves is not None:
            raise GygesError("--searchmoves belongs to one position, so leave out --file")
        positions = loading.read_positions(file, position, moves, rules)
        _analyse_each(engine, positions, limit, multipv, as_json)
        return
    game = loading.read_game(position, moves, rules)
    root_moves = _root_moves(game.position, searchmoves)
    api.load("rules", "search", "proof")
    engine.prepare()
    table = None if as_json else _Table(game)
    on_depth = table.add if table else None
    search = engine.start(
        game, limit, multipv=multipv, root_moves=root_moves, prove=True, on_depth=on_depth
    )
    try:
        search.wait()
    finally:
        # After Ctrl-C too, the search has an answer.
        search.stop()
        analysis = search.wait()
        assert analysis is not None
        if table:
            table.finish(analysis, of_all_moves=root_moves is None)
        else:
            print(json.dumps(_as_object(game, analysis, multipv)))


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


def _analyse_each(
    engine: Engine, positions: list[Position], limit: Limit, multipv: int, as_json: bool
) -> None:
    api.load("rules", "search", "proof")
    for position in positions:
        engine.new_game()  # So that no result depends on the lines above it.
        game = Game(position)
        analysis = engine.analyse(game, limit, multipv=multipv, prove=True)
        if as_json:
            fields = {"position": str(position), **_as_object(game, analysis, multipv)}
            print(json.dumps(fields), flush=True)
            continue
        print(position, *_as_columns(analysis), sep="\t", flush=True)
        for sentence in repetition_note(game, analysis).splitlines():
            console.note(sentence)  # Programs read the columns, so those carry no marks.


class _Table:
    """The board, rows that appear with each depth and each proof, and the best move."""

    def __init__(self, game: Game) -> None:
        self._game, self._shown = game, Analysis()
        self._score = Score(cp=0)
        """The latest that was not a bound."""
        print(game.position.diagram(), flush=True)
        if outcome := game.outcome():
            print(f"The game is over: {outcome}")

    def add(self, analysis: Analysis, mark: str = "") -> None:
        shown, self._shown = self._shown, analysis
        if not analysis.bound:
            self._score = analysis.lines[0].score
        if not shown.lines:
            print("\n" + _ROW.format("depth", "score", "chance", "nodes", "time", "line"))
        if _rows(analysis) == _rows(shown):
            if analysis.plays_on:
                self._print(analysis.plays_on, nodes="plays on")
            return
        best, *others = analysis.lines
        self._print(best, f"{analysis.depth}{mark}", f"{analysis.nodes:,}", f"{analysis.time:.2f}")
        for line in others:
            self._print(line)

    def _print(self, line: Line, depth: str = "", nodes: str = "", time: str = "") -> None:
        chance, pv = "" if line.bound else line.score.percent(), format_line(self._game, line.pv)
        print(_ROW.format(depth, line.text, chance, nodes, time, pv), flush=True)

    def finish(self, analysis: Analysis, of_all_moves: bool) -> None:
        if not analysis.lines:
            print("\nBest move: none")
            return
        # The depth that was cut short may already have changed the choice.
        if analysis.lines != self._shown.lines:
            self.add(analysis, mark="+")
        print()
        if of_all_moves and (difficulty := finish(lead_difficulty(self._game, self._score))):
            turn = self._game.position.turn
            leader = turn if self._score.win_chance > 0.5 else turn.opponent
            print(f"{leader} leads clearly. {difficulty.sentence}")
        print(f"Best move: {analysis.best_move} ({analysis.lines[0].text})")
        if note := repetition_note(self._game, analysis):
            print(note)


def _rows(analysis: Analysis) -> object:
    return analysis.depth, [(line.text, line.pv) for line in analysis.lines]


def _as_columns(analysis: Analysis) -> list[str]:
    if not analysis.lines:
        return ["none", "", "0", ""]
    return [
        str(column)
        for line in analysis.lines
        for column in (line.pv[0], line.text, analysis.depth, format_moves(line.pv))
    ]


def _as_object(game: Game, analysis: Analysis, multipv: int) -> dict[str, object]:
    def written(line: Line) -> dict[str, object]:
        chance = line.win_chance and round(line.win_chance, 4)
        return line_object(line, game) | {"win_chance": chance}

    lines = list(map(written, analysis.lines))
    result: dict[str, object] = {
        "bestmove": analysis.best_move and str(analysis.best_move),
        "score": None,
        "win_chance": None,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "time": round(analysis.time, 3),
        "pv": [],
    }
    if lines:
        result |= lines[0]
    if analysis.bound:
        result["bound"] = analysis.bound
    if analysis.plays_on:
        result["plays_on"] = written(analysis.plays_on)
    if multipv > 1:
        result["lines"] = lines
    return result
