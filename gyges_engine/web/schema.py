"""The fields of each question that a page may ask, and of a stored game."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator
from pydantic.alias_generators import to_camel

from gyges_engine.errors import GygesError
from gyges_engine.game import Position, Side
from gyges_engine.game.board import SQUARES
from gyges_engine.validation import Finite, between, expecting
from gyges_engine.web.limits import MAX_SEARCH_SECONDS

Json = dict[str, Any]

FULL_STRENGTH = 20
_SHORTEST_SEARCH_SECONDS = 0.01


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
    between(_SHORTEST_SEARCH_SECONDS, MAX_SEARCH_SECONDS),
    Field(default=None, validate_default=True),  # Left out, it is refused with its range.
]
Bounces = Annotated[
    list[StrictInt], expecting("a list of int, and a piece bounces only on squares", _are_squares)
]
Marks = Annotated[
    list[list[Annotated[StrictInt, Field(ge=0, le=999)]]],
    expecting("a list of lists, in which a mark is a number from 0 to 999"),
]
Tags = Annotated[
    dict[str, str],
    expecting(
        "an object, in which a tag has a word for its name and text for its value", _are_tags
    ),
]


def parse_object(text: str | bytes) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise GygesError("it is not JSON") from None
    if not isinstance(value, dict):
        raise GygesError("it is not a JSON object")
    return value


class Fields(BaseModel):
    """Names are in camel case in JSON. Other members are ignored, and null counts as absent."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, members: Json) -> Json:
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


class Piece(Fields):
    """A piece that the player is moving, and the bounces chosen so far."""

    position: Text
    rules: Text = "classic"
    rule_sets: Texts = []
    start: Integer
    bounces: Bounces = []


class GameFields(Fields):
    start: Text
    rules: Text = "classic"
    moves: Texts = []

    def start_position(self) -> Position:
        return Position.parse(self.start, self.rules)


class ShownGame(GameFields):
    any_rules: Switch = False
    """Use the first rules that the moves fit."""
    take_back: Switch = False
    """Apply rule 7."""


class AnnotatedGame(GameFields):
    """Both lists are by ply, and 0 is the start."""

    comments: Texts = []
    marks: Marks = []


class ExportedGame(AnnotatedGame):
    tags: Tags = {}


class ReviewedGame(AnnotatedGame):
    seconds: Seconds


class EngineGame(GameFields):
    level: Level = FULL_STRENGTH
    seconds: Seconds


class EngineTurn(EngineGame):
    careful: Switch = False
    """It follows a move that was taken back, and must leave no win."""


class PlayedGame(EngineGame):
    engine_side: Player | None = None
    resigned: Player | None = None


class Key(Fields):
    key: Text


class GameToStore(PlayedGame, Key):
    pass


class Versioned(Fields):
    version: Integer


class StoredGame(PlayedGame):
    result: Text
    updated: Text
