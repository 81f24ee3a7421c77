"""The user's folder: a file for each played game, `studies/`, and `puzzles.json`."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import islice
from pathlib import Path

from gyges_engine.errors import FileError
from gyges_engine.records import Record
from gyges_engine.validation import validate
from gyges_engine.web.limits import LISTED_GAMES
from gyges_engine.web.schema import GameToStore, Json, Key, Listing, Solved, StudyToStore
from gyges_engine.web.store import played, studied
from gyges_engine.web.store.folder import Folder, Index, read_object, write_object, writing

PUZZLES_VERSION = 1


class Library:
    def __init__(self, path: Path) -> None:
        self._path = path
        games = Folder(path, "game", played.VERSION)
        studies = Folder(path / "studies", "study", studied.VERSION)
        self._folders = {"game": games, "study": studies}
        self._summaries = {
            "game": Index(games, played.summary),
            "study": Index(studies, studied.summary),
        }
        self._played = Index(games, played.record)
        self._studied = Index(studies, studied.record)

    def save_game(self, question: GameToStore) -> str:
        return self._folders["game"].save(question, played.content(question))

    def save_study(self, question: StudyToStore) -> str:
        return self._folders["study"].save(question, studied.content(question))

    def load(self, question: Key) -> Json | None:
        read = played.opened if question.kind == "game" else studied.opened
        return self._folders[question.kind].load(question.key, read)

    def delete(self, question: Key) -> None:
        self._folders[question.kind].delete(question.key)

    def latest(self, question: Listing) -> Json:
        """Games and studies, newest first."""
        kinds = [question.kind] if question.kind else self._summaries
        count = question.pages * LISTED_GAMES
        entries = [
            entry
            for kind in kinds
            for _, entry in islice(self._summaries[kind].newest(), count + 1)
        ]
        entries.sort(key=lambda entry: entry["updated"], reverse=True)
        return {"entries": entries[:count], "more": len(entries) > count}

    def games(self) -> dict[Hashable, Record]:
        """Every game once, though it has a study too, or was imported twice."""
        own = dict(self._played.newest())
        games: dict[Hashable, Record] = {
            (key, game.moves, game.result): game for key, game in own.items()
        }
        for key, game in self._studied.newest():
            if key not in own:
                names = tuple(game.tags.get(name) for name in ("White", "Black", "Date", "Round"))
                games[game.start, game.moves, game.result, names] = game
        return games

    def solved(self, question: Solved) -> list[str]:
        """Add to the puzzles that are solved, and return them all."""
        known = self._read_solved()
        if known.issuperset(question.puzzles):
            return sorted(known)
        with writing(self._path, "the solved puzzles could not be stored"):
            puzzles = sorted(self._read_solved().union(question.puzzles))
            members = {"version": PUZZLES_VERSION, "puzzles": puzzles}
            write_object(self._path / "puzzles.json", members)
        return puzzles

    def _read_solved(self) -> set[str]:
        try:
            members = read_object(self._path / "puzzles.json", PUZZLES_VERSION)
            return set(validate(Solved, members).puzzles)
        except FileNotFoundError:
            return set()
        except (OSError, ValueError) as error:
            raise FileError(f"puzzles.json cannot be read: {error}") from None
