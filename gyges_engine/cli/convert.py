"""`gyges convert`"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from gyges_engine import textfile
from gyges_engine.cli import console
from gyges_engine.cli.app import BAD_INPUT
from gyges_engine.kernel import api
from gyges_engine.records import Record, RecordError, parse_records, read_records
from gyges_engine.records.reader import OnError

RecordRulesOption = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME", help="Read under these rules, not the record's own."),
]


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Records; - is standard input.")
    ],
    rules: RecordRulesOption = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report each bad game, and go on to the next.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Read only PGN, and guess at nothing.")
    ] = False,
) -> None:
    """Write game records as PGN on standard output.

    PGN, lists of moves, Leroy's notation, the records of gyges-online, AbstractPlay and Boardspace,
    and zip archives of them are recognised by their content. Every move is checked.
    """
    skipped = 0

    def skip(error: RecordError) -> None:
        nonlocal skipped
        skipped += 1
        console.note(f"gyges: {error}")

    for file in files:
        for record in open_records(file, rules, skip if skip_bad else None, strict=strict):
            write_pgn(record.pgn())
    if skipped:
        raise typer.Exit(BAD_INPUT)


def open_records(
    file: str, rules: str | None, on_error: OnError | None = None, *, strict: bool = False
) -> Iterator[Record]:
    """The games of a file, or of standard input for `-`."""
    if file == "-":
        name = "standard input"
        data = textfile.read_limited(sys.stdin.buffer, name)
        records = parse_records(data, rules, name=name, on_error=on_error, strict=strict)
    else:
        records = read_records(file, rules, on_error=on_error, strict=strict)
    api.load("rules")
    return records


def write_pgn(text: str) -> None:
    """Our PGN is UTF-8, whatever the console's encoding is."""
    sys.stdout.buffer.write(text.encode("utf-8"))
