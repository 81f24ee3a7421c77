"""Boardspace's loose SGF, which records gestures: pick a piece up, put it down, press Done."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import GOAL, Position, Rules, Side
from gyges_engine.game.board import FILES, SQUARES, WIDTH
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.records.comments import single_spaced
from gyges_engine.records.errors import Excerpt, LineError
from gyges_engine.records.record import DRAWN, UNFINISHED, WIN_FOR, Record
from gyges_engine.records.replay import Replay, with_outcome
from gyges_engine.records.sites.hand import Hand
from gyges_engine.records.tags import NAME_TAGS

_TREE = r"\(\s*;\s*[A-Za-z][A-Za-z0-9]*\s*\["
_OPENING = re.compile(rf"^[ \t]*{_TREE}", re.MULTILINE)
_ROOT = re.compile(_TREE)
_GAME_ROOT = re.compile(r"\(\s*;\s*GM\s*\[", re.IGNORECASE)
_ACTION = re.compile(r"\bP[01]\s*\[", re.IGNORECASE)
_TOKEN = re.compile(r"(?P<name>\w+)\s*(?=\[)|[()\[]|[^\s;()\[]+")
# One pattern for a whole value would take memory for each escape in it.
_VALUE_END = re.compile(r"(?<!\\)(?:\\\\)*\]|\Z")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(rf"({'|'.join(_MONTHS)})\w* ([0-9]{{1,2}})\b.* ([0-9]{{4}})\b")
_ISO_DATE = re.compile(r"([0-9]{4})[-./]([0-9]{2})[-./]([0-9]{2})")
_LONGEST_DATE = 100
_PLAYERS = ("P0", "P1")
_SLOT_SIZES = dict(zip("012345", (1, 1, 2, 2, 3, 3), strict=True))
_ROWS = tuple("123456")
_GOAL_OF = {"0": "P0", "1": "P1"}
_GESTURES = ("start", "pick", "drop", "onboard", "pickb", "dropb", "dropb_r", "move")
_NO_EFFECT = ("time", "ranking", "offerdraw", "declinedraw", "pleaseundo", "dontundo")
_LIKE_AN_ACTION = re.compile(
    rf"\s*(?:[0-9]+\s+)?(?:{'|'.join(_GESTURES)}|done|resign|winontime|acceptdraw)\b", re.IGNORECASE
)
_WORDY = ("C", "GC", "GN", "RE")
"""Properties whose values are sentences."""


class Property(NamedTuple):
    name: str
    value: str
    line: int


def recognises(text: str) -> bool:
    return _OPENING.search(text) is not None


def split(text: str) -> Iterator[GameTree | Excerpt]:
    """The games, and the text around them."""
    tree, at, line = None, 0, 1
    while True:
        start = root.start() if (root := _ROOT.search(text, at)) else len(text)
        stray = _ACTION.search(text, at, start)
        if stray:  # A bracket too many has closed the game, or the next game lacks its own.
            tree = tree or GameTree(line)
            stray_line = line + text.count("\n", at, stray.start())
            tree.fail(stray_line, "an action stands outside the brackets of its game")
        if tree:
            yield tree
        if not stray:
            yield Excerpt(text[at:start], line)
        if not root:
            return
        line += text.count("\n", at, start)
        tree = GameTree(line)
        at = _read_tree(tree, text, start)
        line += text.count("\n", start, at)


def _read_tree(tree: GameTree, text: str, at: int) -> int:
    """Fill in the tree that opens at `at`, and return where it ends.

    The main line is all that comes before the first closing bracket. A variation's gestures may
    stop in the middle of a turn, so it is kept as a comment.
    """
    depth, name, line, counted = 0, "", tree.line, at
    variations_start = 0
    while token := _TOKEN.search(text, at):
        line += text.count("\n", counted, token.start())
        counted, at = token.span()
        if token["name"]:
            name = token["name"].upper()
        elif token[0] == "(":
            if depth and _GAME_ROOT.match(text, counted):
                at = counted
                break
            depth += 1
        elif token[0] == ")":
            depth, variations_start = depth - 1, variations_start or at
            if depth:
                continue
            if _ACTION.search(variations := text[variations_start:counted]):
                tree.properties.append(Property("C", f"Variations: {variations}", line))
            return at
        elif token[0] == "[" and (end := _VALUE_END.search(text, at)):
            value, at = text[at : end.end() - 1], end.end()
            if _ACTION.search(value) and "\\]" not in value:
                tree.fail(line, "the value that opens here has no closing ]")
            elif not variations_start:
                tree.properties.append(Property(name, _ESCAPE.sub(r"\1", value), line))
        else:
            tree.fail(line, f"{quoted(token[0])} is not a property, such as P0[Done]")
    tree.fail(line, "the record is cut short: it has no closing )")
    return at if token else len(text)


def _read_date(value: str) -> str:
    """As PGN writes `Mon Jan 05 10:00:00 GMT 2026`."""
    text = single_spaced(value[:_LONGEST_DATE]).lower()
    if date := _DATE.search(text):
        return f"{date[3]}.{_MONTHS.index(date[1]) + 1:02}.{int(date[2]):02}"
    return ".".join(date.groups()) if (date := _ISO_DATE.search(text)) else "????.??.??"


@dataclass
class GameTree:
    """One game's properties, in order. Nodes do not matter, for a property may repeat in one."""

    line: int
    properties: list[Property] = field(default_factory=list)
    fault: LineError | None = None

    def fail(self, line: int, cause: str) -> None:
        self.fault = self.fault or LineError(line, cause)

    def replay(self, rules: Rules | None) -> Record:
        if self.fault:
            raise self.fault
        is_beginners = self._says(("SU",), "beginner")
        if rules is None:
            is_kept = is_beginners and not self._says(_PLAYERS, "dropb_r")
            rules = Rules.MODERN.with_options(NO_REPLACEMENT) if is_kept else Rules.MODERN
        follower, line = _Follower(rules, is_beginners), self.line
        try:
            for each in self.properties:
                line = each.line
                follower.read(each.name, each.value)
            return follower.record()
        except GygesError as error:
            raise LineError(line, error) from None

    def _says(self, names: tuple[str, ...], word: str) -> bool:
        return any(each.name in names and word in each.value.lower() for each in self.properties)


class _Follower:
    """Follows a game's properties, and holds its moves so far and the turn under way."""

    def __init__(self, rules: Rules, is_beginners: bool) -> None:
        self._replay = Replay(Position.parse("startpos", rules))
        self._tags = {"Site": "Boardspace"}
        self._names: dict[str, str] = {}
        self._south: str | None = None
        self._ending: tuple[str, str] | None = None
        """The player and the verb that ended the game without a goal."""
        self._comments: dict[int, list[str]] = {}
        self._is_beginners = is_beginners
        if is_beginners and rules.no_replacement:
            self._tags["Replacement"] = "no"
        self._hand = Hand(self._replay.position)

    def read(self, name: str, value: str) -> None:
        if name in _PLAYERS:
            self._act(name, value)
        elif name in ("GM", "SU") and not re.match(r"\s*(gyg|[0-9]+\s*$)", value, re.IGNORECASE):
            raise GygesError(f"this is a game of {quoted(value)}, not of Gygès")
        elif name == "GN":
            self._tags["Event"] = value
        elif name == "DT":
            self._tags["Date"] = _read_date(value)
        elif name == "C" and (comment := single_spaced(value)):
            self._comment(comment)
        elif name not in _WORDY and _LIKE_AN_ACTION.match(value):
            raise GygesError(f"{quoted(value)} is an action, but {quoted(name)} is not P0 or P1")

    def _comment(self, text: str) -> None:
        self._comments.setdefault(len(self._replay.moves), []).append(text)

    def record(self) -> Record:
        tags, result, replay = self._tags, UNFINISHED, self._replay
        tags |= {NAME_TAGS[self._side(player)]: name for player, name in self._names.items()}
        if self._hand.has_moved:
            if not self._ending:
                raise GygesError("the last turn has no Done")
            self._comment(f"{replay.position.turn} began a move, and did not confirm it.")
        match None if replay.position.winner else self._ending:
            case player, "resign":
                result, tags["Termination"] = WIN_FOR[self._side(player).opponent], "resignation"
            case player, "winontime":
                result, tags["Termination"] = WIN_FOR[self._side(player)], "time forfeit"
            case _, "acceptdraw":
                result = DRAWN
        record = Record(
            replay.start,
            tuple(replay.moves),
            result=result,
            tags=tags,
            comments={ply: " ".join(texts) for ply, texts in self._comments.items()},
            format="boardspace",
        )
        return with_outcome(record, replay.position)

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
            case ["resign", *_] if self._ending == (player, "resign"):  # The button toggles.
                self._ending = None
            case ["resign" | "winontime" | "acceptdraw" as verb, *_]:
                self._ending = self._ending or (player, verb)
            case ["reset", *_]:
                self._hand = Hand(self._replay.position)
            case ["done", *_]:
                self._finish_turn(player)
            case [verb, *_] if verb in _GESTURES:
                if self._ending:
                    raise GygesError(f"{quoted(action)} comes after the result")
                self._south = self._south or player
                if not self._gesture(words):
                    raise GygesError(f"{quoted(action)} has the wrong words after its verb")
            case [verb, *_] if verb not in _NO_EFFECT:
                raise GygesError(f"{quoted(action)} is not an action that is known here")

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
                hand.replace()
                hand.land(self._square(file, row))
            case _:
                return False
        return True

    def _land(self, file: str, row: str) -> None:
        square = self._square(file, row)
        if square == GOAL:
            self._hand.enter_goal(self._side(_GOAL_OF[row]))
        elif square == self._hand.above and not self._is_beginners:
            self._hand.replace()
        else:
            self._hand.land(square)

    def _square(self, file: str, row: str) -> int:
        if file == "g" and row in _GOAL_OF:
            return GOAL
        if file not in tuple(FILES) or row not in _ROWS:
            raise GygesError(f"{quoted(f'{file.upper()} {row}')} is not a square")
        square = _ROWS.index(row) * WIDTH + FILES.index(file)
        # P0's home is row 6, so the board is turned if P0 is South.
        return SQUARES - 1 - square if self._side("P0") is Side.SOUTH else square

    def _finish_turn(self, player: str) -> None:
        if self._ending or not self._hand.has_moved:
            return
        if self._side(player) is not self._replay.position.turn:
            raise GygesError(f"{player} moves out of turn")
        self._replay.push(self._hand.move())
        self._hand = Hand(self._replay.position)
