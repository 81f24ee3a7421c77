"""A game as PGN or a list of moves writes it, before the rules have seen it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gyges_engine.errors import GygesError, IllegalMoveError, quoted
from gyges_engine.game import Position, Rules, Side
from gyges_engine.game.move import read_move
from gyges_engine.records import abstractplay, gyges_online
from gyges_engine.records.errors import Fault
from gyges_engine.records.record import MARKS, RESULTS, UNFINISHED, WIN_FOR, Format, Record
from gyges_engine.records.replay import Replay

FORMAT_VERSION = "1"
"""What a game without a `GygesFormat` tag is in. A change that misleads old readers adds one."""

_INTERPRETED = {
    name.lower(): name for name in ("FEN", "GygesFormat", "Result", "Rules", "SetUp", "Variant")
}
_SITE_RULES = {"abstractplay": Rules.MODERN, "gyges-online": Rules.HELIOS}
_SIDES = {"south": Side.SOUTH, "white": Side.SOUTH, "north": Side.NORTH, "black": Side.NORTH}
_RESULT_SIGNS = str.maketrans({"½": "1/2", "–": "-", "—": "-", "−": "-", " ": None})
_EMPTY_BOARD = Position.parse("startpos")


class Word(NamedTuple):
    text: str
    line: int


@dataclass
class Draft:
    tags: dict[str, Word] = field(default_factory=dict)
    moves: list[Word] = field(default_factory=list)
    comments: dict[int, list[str]] = field(default_factory=dict)
    marks: dict[int, set[int]] = field(default_factory=dict)
    ending: Word | None = None
    """The result after the moves, or a resignation."""
    fault: Fault | None = None
    """The first thing that could not be read."""
    sound_moves: int | None = None
    """How many moves came before the fault."""
    has_header: bool = False

    def __bool__(self) -> bool:
        return bool(self.tags or self.moves or self.fault)

    def has_tag(self, name: str) -> bool:
        return _INTERPRETED.get(name.lower(), name) in self.tags

    def add_tag(self, name: str, value: Word) -> None:
        self.tags[_INTERPRETED.get(name.lower(), name)] = value

    def add_comment(self, text: str) -> None:
        self.comments.setdefault(len(self.moves), []).extend(text.split())

    def add_mark(self, text: str) -> None:
        """`$5`, or `!?`. A longer run of signs counts as its first two."""
        if self.moves:
            number = int(text[1:]) if text.startswith("$") else MARKS[text[:2]]
            self.marks.setdefault(len(self.moves), set()).add(number)

    def fail(self, line: int, cause: object) -> None:
        if self.fault is None:
            self.fault, self.sound_moves = Fault(line, cause), len(self.moves)

    def replay(self, rules: Rules | None) -> Record:
        """Raises Fault for whatever is wrong first."""
        format = self._format()
        replay = Replay(self._start(rules, _SITE_RULES.get(format, Rules.CLASSIC)))
        for move in self.moves[: self.sound_moves]:
            _play(replay, move, format)
        if self.fault:
            raise self.fault
        interpreted = _INTERPRETED.values()
        tags = {name: value.text for name, value in self.tags.items() if name not in interpreted}
        result = self._result(replay.position.turn)
        if self.ending and "resign" in self.ending.text.lower():
            tags.setdefault("Termination", "resignation")
        comments = {ply: " ".join(words) for ply, words in self.comments.items() if words}
        try:
            record = replay.record(format, result.text, tags, comments)
        except GygesError as error:
            raise Fault(result.line, error) from None
        return replace(record, marks={ply: sorted(marks) for ply, marks in self.marks.items()})

    def _format(self) -> Format:
        if self.moves and abstractplay.recognises(self.moves[0].text):
            return "abstractplay"
        if any(gyges_online.recognises(move.text) for move in self.moves[:1] + self.moves[-1:]):
            return "gyges-online"
        return "pgn" if self.has_header else "moves"

    def _start(self, imposed: Rules | None, usual: Rules) -> Position:
        start, rules = _EMPTY_BOARD, imposed or usual
        for name, (text, line) in self.tags.items():
            try:
                if name == "FEN":
                    start = Position.parse(text)
                elif name == "Rules" and imposed is None:
                    rules = Rules.parse(text)
                elif name == "Variant" and not text.strip().lower().startswith("gyg"):
                    raise GygesError(f"this is a game of {quoted(text)}, not of Gygès")
                elif name == "GygesFormat" and text.strip() != FORMAT_VERSION:
                    raise GygesError(f"format {quoted(text)} needs a later gyges_engine")
            except GygesError as error:
                raise Fault(line, error) from None
        return start.with_rules(rules)

    def _result(self, mover: Side) -> Word:
        """The result that the tag and the last word agree on."""
        agreed = Word(UNFINISHED, 0)
        for claim in filter(None, (self.tags.get("Result"), self.ending)):
            result = _read_result(claim, mover)
            if UNFINISHED not in (result, agreed.text) and result != agreed.text:
                raise Fault(claim.line, f"the result is {result}, but its tag says {agreed.text}")
            if result != UNFINISHED:
                agreed = Word(result, claim.line)
        return agreed


def _play(replay: Replay, move: Word, format: Format) -> None:
    try:
        if format == "abstractplay":
            replay.push(abstractplay.read(move.text, replay.position.turn))
        elif format == "gyges-online":
            replay.push(gyges_online.read(move.text))
        else:
            replay.push(read_move(move.text))
    except GygesError as error:
        renumbered = format == "abstractplay" and isinstance(error, IllegalMoveError)
        cause = f"{quoted(move.text)}, or on our rows {error}" if renumbered else error
        raise Fault(move.line, cause) from None


def _read_result(claim: Word, mover: Side) -> str:
    text = claim.text.lower()
    if "resign" in text:
        return WIN_FOR[_SIDES.get(text.split()[0], mover).opponent]
    result = text.translate(_RESULT_SIGNS)
    if result in ("", "?"):
        return UNFINISHED
    if result not in RESULTS:
        raise Fault(claim.line, f"{quoted(claim.text)} is not a result: write {', '.join(RESULTS)}")
    return result
