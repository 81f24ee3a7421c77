"""What the commands that run engines in workers share: `match`, `tune` and `suite`.

Values stay text here, and None unless given, since `read_request` checks them.
"""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from gyges_engine.cli.options import RULES_HELP
from gyges_engine.kernel import api
from gyges_engine.tournament.config.keys import MATCH_KEYS
from gyges_engine.tournament.config.request import Request
from gyges_engine.tournament.config.settings import SELF, VARIED

Text = str | None
Texts = list[str] | None


def flag(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def engines(
    metavar: str, text: str = "A command line in quotes, self (this engine) or random."
) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


Names = Annotated[Texts, flag("NAME", "Give once for each engine, in order.", "--name")]
Options = Annotated[Texts, flag("NAME=VALUE", "An option for every engine.", "--option")]
Assignments = Annotated[
    Texts,
    flag(
        "N.KEY=VALUE",
        "For engine N alone: name, folder, tc, movetime, nodes, depth or option.NAME.",
        "--set",
    ),
]
Tc = Annotated[Text, flag("SECONDS+INC", "A clock. With no limit at all: 10+0.1.")]
Movetime = Annotated[Text, flag("SECONDS", "Time for each move.")]
Nodes = Annotated[Text, flag("N", "Nodes for each move.")]
Depth = Annotated[Text, flag("PLIES", "Depth for each move.")]
Margin = Annotated[Text, flag("SECONDS", "Time that may be overstepped [0.1 or 0.5].")]
Timeout = Annotated[Text, flag("SECONDS", "A hang, under --nodes or --depth [60].")]
StartupTimeout = Annotated[Text, flag("SECONDS", "For an engine to get ready [120].")]
Rules = Annotated[Text, flag("NAME", f"{RULES_HELP[:-1]} [the first all play].")]
MaxPlies = Annotated[Text, flag("N", "Draw a game of this length [200].")]
Adjudicate = Annotated[
    bool, typer.Option("--adjudicate", help="End a game when both report the same forced win.")
]
Resign = Annotated[Text, flag("RULE", "As in movecount=3,score=600[,twosided=true].")]
Draw = Annotated[Text, flag("RULE", "As in movenumber=30,movecount=8,score=10.")]
Openings = Annotated[
    Text, flag("FILE", "Or varied (the default), random (set-ups) or engines (they set up).")
]
OpeningsOrder = Annotated[Text, flag("ORDER", "Of a file: random or sequential.")]
OpeningsStart = Annotated[Text, flag("N", "Begin with the Nth opening [1].")]
OpeningsPlies = Annotated[Text, flag("N", "Read only so much of each game [all].")]
Seed = Annotated[Text, flag("N", "Orders the openings [a new one, recorded].")]
Concurrency = Annotated[Text, flag("N", "Workers at once [1, or a whole cluster].")]
Scheduler = Annotated[Text, flag("ADDRESS", "Run the engines on this Dask cluster.")]
Out = Annotated[Text, flag("DIR", "The folder of the results, to resume too [a new one].")]
AsNew = Annotated[
    bool, typer.Option("--as-new", help="Go on with a changed engine as a new engine.")
]
ProtocolLog = Annotated[Text, flag("FILE", "Append all traffic with the engines.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def given(arguments: Mapping[str, object]) -> dict[str, object]:
    """Those of a command's arguments that are keys of a match."""
    return {
        key: value for key, value in arguments.items() if key in MATCH_KEYS and value is not False
    }


def compile_once(request: Request, *, has_openings: bool = True) -> None:
    """Compile the kernel here, where that is announced, so that no engine waits for it."""
    if request.scheduler is None:
        plays = any(engine.command == SELF for engine in request.settings.engines)
        searches = plays or (has_openings and request.settings.openings == VARIED)
        parts: list[api.Part] = ["rules", "search"] if searches else ["rules"]
        api.load(*parts)
