"""`gyges suite`"""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.cli import match_flags as shared
from gyges_engine.cli.console import note
from gyges_engine.cli.match_flags import Text, flag
from gyges_engine.cli.progress import tracked
from gyges_engine.errors import GygesError
from gyges_engine.tournament.config.request import command_line, read_request
from gyges_engine.tournament.report.tables import print_out
from gyges_engine.tournament.suite.problems import read_suite
from gyges_engine.tournament.suite.result import Result
from gyges_engine.tournament.suite.runner import CHART, DIFFERENCES, SuiteRun

_USUAL_SECONDS = 0.1


def command(
    engines: Annotated[list[str], shared.engines("ENGINE...")],
    file: Annotated[Path | None, flag("FILE", "Your own problems [those for the rules].")] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Take only so many, evenly spaced.")
    ] = None,
    rules: shared.Rules = None,
    movetime: Annotated[
        Text,
        flag("SECONDS", "For each problem. With no limit at all: 0.1.", "--time", "--movetime"),
    ] = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    name: shared.Names = None,
    option: shared.Options = None,
    assignments: shared.Assignments = None,
    margin: shared.Margin = None,
    timeout: shared.Timeout = None,
    startup_timeout: shared.StartupTimeout = None,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
    out: shared.Out = None,
    protocol_log: shared.ProtocolLog = None,
    as_json: shared.Json = False,
) -> None:
    """Put positions with known answers to engines, for a quick reading of their strength."""
    flags = shared.given(locals())
    if (movetime, nodes, depth) == (None, None, None):
        flags["movetime"] = _USUAL_SECONDS
    request = read_request(
        engines,
        flags,
        names=name or (),
        options=option or (),
        assignments=assignments or (),
        stored=lambda _: None,
        fewest=1,
    )
    for output in request.protocol_log, request.out / CHART, request.out / DIFFERENCES:
        textfile.refuse_to_overwrite(output, file)
    shared.compile_once(request, has_openings=False)
    problems = None if file is None else read_suite(file)
    with ExitStack() as stack:
        run = SuiteRun(request, problems, sample, stack, note)
        try:
            _follow(run)
        except KeyboardInterrupt:
            note(f"Interrupted. The same command resumes, with --out {command_line(run.folder)}")
            raise
        finally:
            _print_result(Result(run), as_json=as_json)


def _follow(run: SuiteRun) -> None:
    engines, done = run.settings.engines, len(run.attempts)
    note(f"{len(run.problems):,} problems, {run.settings.rules} rules.")
    for number, engine in enumerate(engines, 1):
        note(f"  {number}  {engine.name}: {engine.limits}")
    note(f"The answers are kept in {run.folder}")
    if done:
        note(f"Resuming after {done:,} answers.")
    solved = [0] * len(engines)
    for attempt in run.attempts.values():
        solved[attempt.engine] += attempt.solved

    def status() -> str:
        return f"solved: {', '.join(map(str, solved))}"

    for attempt in tracked(run.run(), run.total, "answers", done=done, status=status):
        solved[attempt.engine] += attempt.solved
        if attempt.forfeit:
            name = engines[attempt.engine].name
            note(f"Problem {attempt.problem}: {name} fails by {attempt.forfeit}: {attempt.reason}")


def _print_result(result: Result, *, as_json: bool) -> None:
    try:
        result.write_files()
    except GygesError as error:  # The log has the answers, and the same command writes them again.
        note(str(error))
    if as_json:
        print(json.dumps(result.summary()))
    else:
        print_out(result.render())
