"""`gyges bench`"""

import json
from typing import Annotated

import typer

from gyges_engine.benchmark.measure import measure
from gyges_engine.benchmark.positions import built_in, from_file
from gyges_engine.benchmark.report import table
from gyges_engine.benchmark.timer import ChecksumError
from gyges_engine.cli import console
from gyges_engine.cli.options import RulesOption
from gyges_engine.kernel import api


def command(
    file: Annotated[
        str | None,
        typer.Option(
            "--positions", metavar="FILE", help="Time these positions, not the built-in thousand."
        ),
    ] = None,
    rules: RulesOption = "classic",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Time move generation, perft and the search, on one thread.

    The last line is the signature: a node count that changes only when the search does.
    """
    positions = built_in(rules) if file is None else from_file(file, rules)
    api.load("rules", "timing", "perft", "search")
    try:
        report = measure(positions)
    except ChecksumError as error:
        console.note(f"gyges: {error}; this is a fault in the kernel")
        raise typer.Exit(1) from None
    print(json.dumps(report) if as_json else table(report))
