"""The errors in the stored games, as positions to try again."""

from gyges_engine.analysis import MoveReview
from gyges_engine.analysis.judging import board_after
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Side
from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED
from gyges_engine.records.tags import NAME_TAGS, is_known
from gyges_engine.store import Index, Store, Stored
from gyges_engine.validation import validate
from gyges_engine.web.schema import Json, StudyFields
from gyges_engine.web.studies import Study, main_line
from gyges_engine.web.verdicts import explain

LEAST_SECONDS = 0.5
"""The errors of a review count once it has had a pass of so many seconds a move."""
UNNAMED = ""
"""The player in games against the engine, and in others that name nobody."""


class OwnErrors:
    def __init__(self, store: Store) -> None:
        self._games = Index(store.games, lambda stored: _summary(stored.content.record))
        self._studies = Index(store.studies, _study_summary)

    def listing(self) -> Pausing[Json]:
        """The `errors`, each once and the latest first, and the games that are `unreviewed`."""
        found: dict[str, Json] = {}
        for kind, index in ("study", self._studies), ("game", self._games):
            for key, summary in index.newest():
                found.setdefault(key, {"kind": kind, "key": key, **summary})
                yield
        errors: dict[object, Json] = {}
        for game in found.values():
            for identity, error in game["errors"].items():
                errors.setdefault(identity, {"study": game["key"], **error})
        unreviewed = [
            {name: game[name] for name in ("kind", "key", "players")}
            for game in found.values()
            if game["awaitsReview"]
        ]
        return {"errors": [*errors.values()], "unreviewed": unreviewed, "seconds": LEAST_SECONDS}


def _study_summary(stored: Stored[Json]) -> Json:
    study = validate(StudyFields, stored.content)
    nodes = main_line(study)[1:]
    verdicts = [node.verdict for node in nodes]
    is_reviewed = all(
        each and (each.seconds or LEAST_SECONDS) >= LEAST_SECONDS for each in verdicts
    )
    return _summary(
        Study.read(study).record(), [node.id for node in nodes] if is_reviewed else None
    )


def _summary(record: Record, nodes: list[int] | None = None) -> Json:
    """`nodes` has the id of each move in the study, if the game is reviewed."""
    players, errors = _people(record), {}
    reviews = [*filter(None, map(MoveReview.of, record.tree().mainline()))]
    for node, review in zip(nodes or (), reviews, strict=False):
        position = review.position
        if review.judgement.is_error and position.turn in players and not position.in_setup:
            verdict = {"text": str(review.verdict), **explain(review)}
            if verdict["held"]:
                player = players[position.turn]
                errors[player, position, board_after(position, review.move)] = {
                    "player": player,
                    "node": node,
                    "start": str(record.start),
                    "rules": record.rules.name,
                    "moves": [*map(str, record.moves[: review.ply - 1])],
                    "position": str(position),
                    "error": str(review.move),
                    "verdict": verdict,
                }
    awaits_review = nodes is None and bool(players and (reviews or record.result != UNFINISHED))
    return {"players": [*players.values()], "errors": errors, "awaitsReview": awaits_review}


def _people(record: Record) -> dict[Side, str]:
    """The name of each side that no program plays."""
    people = {}
    for side, tag in NAME_TAGS.items():
        name = " ".join(record.tags.get(tag, "").split())
        if record.tags.get(f"{tag}Type") != "program":
            people[side] = name if is_known(name) and name != str(side) else UNNAMED
    return people
