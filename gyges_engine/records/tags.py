"""PGN's tags: how their names are spelt, and which of them a record's own fields give."""

import re
from collections.abc import Mapping

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Position, Rules, Side

FORMAT_VERSION = "1"
"""Assumed without a `GygesFormat` tag. Raise it for any change that an old reader would misread."""

TAG_NAME = re.compile(r"\w[\w+#=:-]*")
"""A symbol of the PGN standard, in any alphabet."""
NAME_TAGS = {Side.SOUTH: "White", Side.NORTH: "Black"}
INTERPRETED = ("FEN", "GygesFormat", "Result", "Rules", "SetUp", "Variant")
"""The tags that are read into a record's start and result."""
SINGLE = (*INTERPRETED, *NAME_TAGS.values())
"""The tags that cannot have two values."""

_KNOWN = (
    "Event Site Date Round White Black Termination Annotator TimeControl PlyCount WhiteElo"
    " BlackElo WhiteType BlackType Skill TakeBack Replacement"
)
_SPELLINGS = {name.lower(): name for name in (*INTERPRETED, *_KNOWN.split())}


def spelling(name: str) -> str:
    """`White` for `white`. A name that we do not know stays as it is."""
    return _SPELLINGS.get(name.lower(), name)


def is_known(value: str) -> bool:
    """False for `?` and `????.??.??`, which PGN writes for an unknown value."""
    return bool(value.strip("?. "))


def normalised(tags: Mapping[str, str]) -> dict[str, str]:
    """The tags that are not interpreted. Each has its usual spelling, unless that is taken."""
    kept: dict[str, str] = {}
    for name, value in tags.items():
        usual = spelling(name)
        if usual in INTERPRETED:
            continue
        if name == usual:
            kept.setdefault(name, value)
        else:
            is_taken = is_known(tags.get(usual, "")) or is_known(kept.get(usual, ""))
            kept[name if is_taken else usual] = value
    return kept


def check_readable(name: str, value: str) -> None:
    """Refuse a tag that names another game, or a later format."""
    if name == "Variant" and not value.strip().lower().startswith("gyg"):
        raise GygesError(f"this is a game of {quoted(value)}, not of Gygès")
    if name == "GygesFormat" and value.strip() != FORMAT_VERSION:
        raise GygesError(f"format {quoted(value)} needs a later gyges_engine")


def check(tags: Mapping[str, str], start: Position) -> None:
    """Refuse tags that could not be read back, or would describe another game."""
    for written, value in tags.items():
        if not TAG_NAME.fullmatch(written):
            raise GygesError(f"{quoted(written)} cannot name a tag: use letters, digits, _ and -")
        name = spelling(written)
        check_readable(name, value)
        if name == "Rules" and Rules.parse(value) != start.rules:
            raise GygesError(f"the tag Rules says {quoted(value)}, but the game is {start.rules}")
        if name == "FEN" and str(Position.parse(value)) != str(start):
            raise GygesError(f"the tag FEN says {quoted(value)}, but the game starts at {start}")
