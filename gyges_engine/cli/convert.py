"""`gyges convert`"""

import sys
from typing import Annotated

import typer

from gyges_engine.cli.app import BAD_INPUT
from gyges_engine.cli.record_files import RecordFiles

FilesArgument = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Records; - is standard input.")
]
SkipBadOption = Annotated[
    bool, typer.Option("--skip-bad", help="Report each bad game, and go on to the next.")
]
RecordRulesOption = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME", help="Read under these rules, not the record's own."),
]


def command(
    files: FilesArgument,
    rules: RecordRulesOption = None,
    skip_bad: SkipBadOption = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Read only PGN, and guess at nothing.")
    ] = False,
) -> None:
    """Write game records as PGN on standard output.

    PGN, lists of moves, Leroy's notation, the records of gyges-online, AbstractPlay and Boardspace,
    and zip archives of them are recognised by their content. Every move is checked.
    """
    records = RecordFiles(files, rules, strict=strict)
    for _, record in records.games(skip_bad=skip_bad):
        write_pgn(record.pgn())
    if records.skipped:
        raise typer.Exit(BAD_INPUT)


def write_pgn(text: str) -> None:
    """Our PGN is UTF-8, whatever the console's encoding is."""
    sys.stdout.buffer.write(text.encode("utf-8"))
