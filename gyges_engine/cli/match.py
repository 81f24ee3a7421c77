"""`gyges match`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.cli import match_flags as shared
from gyges_engine.cli.match_flags import Text, Texts, flag
from gyges_engine.cli.match_progress import follow
from gyges_engine.tournament.config.request import command_line, read_request
from gyges_engine.tournament.play.runner import Match, open_match
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.standings import check_anchor, summarize
from gyges_engine.tournament.statistics.ratings import Anchor


def command(
    engines: Annotated[Texts, shared.engines("ENGINE ENGINE...")] = None,
    config: Annotated[Path | None, flag("FILE", "Engines and settings in TOML.")] = None,
    name: shared.Names = None,
    option: shared.Options = None,
    assignments: shared.Assignments = None,
    tc: shared.Tc = None,
    movetime: shared.Movetime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    margin: shared.Margin = None,
    timeout: shared.Timeout = None,
    startup_timeout: shared.StartupTimeout = None,
    games: Annotated[Text, flag("N", "For each pairing; even [10; no end with --sprt].")] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first engine meets each of the others.")
    ] = False,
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
    sprt: Annotated[
        tuple[float, float] | None, flag("ELO0 ELO1", "Stop when one of the two is accepted.")
    ] = None,
    alpha: Annotated[Text, flag("RATE", "Of accepting ELO1 wrongly [0.05].")] = None,
    beta: Annotated[Text, flag("RATE", "Of accepting ELO0 wrongly [0.05].")] = None,
    sprt_model: Annotated[Text, flag("NAME", "normalized (the default) or logistic.")] = None,
    anchor: Annotated[
        Text, flag("NAME=ELO", "Give this engine this rating [an average of 0].")
    ] = None,
    concurrency: shared.Concurrency = None,
    scheduler: shared.Scheduler = None,
    out: shared.Out = None,
    as_new: shared.AsNew = False,
    protocol_log: shared.ProtocolLog = None,
    as_json: shared.Json = False,
) -> None:
    """Play engines against each other, in pairs of games with sides swapped.

    With --out DIR and no engines, go on with the match in that folder.
    """
    flags = shared.given(locals())
    request = read_request(
        engines or (),
        flags,
        config=config,
        names=name or (),
        options=option or (),
        assignments=assignments or (),
    )
    fixed = None if request.anchor is None else Anchor.parse(request.anchor)
    shared.compile_once(request)
    with open_match(request, console.note) as match:
        check_anchor(match.settings, fixed)
        try:
            follow(match, fixed)
        except KeyboardInterrupt:
            resuming = command_line("gyges", "match", "--out", match.folder)
            console.note(f"Interrupted. {'The same command' if out else resuming} resumes.")
            raise
        finally:
            _print_result(match, fixed, as_json=as_json)


def _print_result(match: Match, anchor: Anchor | None, *, as_json: bool) -> None:
    summary = summarize(match.settings, match.tally, anchor)
    if as_json:
        print(json.dumps(summary | {"out": str(match.folder)}, allow_nan=False))
    else:
        tables.show(summary, anchored=anchor is not None)
