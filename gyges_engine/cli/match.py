"""`gyges match`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from gyges_engine.cli import console
from gyges_engine.cli.match_progress import follow
from gyges_engine.cli.options import RULES_HELP
from gyges_engine.kernel import api
from gyges_engine.tournament.config.keys import MATCH_KEYS
from gyges_engine.tournament.config.request import Request, read_request
from gyges_engine.tournament.config.settings import SELF, VARIED
from gyges_engine.tournament.play.runner import Match, open_match
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.standings import check_anchor, summarize
from gyges_engine.tournament.statistics.ratings import Anchor

# Values stay text here, and None unless given, since `read_request` checks them.
Text = str | None
Texts = list[str] | None


def _flag(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def command(
    engines: Annotated[
        Texts,
        typer.Argument(
            metavar="ENGINE ENGINE...",
            help="A command line in quotes, self (this engine) or random.",
            show_default=False,
        ),
    ] = None,
    config: Annotated[Path | None, _flag("FILE", "Engines and settings in TOML.")] = None,
    name: Annotated[Texts, _flag("NAME", "Give once for each engine, in order.", "--name")] = None,
    option: Annotated[Texts, _flag("NAME=VALUE", "An option for every engine.")] = None,
    assignments: Annotated[
        Texts,
        _flag(
            "N.KEY=VALUE",
            "For engine N alone: name, folder, tc, movetime, nodes, depth or option.NAME.",
            "--set",
        ),
    ] = None,
    tc: Annotated[Text, _flag("SECONDS+INC", "A clock. With no limit at all: 10+0.1.")] = None,
    movetime: Annotated[Text, _flag("SECONDS", "Time for each move.")] = None,
    nodes: Annotated[Text, _flag("N", "Nodes for each move.")] = None,
    depth: Annotated[Text, _flag("PLIES", "Depth for each move.")] = None,
    margin: Annotated[Text, _flag("SECONDS", "Time that may be overstepped [0.1 or 0.5].")] = None,
    timeout: Annotated[Text, _flag("SECONDS", "A hang, under --nodes or --depth [60].")] = None,
    startup_timeout: Annotated[Text, _flag("SECONDS", "For an engine to get ready [120].")] = None,
    games: Annotated[Text, _flag("N", "For each pairing; even [10; no end with --sprt].")] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first engine meets each of the others.")
    ] = False,
    rules: Annotated[Text, _flag("NAME", f"{RULES_HELP[:-1]} [the first all play].")] = None,
    max_plies: Annotated[Text, _flag("N", "Draw a game of this length [200].")] = None,
    adjudicate: Annotated[
        bool, typer.Option("--adjudicate", help="End a game when both report the same forced win.")
    ] = False,
    resign: Annotated[Text, _flag("RULE", "As in movecount=3,score=600[,twosided=true].")] = None,
    draw: Annotated[Text, _flag("RULE", "As in movenumber=30,movecount=8,score=10.")] = None,
    openings: Annotated[
        Text, _flag("FILE", "Or varied (the default), random (set-ups) or engines (they set up).")
    ] = None,
    openings_order: Annotated[Text, _flag("ORDER", "Of a file: random or sequential.")] = None,
    openings_start: Annotated[Text, _flag("N", "Begin with the Nth opening [1].")] = None,
    openings_plies: Annotated[Text, _flag("N", "Read only so much of each game [all].")] = None,
    seed: Annotated[Text, _flag("N", "Orders the openings [a new one, recorded].")] = None,
    sprt: Annotated[
        tuple[float, float] | None, _flag("ELO0 ELO1", "Stop when one of the two is accepted.")
    ] = None,
    alpha: Annotated[Text, _flag("RATE", "Of accepting ELO1 wrongly [0.05].")] = None,
    beta: Annotated[Text, _flag("RATE", "Of accepting ELO0 wrongly [0.05].")] = None,
    sprt_model: Annotated[Text, _flag("NAME", "normalized (the default) or logistic.")] = None,
    anchor: Annotated[
        Text, _flag("NAME=ELO", "Give this engine this rating [an average of 0].")
    ] = None,
    concurrency: Annotated[Text, _flag("N", "Games at once [1, or a whole cluster].")] = None,
    scheduler: Annotated[Text, _flag("ADDRESS", "Play on this Dask cluster.")] = None,
    out: Annotated[Text, _flag("DIR", "The match's folder, to resume too [a new one].")] = None,
    as_new: Annotated[
        bool, typer.Option("--as-new", help="Go on with a changed engine as a new engine.")
    ] = False,
    protocol_log: Annotated[Text, _flag("FILE", "Append all traffic with the engines.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play engines against each other, in pairs of games with sides swapped.

    With --out DIR and no engines, go on with the match in that folder.
    """
    flags = {
        key: value for key, value in locals().items() if key in MATCH_KEYS and value is not False
    }
    request = read_request(
        engines or (),
        flags,
        config=config,
        names=name or (),
        options=option or (),
        assignments=assignments or (),
    )
    fixed = None if request.anchor is None else Anchor.parse(request.anchor)
    _compile_once(request)
    with open_match(request, console.note) as match:
        check_anchor(match.settings, fixed)
        try:
            follow(match, fixed)
        except KeyboardInterrupt:
            resuming = "The same command" if out else f'gyges match --out "{match.folder}"'
            console.note(f"Interrupted. {resuming} resumes.")
            raise
        finally:
            _print_result(match, fixed, as_json=as_json)


def _compile_once(request: Request) -> None:
    """Compile the kernel here, where that is announced, so that no engine waits for it."""
    if request.scheduler is None:
        plays = any(engine.command == SELF for engine in request.settings.engines)
        searches = plays or request.settings.openings == VARIED
        parts: list[api.Part] = ["rules", "search"] if searches else ["rules"]
        api.load(*parts)


def _print_result(match: Match, anchor: Anchor | None, *, as_json: bool) -> None:
    summary = summarize(match.settings, match.tally, anchor)
    if as_json:
        print(json.dumps(summary | {"out": str(match.folder)}, allow_nan=False))
    else:
        tables.show(summary, anchored=anchor is not None)
