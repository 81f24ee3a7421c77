"""The file of a study."""

from __future__ import annotations

from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED
from gyges_engine.validation import validate
from gyges_engine.web.schema import Json, StudyFields
from gyges_engine.web.studies import Study

VERSION = 1


def content(study: StudyFields) -> Json:
    return Study.read(study).fields()


def opened(members: Json) -> Json:
    study = Study.read(validate(StudyFields, members))
    return {**study.fields(explained=True), "revision": members["revision"]}


def summary(members: Json) -> Json:
    """This plays no move, so that a long list is quick."""
    study = validate(StudyFields, members)
    line = [study.nodes[0]]
    for node in study.nodes:
        if node.parent == line[-1].id:
            line.append(node)
    ending = line[-1].ending
    parents = [node.parent for node in study.nodes]
    return {
        "kind": "study",
        "key": members["key"],
        "updated": members["updated"],
        "rules": study.start_position().rules.name,
        "plies": len(line) - 1,
        "result": ending.result if ending else UNFINISHED,
        "tags": study.tags,
        "variations": len(parents) - len(set(parents)),
        "reviewed": any(node.verdict for node in line),
    }


def record(members: Json) -> Record | None:
    """The game that a study is of. One with neither a result nor a player is mere analysis."""
    whole = Study.read(validate(StudyFields, members)).record()
    if whole.result == UNFINISHED and not {"White", "Black"} & set(whole.tags):
        return None
    return Record(whole.start, whole.moves, result=whole.result, tags=whole.tags)
