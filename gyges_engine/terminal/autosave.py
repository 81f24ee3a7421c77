"""Keeping the game at the terminal in the store, and saying so where that fails."""

import secrets
from datetime import datetime

from gyges_engine.errors import FileError
from gyges_engine.records import Record
from gyges_engine.store import PlayedGame, Store
from gyges_engine.store.shelf import NO_FILE
from gyges_engine.terminal.screen import say, say_lines


class Autosave:
    """Keeps one game. It begins a new file rather than write over what is not its own."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._saved: Record | None
        self._failed = False
        self._begin_file()

    def open(self, key: str) -> PlayedGame:
        """Take up a stored game."""
        if (stored := self._store.games.load(key)) is None:
            raise FileError("that game has been deleted")
        if stored.fault:
            say(f"This game goes on in a copy, up to a fault: {stored.fault}", "red")
            return stored.content
        self._key, self._revision = key, stored.revision
        if self._store.folder.state(self._file_name):  # Otherwise it is yet to be written as PGN.
            self._saved = stored.content.record
        return stored.content

    def save(self, game: PlayedGame) -> None:
        """Write the game if it has changed. A new game is written from its first move on."""
        if game.record == self._saved or (not game.record.moves and self._revision == NO_FILE):
            return
        revision = secrets.token_hex(8)
        try:
            answer = self._store.games.save(self._key, game, revision, [self._revision])
        except FileError as error:
            if not self._failed:
                say(f"{error}. Use `save FILE` to keep this game.", "red")
            self._failed = True
            return
        if answer == "saved":
            self._revision, self._saved, self._failed = revision, game.record, False
        else:
            say(f"This game was {answer} elsewhere, so yours goes on in a copy.")
            self._begin_file()
            self.save(game)

    def branch(self, earlier: Record) -> None:
        """Leave `earlier` in the present file, and go on in a new one."""
        self.save(PlayedGame(earlier))
        say("This goes on as a new game. `games` lists the earlier one.")
        self._begin_file()

    def report(self, game: PlayedGame) -> None:
        """Say where the game is kept, or else print it."""
        if self._failed:
            say_lines(game.record.pgn())
        elif self._saved:
            say(f"The game is kept in {self._store.folder.path / self._file_name}")

    @property
    def is_latest(self) -> bool:
        """Whether `--resume` would find this game as it stands."""
        return not self._failed and self._key == self._store.games.latest_key()

    @property
    def _file_name(self) -> str:
        return self._key + self._store.games.suffix

    def _begin_file(self) -> None:
        self._key = f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{secrets.token_hex(2)}"
        self._revision = NO_FILE
        self._saved = None
