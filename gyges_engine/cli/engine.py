"""`gyges engine`"""

from typing import Annotated

import typer

from gyges_engine.cli.options import RULES_HELP
from gyges_engine.game import Rules
from gyges_engine.protocol.server import serve


def command(
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Preset the Rules option: {RULES_HELP}"),
    ] = None,
) -> None:
    """Speak UCI, UGI or the Helios dialect on standard input and output.

    Type `help` to it for the commands. The program `gyges_engine` is the same.
    """
    serve(None if rules is None else Rules.parse(rules))
