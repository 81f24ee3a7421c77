"""Boardspace's loose SGF, which records gestures: pick a piece up, put it down, press Done."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import GOAL, Position, Rules, Side
from gyges_engine.game.board import FILES, SQUARES, WIDTH
from gyges_engine.records.errors import Fault
from gyges_engine.records.hand import Hand
from gyges_engine.records.record import UNFINISHED, WIN_FOR, Record
from gyges_engine.records.replay import Replay

_OPENING = re.compile(r"^[ \t]*\(\s*;\s*[A-Za-z][A-Za-z0-9]*\s*\[", re.MULTILINE)
_TOKEN = re.compile(r"[()]|\w+|\[((?:\\.|[^\\\]])*)\]?", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_PLAYERS = ("P0", "P1")
_SLOT_SIZES = dict(zip("012345", (1, 1, 2, 2, 3, 3), strict=True))
_ROWS = tuple("123456")
_GOAL_OF = {"0": "P0", "1": "P1"}
_NAME_TAGS = {Side.SOUTH: "White", Side.NORTH: "Black"}


class Property(NamedTuple):
    name: str
    value: str
    line: int


def recognises(text: str) -> bool:
    return _OPENING.search(text) is not None


def split(text: str) -> Iterator[Tree]:
    """Each game's main line, which is all that comes before its first closing bracket."""
    tree, depth, name, line, counted = Tree(1), 0, "", 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        if token[0] == "(":
            if not depth:
                tree = Tree(line)
            depth += 1
        elif token[0] == ")" and depth:
            tree.is_closed = True
            depth -= 1
            if not depth and tree.properties:
                yield tree
        elif token[1] is None:
            name = token[0].upper()
        elif depth and not tree.is_closed:
            tree.properties.append(Property(name, _ESCAPE.sub(r"\1", token[1]), line))
    if depth:
        yield tree


@dataclass
class Tree:
    """One game's properties, in order. Nodes do not matter, for a property may repeat in one."""

    line: int
    properties: list[Property] = field(default_factory=list)
    is_closed: bool = False

    def replay(self, rules: Rules | None) -> Record:
        """Raises Fault for whatever is wrong first."""
        table, line = _Table(rules or Rules.MODERN), self.line
        try:
            for each in self.properties:
                line = each.line
                table.read(each.name, each.value)
            if not self.is_closed:
                raise GygesError("the record is cut short: it has no closing )")
            return table.record()
        except GygesError as error:
            raise Fault(line, error) from None


class _Table:
    """The game so far, and the turn under way."""

    def __init__(self, rules: Rules) -> None:
        self._replay = Replay(Position.parse("startpos", rules))
        self._tags = {"Site": "Boardspace"}
        self._names: dict[str, str] = {}
        self._south: str | None = None
        self._resigned: str | None = None
        self._may_replace = True
        self._begin_turn()

    def read(self, name: str, value: str) -> None:
        if name in _PLAYERS:
            self._act(name, value)
        elif name in ("GM", "SU") and not re.match(r"\s*(gyg|[0-9]+\s*$)", value, re.IGNORECASE):
            raise GygesError(f"this is a game of {quoted(value)}, not of Gygès")
        elif name == "SU" and "beginner" in value.lower():
            self._may_replace = False
            self._tags["Replacement"] = "no"
        elif name == "GN":
            self._tags["Event"] = value

    def record(self) -> Record:
        tags, result = self._tags, UNFINISHED
        tags |= {_NAME_TAGS[self._side(player)]: name for player, name in self._names.items()}
        if self._resigned and not self._replay.position.winner:
            result = WIN_FOR[self._side(self._resigned).opponent]
            tags["Termination"] = "resignation"
        return self._replay.record("boardspace", result, tags, {})

    def _begin_turn(self) -> None:
        self._hand = Hand(self._replay.position)

    def _side(self, player: str) -> Side:
        return Side.SOUTH if player == (self._south or _PLAYERS[0]) else Side.NORTH

    def _act(self, player: str, action: str) -> None:
        words = action.lower().split()
        if words and words[0].lstrip("-").isdigit():
            del words[0]
        match words:
            case ["id", *_]:
                self._names[player] = action.strip()[len("id") :].strip().strip('"')
            case ["start", first] if first.upper() in _PLAYERS:
                self._south = self._south or first.upper()
            case ["edit", *_]:
                raise GygesError("the board was edited, so the record is not that of a game")
            case ["resign", *_]:
                self._resigned = None if self._resigned == player else player
            case ["reset", *_]:
                self._begin_turn()
            case ["done", *_]:
                self._finish_turn(player)
            case [
                "start" | "pick" | "drop" | "onboard" | "pickb" | "dropb" | "dropb_r" | "move",
                *_,
            ]:
                self._south = self._south or player
                if not self._gesture(words):
                    raise GygesError(f"{quoted(action)} has the wrong words after its verb")

    def _gesture(self, words: list[str]) -> bool:
        """Move the hand, and say whether the words were understood."""
        hand = self._hand
        match words:
            case ["pick", "f" | "s", slot, *_] if slot in _SLOT_SIZES:
                hand.take_from_rack(_SLOT_SIZES[slot])
            case ["drop", *_]:
                hand.return_to_rack()
            case ["onboard", "f" | "s", slot, file, row, *_] if slot in _SLOT_SIZES:
                hand.take_from_rack(_SLOT_SIZES[slot])
                hand.land(self._square(file, row))
            case ["pickb", file, row, *_]:
                hand.pick(self._square(file, row))
            case ["dropb", file, row, *_]:
                self._land(file, row)
            case ["move", file, row, to_file, to_row, *_]:
                hand.pick(self._square(file, row))
                self._land(to_file, to_row)
            case ["dropb_r", file, row, *_]:
                if not self._may_replace:
                    raise GygesError("a gyges-beginner game has no replacements")
                hand.replace()
                hand.land(self._square(file, row))
            case _:
                return False
        return True

    def _land(self, file: str, row: str) -> None:
        square = self._square(file, row)
        if square == GOAL:
            self._hand.enter_goal(self._side(_GOAL_OF[row]))
        elif square == self._hand.above and self._may_replace:
            self._hand.replace()
        else:
            self._hand.land(square)

    def _square(self, file: str, row: str) -> int:
        if file == "g" and row in _GOAL_OF:
            return GOAL
        if file not in tuple(FILES) or row not in _ROWS:
            raise GygesError(f"{quoted(f'{file.upper()} {row}')} is not a square")
        square = _ROWS.index(row) * WIDTH + FILES.index(file)
        # P0's home is row 6, so the board is turned if he is South.
        return SQUARES - 1 - square if self._side("P0") is Side.SOUTH else square

    def _finish_turn(self, player: str) -> None:
        if self._resigned or not self._hand.has_moved:
            return
        if self._side(player) is not self._replay.position.turn:
            raise GygesError(f"{player} moves out of turn")
        self._replay.push(self._hand.move())
        self._begin_turn()
