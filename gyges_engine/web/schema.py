"""The fields of each question that a page may ask."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator
from pydantic.alias_generators import to_camel

from gyges_engine.game import Position, Side
from gyges_engine.game.board import SQUARES
from gyges_engine.records.record import RESULTS
from gyges_engine.validation import Finite, between, expecting, one_of
from gyges_engine.web.limits import MAX_SEARCH_SECONDS, MIN_SEARCH_SECONDS

Json = dict[str, Any]

FULL_STRENGTH = 20


def _are_squares(squares: list[int]) -> bool:
    return all(0 <= square < SQUARES for square in squares)


def _are_tags(tags: dict[str, str]) -> bool:
    return all(name.isidentifier() for name in tags)


Text = Annotated[str, expecting("of type str")]
Texts = Annotated[list[str], expecting("a list of str")]
Integer = Annotated[StrictInt, expecting("of type int")]
Switch = Annotated[StrictBool, expecting("of type bool")]
Player = Annotated[Side, expecting("south, north or null")]
Level = Annotated[Finite, between(0, FULL_STRENGTH)]
Seconds = Annotated[
    Finite,
    between(MIN_SEARCH_SECONDS, MAX_SEARCH_SECONDS),
    Field(default=None, validate_default=True),  # Left out, it is refused with its range.
]
Bounces = Annotated[
    list[StrictInt], expecting("a list of int, and a piece bounces only on squares", _are_squares)
]
Marks = Annotated[
    list[Annotated[StrictInt, Field(ge=0, le=999)]],
    expecting("a list, in which a mark is a number from 0 to 999"),
]
Result = Annotated[str, one_of(*RESULTS)]
Kind = Annotated[Literal["game", "study"], expecting("game or study")]
Tags = Annotated[
    dict[str, str],
    expecting(
        "an object, in which a tag has a word for its name and text for its value", _are_tags
    ),
]


class Fields(BaseModel):
    """Names are in camel case in JSON. Other members are ignored, and null counts as absent."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, members: object) -> object:
        if not isinstance(members, dict):
            return members
        return {name: value for name, value in members.items() if value is not None}


class Numbered(Fields):
    id: Integer


class Question(Fields):
    ask: Text


class RuleSet(Fields):
    rules: Text


class Upload(Fields):
    data: Text
    """In base 64."""
    rules: Text | None = None
    """In place of the record's own."""


class Piece(Fields):
    """A piece that the player is moving and the bounces chosen so far, or else every piece."""

    position: Text
    rules: Text = "classic"
    rule_sets: Texts = []
    start: Integer | None = None
    bounces: Bounces = []


class Start(Fields):
    start: Text
    rules: Text = "classic"

    def start_position(self) -> Position:
        return Position.parse(self.start, self.rules)


class GameFields(Start):
    moves: Texts = []


class ShownGame(GameFields):
    any_rules: Switch = False
    """Use the first rules that the moves fit."""
    take_back: Switch = False
    """Apply rule 7."""
    salvage: Switch = False
    """Stop before a move that cannot be played, and do not refuse the game."""


class ReviewedGame(GameFields):
    seconds: Seconds
    first: Annotated[StrictInt, Field(ge=1)] = 1
    """The ply to begin with."""
    comments: Texts = []
    marks: list[Marks] = []
    """Both lists are by ply, and 0 is the start."""


class Ending(Fields):
    result: Result
    termination: Text = ""


class VerdictFields(Fields):
    text: Text
    seconds: Finite | None = None


class NodeFields(Fields):
    id: Integer
    parent: Integer | None = None
    move: Text = ""
    written: Text = ""
    comment: Text = ""
    starting_comment: Text = ""
    marks: Marks = []
    ending: Ending | None = None
    verdict: VerdictFields | None = None


class StudyFields(Start):
    tags: Tags = {}
    nodes: Annotated[list[NodeFields], Field(min_length=1)]


class EngineGame(GameFields):
    level: Level = FULL_STRENGTH
    seconds: Seconds


class EngineTurn(EngineGame):
    careful: Switch = False
    """It follows a move that was taken back, and must leave no win."""


class PlayedFields(EngineGame):
    key: Text
    copy_of: Text = ""
    """The key of the game from which this one has branched."""
    engine_side: Player | None = None
    engine_name: Text = "Engine"
    take_back: Switch = True
    ending: Ending | None = None
    """It is needed only where the moves do not end the game."""


class Key(Fields):
    kind: Kind = "game"
    key: Text


class Revision(Fields):
    key: Text
    revision: Annotated[Text, Field(min_length=1)]
    replaces: Texts = [""]
    """The revisions that the page has seen or sent. An empty one stands for no file."""


class GameToStore(PlayedFields, Revision):
    pass


class StudyToStore(StudyFields, Revision):
    pass


class ListRequest(Fields):
    kind: Kind | None = None
    pages: Annotated[StrictInt, Field(ge=1, le=10**6)] = 1


class Solved(Fields):
    puzzles: Texts = []
    """Each as its rule set, a space and its position."""
