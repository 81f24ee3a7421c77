"""`gyges verify`"""

from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.errors import ProofError
from gyges_engine.kernel import api
from gyges_engine.solver.verifier import verify


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="From gyges solve --proof.")],
) -> None:
    """Check a proof with the plain move generator. The exit status is 0 only if it is valid."""
    api.load("rules", "replies")
    try:
        position, plies = verify(file)
    except ProofError as error:
        console.note(f"gyges: not a valid proof: {error}")
        raise typer.Exit(1) from None
    result = "wins" if plies % 2 else "loses"
    print(f"Valid: in {position}, under {position.rules} rules,", end=" ")
    print(f"{position.turn} {result} within {plies} {'ply' if plies == 1 else 'plies'}.")
