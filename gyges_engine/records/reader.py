"""Reading records in any format, which is recognised by content."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.game import Rules
from gyges_engine.records import archive
from gyges_engine.records.draft import Draft
from gyges_engine.records.errors import Excerpt, LineError, RecordError
from gyges_engine.records.pasted import PastedScanner
from gyges_engine.records.pgn_reader import PgnScanner
from gyges_engine.records.record import Record
from gyges_engine.records.sites import abstractplay_json, boardspace

OnError = Callable[[RecordError], object]

FoundGame = Draft | boardspace.GameTree | RecordError
"""A game whose moves are not yet checked, or why a file of an archive could not be read."""


def read_records(
    path: textfile.StrPath,
    rules: Rules | str | None = None,
    *,
    on_error: OnError | None = None,
    strict: bool = False,
) -> Iterator[Record]:
    """As `parse_records`, from a file. Raises FileError at once if that cannot be read."""
    data = textfile.read_bytes(path)
    content = data if archive.recognises(data) else textfile.decode(data, path)
    return parse_records(content, rules, name=str(path), on_error=on_error, strict=strict)


def parse_records(
    text: str | bytes,
    rules: Rules | str | None = None,
    *,
    name: str | None = None,
    on_error: OnError | None = None,
    strict: bool = False,
) -> Iterator[Record]:
    """The games in a text or a zip archive, one at a time, with every move checked.

    `rules` overrides what each record says or its site plays. Messages call the text `name`.
    A bad game raises RecordError, or is skipped if there is an `on_error` to take the error.
    A text with no game at all always raises it. With `strict`, only PGN is read, with no guessing.
    """
    imposed = None if rules is None else Rules.parse(rules)
    number = 0
    for number, (source, game) in enumerate(_games(text, name, strict), start=1):
        label = f"{source}, game {number}" if source else f"game {number}"
        try:
            outcome = game if isinstance(game, RecordError) else game.replay(imposed)
        except LineError as fault:
            outcome = RecordError(f"{label}, {fault}")
        if isinstance(outcome, Record):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)
    if not number:
        raise RecordError(f"{name or 'the text'} holds no game: it has neither tags nor moves")


def _games(
    content: str | bytes, name: str | None, strict: bool
) -> Iterator[tuple[str | None, FoundGame]]:
    """Each game, with what messages call its file."""
    if isinstance(content, str) or not archive.recognises(content):
        yield from ((name, game) for game in _split(_text(content, name or "the record"), strict))
        return
    for _, label, unpack in archive.members(content, name or "the archive"):
        try:
            member, game = unpack(), None
            for game in _split(_text(member, label), strict):
                yield label, game
            # Text without a game is skipped, but not bytes that may only have passed for UTF-16.
            if game is None and b"\0" in member:
                raise RecordError(f"{label} is not a text file, or holds no game")
        except RecordError as error:
            yield label, error


def _text(content: str | bytes, name: str) -> str:
    with suppress(FileError):
        text = textfile.cleaned(content) if isinstance(content, str) else textfile.decode(content)
        if "\0" not in text:
            return text
    raise RecordError(f"{name} is not a text file")


def _split(text: str, strict: bool) -> Iterator[FoundGame]:
    """What stands around a site's games is read as any pasted text is."""
    if strict:
        yield from PgnScanner(text).games()
        return
    parts: Iterable[FoundGame | Excerpt] = [Excerpt(text, 1)]
    if abstractplay_json.recognises(text):
        parts = abstractplay_json.split(text)
    elif boardspace.recognises(text):
        parts = boardspace.split(text)
    for part in parts:
        yield from PastedScanner(*part).games() if isinstance(part, Excerpt) else [part]
