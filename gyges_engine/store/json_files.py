"""The store's JSON files. Each holds one object, which has a `version`."""

import json
from datetime import datetime, timezone
from typing import Any, TypeVar

from gyges_engine.errors import GygesError
from gyges_engine.store.shelf import Stored

T = TypeVar("T")
Json = dict[str, Any]

VERSION = 1


def parse_object(text: str | bytes) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise GygesError("it is not JSON") from None
    if not isinstance(value, dict):
        raise GygesError("it is not a JSON object")
    return value


def parse_file(text: str) -> Json:
    members = parse_object(text)
    if (version := members.get("version")) != VERSION:
        raise GygesError(f"it is of version {version!r:.20}, and this program reads {VERSION}")
    return members


def format_file(members: Json) -> str:
    return json.dumps({"version": VERSION, **members}, indent=1) + "\n"


def stamped(content: T, members: Json, fault: str | None = None) -> Stored[T]:
    """With the file's time and revision. In a file that has no revision, the time stands for it."""
    updated = datetime.fromisoformat(str(members.get("updated"))).astimezone(timezone.utc)
    return Stored(content, str(members.get("revision") or updated.isoformat()), updated, fault)
