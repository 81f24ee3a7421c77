"""What the book, and the user's own games, say of the moves in a position."""

import threading
from collections.abc import Hashable

from gyges_engine.analysis import Explorer, book_moves
from gyges_engine.web.games import read_game
from gyges_engine.web.library import Library
from gyges_engine.web.schema import GameFields, Json
from gyges_engine.web.verdicts import write_book_move


class LibraryExplorer:
    """Adds new games to its tallies, and counts afresh only when a game has changed or gone."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._explorer = Explorer()
        self._counted: set[Hashable] = set()
        self._counting = threading.Lock()

    def explore(self, question: GameFields) -> Json:
        position = read_game(question).positions[-1]
        with self._counting:
            self._count()
            tallies = self._explorer.moves(position)
        played = [
            {
                "move": str(tally.move),
                "games": tally.games,
                "south": tally.south_wins,
                "draws": tally.draws,
                "north": tally.north_wins,
            }
            for tally in tallies
        ]
        return {"played": played, "book": list(map(write_book_move, book_moves(position)))}

    def _count(self) -> None:
        games = self._library.games()
        if not self._counted <= games.keys():
            self._explorer, self._counted = Explorer(), set()
        for name in games.keys() - self._counted:
            self._explorer.add(games[name])
        self._counted = set(games)
