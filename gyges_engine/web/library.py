"""The page's questions about the store: saving, opening and listing games and studies."""

from collections.abc import Hashable
from itertools import islice

from gyges_engine.errors import FileError, GygesError
from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED
from gyges_engine.records.tags import is_known
from gyges_engine.store import Index, PlayedGame, Store, Stored
from gyges_engine.validation import validate
from gyges_engine.web.limits import LISTED_GAMES
from gyges_engine.web.played import read_played, summarise_played, write_played
from gyges_engine.web.schema import (
    Deletion,
    GameToStore,
    Json,
    Key,
    ListRequest,
    StudyFields,
    StudyToStore,
)
from gyges_engine.web.studies import Study, game_ending, main_line

_OWN_EVENTS = ("gyges play", "gyges serve")


class Library:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._summaries = {
            "game": Index(store.games, summarise_played),
            "study": Index(store.studies, _summarise_study),
        }
        self._played = Index(store.games, _game_played)
        self._studied = Index(store.studies, _game_studied)

    def save_game(self, question: GameToStore) -> str:
        game = read_played(question, self._store)
        return self._store.games.save(question.key, game, question.revision, question.replaces)

    def save_study(self, question: StudyToStore) -> str:
        study = Study.read(question).fields()
        return self._store.studies.save(question.key, study, question.revision, question.replaces)

    def load(self, question: Key) -> Json | None:
        if question.kind == "game":
            game = self._store.games.load(question.key)
            return write_played(game) if game else None
        if (stored := self._store.studies.load(question.key)) is None:
            return None
        try:
            study = Study.read(validate(StudyFields, stored.content))
        except GygesError as error:
            raise FileError(f"the study {question.key}.json cannot be read: {error}") from None
        return {**study.fields(explained=True), "revision": stored.revision}

    def delete(self, question: Deletion) -> bool:
        shelf = self._store.games if question.kind == "game" else self._store.studies
        return shelf.delete(question.key, question.revision)

    def latest(self, question: ListRequest) -> Json:
        """Games and studies, newest first, and the `faults` of the files among them."""
        count, faults = question.pages * LISTED_GAMES, list[FileError]()
        entries = [
            {"key": key, **summary}
            for kind in ([question.kind] if question.kind else self._summaries)
            for key, summary in islice(self._summaries[kind].newest(faults.append), count + 1)
        ]
        entries.sort(key=lambda entry: entry["updated"], reverse=True)
        return {
            "entries": entries[:count],
            "more": len(entries) > count,
            "faults": list(map(str, faults)),
        }

    def games(self) -> dict[Hashable, Record]:
        """Every game once, though it has a study too, or was imported or loaded twice."""
        played = dict(self._played.newest())
        studied = {key: game for key, game in self._studied.newest() if game}
        games: dict[Hashable, Record] = {}
        for key, game in (studied | played).items():
            is_own = key in played and game.tags.get("Event") in _OWN_EVENTS
            names = tuple(game.tags.get(name) for name in ("White", "Black", "Date", "Round"))
            games[game.start, game.moves, game.result, key if is_own else names] = game
        return games


def _summarise_study(stored: Stored[Json]) -> Json:
    """This plays no move, so that a long list is quick."""
    study = validate(StudyFields, stored.content)
    line = main_line(study)
    ending = game_ending(line[0].ending, line[-1].ending, line[-1].move)
    parents = [node.parent for node in study.nodes]
    return {
        "kind": "study",
        "revision": stored.revision,
        "updated": stored.updated.isoformat(),
        "rules": study.start_position().rules.name,
        "plies": len(line) - 1,
        "result": ending.result if ending else UNFINISHED,
        "tags": study.tags,
        "variations": len(parents) - len(set(parents)),
        "reviewed": any(node.verdict for node in line),
    }


def _game_played(stored: Stored[PlayedGame]) -> Record:
    return _moves_of(stored.content.record)


def _game_studied(stored: Stored[Json]) -> Record | None:
    """A study with neither a result nor a player's name is analysis, and no game."""
    record = Study.read(validate(StudyFields, stored.content)).record()
    is_game = record.result != UNFINISHED or {"White", "Black"} & set(record.tags)
    return _moves_of(record) if is_game else None


def _moves_of(record: Record) -> Record:
    tags = {name: value for name, value in record.tags.items() if is_known(value)}
    return Record(record.start, record.moves, result=record.result, tags=tags)
