"""The fields of each question that a page may ask."""

import base64
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator
from pydantic.alias_generators import to_camel

from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Position, Side
from gyges_engine.game.board import SQUARES
from gyges_engine.records.record import RESULTS
from gyges_engine.validation import Finite, between, one_of
from gyges_engine.web.limits import MAX_SEARCH_SECONDS, MIN_SEARCH_SECONDS

Json = dict[str, Any]

Level = Annotated[Finite, between(0, FULL_SKILL)]
Seconds = Annotated[Finite, between(MIN_SEARCH_SECONDS, MAX_SEARCH_SECONDS)]
Square = Annotated[StrictInt, between(0, SQUARES - 1, "a square")]
Mark = Annotated[StrictInt, between(0, 999)]
Kind = Literal["game", "study"]


class Fields(BaseModel):
    """Names are in camel case in JSON. Other members are ignored, and null counts as absent."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, members: object) -> object:
        if not isinstance(members, dict):
            return members
        return {name: value for name, value in members.items() if value is not None}


class Question(Fields):
    id: StrictInt
    ask: str


class Upload(Fields):
    data: str
    """In base 64."""
    rules: str | None = None
    """The rules to use in place of the record's own."""

    def content(self, noun: str, most_bytes: int) -> bytes:
        try:
            content = base64.b64decode(self.data, validate=True)
        except ValueError:
            raise GygesError("data must be in base 64") from None
        if len(content) > most_bytes:
            raise LimitError(f"a {noun} may have at most {most_bytes // 2**20} MB")
        return content


class Piece(Fields):
    """A piece that the player is moving and the bounces chosen so far, or else every piece."""

    position: str
    rule_sets: list[str]
    start: StrictInt | None = None
    bounces: list[Square] = []


class Start(Fields):
    start: str
    rules: str = "classic"

    def start_position(self) -> Position:
        return Position.parse(self.start, self.rules)


class GameFields(Start):
    moves: list[str] = []


class ShownGame(GameFields):
    any_rules: StrictBool = False
    """If the moves do not fit `rules`, use the first rule set that they do fit."""
    take_back: StrictBool = False
    """End the game when every move leaves the opponent a win."""
    salvage: StrictBool = False
    """Stop before a move that cannot be played, and do not refuse the game."""


class Ending(Fields):
    result: Annotated[str, one_of(*RESULTS)]
    termination: str = ""


class VerdictFields(Fields):
    text: str
    seconds: Finite | None = None


class NodeFields(Fields):
    id: StrictInt
    parent: StrictInt | None = None
    move: str = ""
    written: str = ""
    comment: str = ""
    starting_comment: str = ""
    marks: list[Mark] = []
    ending: Ending | None = None
    verdict: VerdictFields | None = None


class StudyFields(Start):
    tags: dict[str, str] = {}
    nodes: Annotated[list[NodeFields], Field(min_length=1)]


class EngineGame(GameFields):
    level: Level = FULL_SKILL
    seconds: Seconds


class EngineTurn(EngineGame):
    careful: StrictBool = False
    """The engine has taken a move back, and this one must leave no win."""


class PlayedFields(EngineGame):
    key: str
    copy_of: str = ""
    """The key of the game from which this one has branched."""
    engine_side: Side | None = None
    engine_name: str = "Engine"
    take_back: StrictBool = True
    ending: Ending | None = None
    """It is needed only where the moves do not end the game."""


class Key(Fields):
    kind: Kind = "game"
    key: str


class Deletion(Key):
    revision: str | None = None
    """The one that the page has listed. Without it, any is deleted."""


class Revision(Fields):
    key: str
    revision: Annotated[str, Field(min_length=1)]
    replaces: list[str] = [""]
    """The revisions that the page has seen or sent. An empty one stands for no file."""


class GameToStore(PlayedFields, Revision):
    pass


class StudyToStore(StudyFields, Revision):
    pass


class ListRequest(Fields):
    kind: Kind | None = None
    pages: Annotated[StrictInt, Field(ge=1, le=10**6)] = 1


class Solved(Fields):
    puzzles: list[str] = []
    """Each as its rule set, a space and its position."""
