"""`gyges tune`"""

import json
import os.path
from contextlib import ExitStack
from time import perf_counter
from typing import Annotated

import typer

from gyges_engine.cli import match_flags as shared
from gyges_engine.cli.console import note
from gyges_engine.cli.match_flags import Text, Texts, flag
from gyges_engine.cli.progress import tracked
from gyges_engine.errors import GygesError, quoted
from gyges_engine.protocol import EngineStartError
from gyges_engine.protocol.client.command import resolve_command
from gyges_engine.tournament.config.request import command_line
from gyges_engine.tournament.report.tables import print_out
from gyges_engine.tournament.tuning import result
from gyges_engine.tournament.tuning.folder import Tuning, read_plan, read_tuning
from gyges_engine.tournament.tuning.tuner import Tuner, read_tuning_request

_REDRAW_SECONDS = 60.0
_VALUES_SHOWN = 4


def command(
    engine: Annotated[
        Texts, shared.engines("ENGINE", "A command line in quotes, or self (this engine).")
    ] = None,
    param: Annotated[
        Texts, flag("NAME...", "Options to tune, each perhaps as NAME=START:MIN:MAX[:STEP].")
    ] = None,
    pairs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**8, help="Pairs of games [1000].")
    ] = None,
    gain: Annotated[
        float | None, flag("SHARE", "Of a step, kept for a game of lead at first [by --pairs].")
    ] = None,
    option: shared.Options = None,
    folder: Annotated[Text, flag("DIR", "Run the engine there.")] = None,
    tc: shared.Tc = None,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    margin: shared.Margin = None,
    timeout: shared.Timeout = None,
    startup_timeout: shared.StartupTimeout = None,
    rules: shared.Rules = None,
    max_plies: shared.MaxPlies = None,
    adjudicate: shared.Adjudicate = False,
    resign: shared.Resign = None,
    draw: shared.Draw = None,
    openings: shared.Openings = None,
    openings_order: shared.OpeningsOrder = None,
    openings_start: shared.OpeningsStart = None,
    openings_plies: shared.OpeningsPlies = None,
    seed: shared.Seed = None,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
    out: shared.Out = None,
    as_new: shared.AsNew = False,
    protocol_log: shared.ProtocolLog = None,
    as_json: shared.Json = False,
) -> None:
    """Tune an engine's numeric options by SPSA, in games against itself.

    With --out DIR and no engine, go on with the tuning in that folder, or show its result.
    """
    flags = shared.given(locals()) | {"games": pairs and 2 * pairs}
    # The parser gives an option one value, so the further names of --param follow the engine.
    engine_command, more = (engine[0], engine[1:]) if engine else (None, [])
    if more and not param:
        raise GygesError(f"{quoted(more[0])} is a second engine: put a command line in quotes")
    if gain is not None and not 0 < gain <= 1:
        raise GygesError(f"--gain must be above 0 and at most 1, not {gain}")
    request = read_tuning_request(engine_command, flags, option or (), folder)
    if engine_command and more and scheduler is None:  # On a cluster, only the workers have it.
        _check_is_program(engine_command, folder)

    plan = read_plan(request.out)
    if plan and not (engine or param or gain) and request.settings == plan.match:
        tuning = read_tuning(request.out, plan)
        if len(tuning.steps) >= plan.pairs:  # The result does not need the engine.
            return _print_result(tuning, as_json=as_json)

    shared.compile_once(request)
    with ExitStack() as stack:
        tuner = Tuner(request, [*(param or ()), *more], gain, stack, note)
        try:
            _follow(tuner)
        except KeyboardInterrupt:
            note(f"Interrupted. gyges tune --out {command_line(request.out)} resumes.")
            raise
        finally:
            _print_result(tuner.tuning, as_json=as_json)


def _check_is_program(command: str, folder: str | None) -> None:
    """In `--param A B ENGINE`, it is B that takes the engine's place."""
    try:
        resolve_command(command, folder and os.path.expanduser(folder))  # noqa: PTH111
    except EngineStartError as error:
        raise GygesError(f"{error} (the engine must come before --param)") from error


def _follow(tuner: Tuner) -> None:
    tuning = tuner.tuning
    match, done = tuning.plan.match, len(tuning.steps)
    engine = match.engines[0]
    note(f"{tuning.plan.pairs:,} pairs of games, {match.rules} rules, seed {match.seed}.")
    note(f"Tuning {engine.name} at {engine.limits}. The values are kept in {tuning.folder}")
    if done:
        note(f"Resuming after {done:,} pairs.")

    def status() -> str:
        values = [f"{name}={value}" for name, value in tuning.rounded.items()]
        return ", ".join(values[:_VALUES_SHOWN] + ["..."] * (len(values) > _VALUES_SHOWN))

    due = perf_counter() + _REDRAW_SECONDS
    for _ in tracked(tuner.run(), tuning.plan.pairs, "pairs", done=done, status=status):
        if perf_counter() >= due:
            _draw(tuning)
            due = perf_counter() + _REDRAW_SECONDS


def _draw(tuning: Tuning) -> None:
    """The log has the values, so a chart that cannot be written stops nothing."""
    try:
        result.draw(tuning)
    except GygesError as error:
        note(str(error))


def _print_result(tuning: Tuning, *, as_json: bool) -> None:
    _draw(tuning)
    summary = result.summarize(tuning)
    if as_json:
        print(json.dumps(summary))
    else:
        print_out(result.render(tuning))
        print(
            "Chance alone moves values too. This tests whether they gain:",
            summary["confirm"],
            sep="\n\n",
        )
