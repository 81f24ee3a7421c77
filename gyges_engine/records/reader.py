"""Reading records in any format, which is recognised by content."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gyges_engine import textfile
from gyges_engine.game import Rules
from gyges_engine.records import boardspace, movetext
from gyges_engine.records.draft import Draft
from gyges_engine.records.errors import Fault, RecordError
from gyges_engine.records.record import Record

OnError = Callable[[RecordError], object]


def read_records(
    path: textfile.StrPath, rules: Rules | str | None = None, *, on_error: OnError | None = None
) -> Iterator[Record]:
    """As `parse_records`, from a file. Raises FileError at once if that cannot be read."""
    return parse_records(textfile.read_text(path), rules, name=str(path), on_error=on_error)


def parse_records(
    text: str | bytes,
    rules: Rules | str | None = None,
    *,
    name: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Record]:
    """The games in `text`, one at a time, with every move checked.

    `rules` overrides what each record says or its site plays. Messages call the text `name`.
    A bad game raises RecordError, or is skipped if there is an `on_error` to take the error.
    A text with no game at all always raises it.
    """
    imposed = None if rules is None else Rules.parse(rules)
    # Pasted text needs the same cleaning of marks and line ends as a file.
    text = textfile.decode(text if isinstance(text, bytes) else text.encode(errors="replace"))
    if "\0" in text:
        raise RecordError(f"{name or 'the record'} is not a text file")
    number = 0
    for number, draft in enumerate(_split(text), start=1):
        try:
            record = draft.replay(imposed)
        except Fault as fault:
            error = RecordError(f"{f'{name}, ' if name else ''}game {number}, {fault}")
            if on_error is None:
                raise error from None
            on_error(error)
        else:
            yield record
    if not number:
        raise RecordError(f"{name or 'the text'} holds no game: it has neither tags nor moves")


def _split(text: str) -> Iterator[boardspace.Tree | Draft]:
    if boardspace.recognises(text):
        return boardspace.split(text)
    return movetext.split(text)
