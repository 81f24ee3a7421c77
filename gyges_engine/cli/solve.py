"""`gyges solve`"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.cli.loaded_game import GameOption, Loading, LoadOption, OwnRulesOption, PlyOption
from gyges_engine.cli.options import (
    FileOption,
    HashOption,
    JsonOption,
    MovesOption,
    PositionArgument,
    check_seconds,
)
from gyges_engine.engine import Limit
from gyges_engine.engine.memory import check_hash_size, check_threads
from gyges_engine.errors import FileError, GygesError
from gyges_engine.game import Game
from gyges_engine.game.lines import format_line
from gyges_engine.game.move import format_moves
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH, MAX_THREADS
from gyges_engine.prover.prover import Progress
from gyges_engine.solver.campaign import TASK_NODES, Campaign
from gyges_engine.solver.proof_file import Proof, write_proof
from gyges_engine.solver.solver import Solution, Solver, check_solvable
from gyges_engine.textfile import refuse_to_overwrite

DEFAULT_SECONDS = 60.0
RESULT_FILE = "result.proof"

_NO_WIN = " (neither side can force a goal so soon)"
_FIRST_REPORT_SECONDS = 2.0
_LONGEST_SILENCE = 30.0


def command(
    position: PositionArgument = None,
    moves: MovesOption = None,
    rules: OwnRulesOption = None,
    load: LoadOption = None,
    game_number: GameOption = None,
    ply: PlyOption = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Give up after this long.")
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Give up after this many nodes.")
    ] = None,
    plies: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_DEPTH, help="Look only this far.")
    ] = None,
    shortest: Annotated[
        bool, typer.Option("--shortest", help="Prove too that there is no faster win.")
    ] = False,
    threads: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_THREADS, help="Threads, or a cluster's tasks."),
    ] = None,
    hash_mb: HashOption = 256,
    as_json: JsonOption = False,
    file: FileOption = None,
    proof: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the proof, however long it takes.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep sub-proofs here, and resume from them.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Search on this Dask cluster.")
    ] = None,
    task_nodes: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The first tasks' size: --out, --scheduler."),
    ] = None,
) -> None:
    """Prove a win or a loss for the side to move. A draw is unknown.

    With no limit it gives up after 60 seconds, except under --out or --scheduler.
    """
    check_seconds(time)
    in_tasks = out is not None or scheduler is not None
    if in_tasks:
        _refuse("--out or --scheduler", file=file, shortest=shortest, nodes=nodes, plies=plies)
    elif task_nodes:
        raise GygesError("--task-nodes needs --out or --scheduler")
    refuse_to_overwrite(proof, load, file)
    loading = Loading(load, game_number, ply)
    if file is None:
        games = [loading.read_game(position, moves, rules)]
    else:
        _refuse("--file", proof=proof)
        games = [*map(Game, loading.read_positions(file, position, moves, rules))]
    for game in games:
        check_solvable(game.position)
    if proof is not None:
        _check_writable(proof)
    check_hash_size(hash_mb)
    check_threads(threads or 1)
    api.load("rules", "proof")

    if in_tasks:
        api.load("replies")
        campaign = Campaign(games[0], hash_mb=hash_mb, task_nodes=task_nodes or TASK_NODES)
        try:
            campaign.run(
                out,
                seconds=time,
                concurrency=threads,
                scheduler=scheduler,
                notify=console.note,
                on_progress=_reporter(),
            )
        except KeyboardInterrupt:
            if out is not None:
                console.note("Run the same command again to resume.")
            raise
        solution, found = campaign.outcome()
        _print(games[0], solution, as_json)
        _save(found, proof, out and out / RESULT_FILE)
        return

    is_limited = time is not None or nodes is not None
    limit = Limit(time=time if is_limited else DEFAULT_SECONDS, nodes=nodes, mate=plies)
    for game in games:
        root = game.position
        solver = Solver(root, hash_mb=hash_mb, threads=threads or 1, on_progress=_reporter())
        solution = _solve(solver, game, limit, shortest)
        interrupted = solver.prover.is_stopped
        _print(game, solution, as_json, one_line=file is not None)
        if proof is not None:
            _save(None if solution.plies is None else solver.proof(root, solution.plies), proof)
        if interrupted:
            raise KeyboardInterrupt


def _solve(solver: Solver, game: Game, limit: Limit, shortest: bool) -> Solution:
    """Ctrl-C is one more limit, so whatever is proven by then is kept."""
    with console.on_interrupt(lambda *_: solver.prover.stop()):
        return solver.solve(game, limit, shortest=shortest)


def _check_writable(path: Path) -> None:
    """This is checked before the search, which may take hours."""
    if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
        raise FileError(f"cannot write {path}: it is a folder, or has no folder that allows it")


def _refuse(cause: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise GygesError(f"--{name} cannot be combined with {cause}")


def _reporter() -> Callable[[Progress], None]:
    """Lines come further and further apart, so a night's run fits on a few screens."""
    due = _FIRST_REPORT_SECONDS

    def report(progress: Progress) -> None:
        nonlocal due
        if progress.time >= due:
            due = progress.time + min(progress.time, _LONGEST_SILENCE)
            console.note(f"{progress.time:,.0f} s, {progress.nodes:,} nodes: {progress.doing}")

    return report


def _save(proof: Proof | None, asked: Path | None, kept: Path | None = None) -> None:
    if proof is None:
        if asked is not None:
            console.note(f"There is no proof, so {asked} was not written.")
        return
    for path in filter(None, (kept, asked)):
        write_proof(proof, path)
        steps = len(proof.steps)
        console.note(f"Wrote a proof of {steps:,} step{'' if steps == 1 else 's'} to {path}")


def _print(game: Game, solution: Solution, as_json: bool, one_line: bool = False) -> None:
    position, line = game.position, format_moves(solution.pv)
    if as_json:
        fields = {
            "position": str(position),
            "result": solution.result,
            "plies": solution.plies,
            "move": solution.move and str(solution.move),
            "pv": line.split(),
            "shortest": solution.shortest,
            "exhausted": solution.exhausted,
            "nodes": solution.nodes,
            "time": round(solution.time, 4),
        }
        print(json.dumps(fields), flush=True)
    elif one_line:
        print(position, solution, solution.move or "", line, sep="\t", flush=True)
    else:
        print(position.diagram(), end="\n\n")
        why = ""
        if solution.exhausted:
            outcome = game.outcome()
            why = f" (the game is over: {outcome})" if outcome else _NO_WIN
        print(f"Result: {solution}{why}")
        if solution.move:
            print(f"Move: {solution.move}\nLine: {format_line(game, solution.pv)}")
        print(f"{solution.nodes:,} nodes in {solution.time:.2f} s", flush=True)
