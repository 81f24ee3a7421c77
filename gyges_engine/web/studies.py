"""A study between the page's list of nodes and a record's tree.

The page edits a study, and sends it whole. Its nodes come as a flat list, because a JSON parser
limits nesting. A node may carry what a record cannot: a chosen route, a result, a search's length.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from gyges_engine.analysis import MoveReview
from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Termination
from gyges_engine.game.move import read_move
from gyges_engine.records import Node, Record, Verdict, parse_records
from gyges_engine.records.record import UNFINISHED, WIN_FOR
from gyges_engine.records.tags import is_known
from gyges_engine.store.backup import is_backup
from gyges_engine.web.games import check_length, write_game
from gyges_engine.web.limits import MAX_IMPORTED_GAMES, MAX_NODES, MAX_UPLOAD_BYTES
from gyges_engine.web.routes import spelt_out
from gyges_engine.web.schema import Ending, Json, NodeFields, StudyFields, Upload
from gyges_engine.web.verdicts import explain


@dataclass(frozen=True)
class _Entry:
    node: Node
    parent: int | None = None
    written: str = ""
    """The move with the bounces that its player chose."""
    ending: Ending | None = None
    seconds: float | None = None
    """The length of each search behind its verdict."""


@dataclass(frozen=True)
class Study:
    tags: Mapping[str, str]
    _entries: dict[int, _Entry] = field(default_factory=dict)
    """By id. The root is first, and each node comes after its parent and its elder siblings."""

    @classmethod
    def read(cls, fields: StudyFields) -> Study:
        """A study from a page or a file, with every move checked."""
        study = cls(fields.tags)
        root, *others = fields.nodes
        study._add(root.id, _Entry(Node(fields.start_position()), ending=root.ending))
        study._root.comment = root.comment
        for node in others:
            study._add(node.id, study._entry(node))
        study.record()  # This refuses what could not be exported, such as a bad tag.
        return study

    @classmethod
    def of(cls, record: Record) -> Study:
        tags = {name: value for name, value in record.tags.items() if is_known(value)}
        ending = None
        if record.result != UNFINISHED:
            ending = Ending(result=record.result, termination=tags.pop("Termination", ""))
        study, root = cls(tags), record.tree()
        *_, last = root, *root.mainline()
        numbers: dict[int, int] = {}
        for number, node in enumerate(root.walk()):
            numbers[id(node)] = number
            parent = numbers.get(id(node.parent))
            study._add(
                number, _Entry(node, parent, ending=(node is last and ending) or _goal(node))
            )
        return study

    def record(self) -> Record:
        *_, last = self._root, *self._root.mainline()
        ending = next(entry.ending for entry in self._entries.values() if entry.node is last)
        ending = game_ending(next(iter(self._entries.values())).ending, ending, str(last.move))
        tags = dict(self.tags)
        if ending and ending.termination:
            tags["Termination"] = ending.termination
        record = Record(
            self._root.position, result=ending.result if ending else UNFINISHED, tags=tags
        )
        return record.with_tree(self._root, copy=False)

    def fields(self, *, explained: bool = False) -> Json:
        """The members of its file. With `explained`, each node has what the page shows of it."""
        start = write_game(self._root.position, [])
        nodes = [_fields(number, entry, explained) for number, entry in self._entries.items()]
        return {"start": start["start"], "rules": start["rules"], "tags": self.tags, "nodes": nodes}

    @property
    def _root(self) -> Node:
        return next(iter(self._entries.values())).node

    def _add(self, number: int, entry: _Entry) -> None:
        if number in self._entries:
            raise GygesError(f"two nodes have the id {number}")
        check_length(entry.node.ply)
        if len(self._entries) > MAX_NODES:
            raise LimitError(f"a study may have at most {MAX_NODES:,} moves")
        self._entries[number] = entry

    def _entry(self, fields: NodeFields) -> _Entry:
        if fields.parent is None or fields.parent not in self._entries:
            raise GygesError(f"node {fields.id} does not follow its parent")
        parent = self._entries[fields.parent].node
        written = read_move(fields.written or fields.move)
        node = parent.append(written)
        assert node.move
        node.comment, node.starting_comment = fields.comment, fields.starting_comment
        node.marks = list(fields.marks)
        if fields.verdict:
            node.verdict = Verdict.parse(fields.verdict.text)
            node.verdict.check(parent.position, node.move)
        seconds = fields.verdict.seconds if fields.verdict else None
        spelt = spelt_out(written) if written.via else ""
        return _Entry(node, fields.parent, spelt, fields.ending, seconds)


def main_line(study: StudyFields) -> list[NodeFields]:
    """From the root on. This plays no move."""
    line = [study.nodes[0]]
    for node in study.nodes:
        if node.parent == line[-1].id:
            line.append(node)
    return line


def game_ending(stated: Ending | None, last: Ending | None, last_move: str) -> Ending | None:
    """The last move's ending, or else the root's, which holds for any main line without a goal."""
    return last or (None if last_move.endswith("goal") else stated)


def import_games(question: Upload) -> Json:
    """The games of an upload as studies, in order, with an `error` in the place of each bad one."""
    data = question.content("record", MAX_UPLOAD_BYTES)
    if is_backup(data):
        raise GygesError("this is a backup of all your games: open Games, and choose Restore")
    games: list[Json] = []

    def refuse(error: GygesError) -> None:
        games.append({"error": str(error)})

    for record in parse_records(data, question.rules, on_error=refuse):
        try:
            games.append(Study.of(record).fields(explained=True))
        except LimitError as error:
            refuse(error)
        if len(games) > MAX_IMPORTED_GAMES:
            break
    return {"games": games[:MAX_IMPORTED_GAMES], "more": len(games) > MAX_IMPORTED_GAMES}


def _goal(node: Node) -> Ending | None:
    winner = node.position.winner
    return Ending(result=WIN_FOR[winner], termination=str(Termination.GOAL)) if winner else None


def _fields(number: int, entry: _Entry, explained: bool) -> Json:
    node = entry.node
    verdict = None
    if review := MoveReview.of(node):
        verdict = {"text": str(node.verdict), "seconds": entry.seconds}
        verdict |= explain(review) if explained else {}
    optional = {
        "move": node.move and str(node.move),
        "written": entry.written,
        "comment": node.comment,
        "startingComment": node.starting_comment,
        "marks": node.marks,
        "ending": entry.ending and entry.ending.model_dump(),
        "verdict": verdict,
        "isPass": explained and node.parent and node.parent.position.cells == node.position.cells,
    }
    given = {name: value for name, value in optional.items() if value}
    return {"id": number, "parent": entry.parent, **given}
