"""What the book, and the user's own games, say of the moves in a position."""

import threading
from collections.abc import Hashable

from gyges_engine.analysis.openings import Explorer, book_moves
from gyges_engine.book.book import grade
from gyges_engine.engine.steps import Pausing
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

    def explore(self, question: GameFields) -> Pausing[Json]:
        position = read_game(question).positions[-1]
        with self._counting:
            games = self._library.games()
            if not self._counted <= games.keys():
                self._explorer, self._counted = Explorer(), set()
            explorer, counted = self._explorer, self._counted
            new = games.keys() - counted
        for name in new:
            with self._counting:  # Another tab may be counting too.
                if name not in counted:
                    explorer.add(games[name])
                    counted.add(name)
            yield None
        played = [
            {
                "move": str(tally.move),
                "games": tally.games,
                "south": tally.south_wins,
                "draws": tally.draws,
                "north": tally.north_wins,
            }
            for tally in explorer.moves(position)
        ]
        return {
            "played": played,
            "book": [
                {
                    **write_book_move(each),
                    "trap": grade(each.trap),
                    "risk": grade(each.risk),
                    "isPass": position.play(each.move).cells == position.cells,
                }
                for each in book_moves(position)
            ],
            "turn": position.turn.value,
            "inSetup": position.in_setup,
            "listsAll": position.in_setup and not position.rules.two_rows,
        }
