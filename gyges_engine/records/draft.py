"""A game's tags and tokens as they were read, before its moves are checked."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from gyges_engine.errors import GygesError, IllegalMoveError, quoted
from gyges_engine.game import Position, Rules, Side
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.limits import MAX_LINE
from gyges_engine.records import endings
from gyges_engine.records import tags as pgn_tags
from gyges_engine.records.errors import Excerpt, LineError
from gyges_engine.records.movetext import Token, TreeBuilder
from gyges_engine.records.record import Format, Record
from gyges_engine.records.replay import with_outcome, with_two_rows_if_needed
from gyges_engine.records.sites import abstractplay, gyges_online, leroy
from gyges_engine.records.tree import Node

_SITE_RULES = {"abstractplay": Rules.MODERN, "gyges-online": Rules.HELIOS, "leroy": Rules.MODERN}


@dataclass
class Draft:
    format: Format = "moves"
    strict: bool = False
    tags: dict[str, Excerpt] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    plies: int = 0
    """How many moves the main line has."""
    endings: list[Excerpt] = field(default_factory=list)
    """The result after the moves, and words such as `resigns`."""
    fault: LineError | None = None
    """The first thing that could not be read. No token is kept after it."""
    has_header: bool = False

    def __bool__(self) -> bool:
        return bool(self.tags or self.plies or self.fault)

    def has_tag(self, name: str) -> bool:
        return _key(name) in self.tags

    def add_tag(self, name: str, value: Excerpt) -> None:
        """A tag that comes again keeps both values, unless a game can have only one."""
        name = _key(name)
        first = self.tags.get(name)
        if first is None or not pgn_tags.is_known(first.text):
            self.tags[name] = value
        elif value.text != first.text and pgn_tags.is_known(value.text):
            if name in pgn_tags.SINGLE:
                self.fail(value.line, f"the tag {name} has another value on line {first.line}")
            elif len(first.text) < MAX_LINE // 4:
                self.tags[name] = Excerpt(f"{first.text}, {value.text}", first.line)
            else:
                self.fail(value.line, f"the tag {name} is too long")

    def add(self, token: Token) -> None:
        if self.fault is None:
            self.tokens.append(token)

    def fail(self, line: int, cause: object) -> None:
        self.fault = self.fault or LineError(line, cause)

    def replay(self, rules: Rules | None) -> Record:
        """Raises LineError for whatever is wrong first."""
        tags = pgn_tags.normalised({name: value.text for name, value in self.tags.items()})
        root = Node(self._start(rules, tags))
        TreeBuilder(root, self._play, strict=self.strict).build(self.tokens)
        if self.fault:
            raise self.fault
        last = [root, *root.mainline()][-1].position
        if cause := endings.termination(self.endings):
            tags.setdefault("Termination", cause)
        if rules and not rules.no_replacement and _forbids_replacing(tags):
            del tags["Replacement"]  # Or it would override these rules when read again.
        claims = [self.tags["Result"]] if "Result" in self.tags else []
        result = endings.agreed_result(claims + self.endings, last.turn)
        format = "pgn" if self.format == "moves" and self.has_header else self.format
        with _at_line_of(result):
            record = Record(root.position, result=result.text, tags=tags, format=format)
            return with_outcome(record.with_tree(root, copy=False), last)

    def _start(self, imposed: Rules | None, tags: dict[str, str]) -> Position:
        for name, value in self.tags.items():
            if name in pgn_tags.INTERPRETED:
                with _at_line_of(value):
                    pgn_tags.check_readable(name, value.text)
        rules = imposed or self._own_rules(tags)
        fen = self.tags.get("FEN", Excerpt("startpos", 0))
        with _at_line_of(fen):
            start = Position.parse(fen.text, rules)
        if imposed or self.strict or "Rules" in self.tags:
            return start
        return with_two_rows_if_needed(start, self._moves())

    def _own_rules(self, tags: dict[str, str]) -> Rules:
        rules = _SITE_RULES.get(self.format, Rules.CLASSIC)
        if named := self.tags.get("Rules"):
            with _at_line_of(named):
                rules = Rules.parse(named.text)
        if _forbids_replacing(tags) and all(each.move.drop is None for each in self._moves()):
            return rules.with_options(NO_REPLACEMENT)
        return rules

    def _moves(self) -> Iterator[WrittenMove]:
        """The moves that can be read without a position, those of variations included."""
        for token in self.tokens:
            if token.kind == "move":
                with suppress(GygesError):
                    yield self._read(token.text, Side.SOUTH)

    def _read(self, move: str, mover: Side) -> WrittenMove:
        if self.format == "abstractplay":
            return abstractplay.read(move, mover)
        if self.format == "gyges-online":
            return gyges_online.read(move)
        return leroy.read(move) if self.format == "leroy" else read_move(move)

    def _play(self, node: Node, move: str) -> Node:
        try:
            return node.append(self._read(move, node.position.turn))
        except IllegalMoveError as error:
            if self.format in ("abstractplay", "leroy") and not move.isdigit():
                ours = "on our rows" if self.format == "abstractplay" else "in our notation"
                raise IllegalMoveError(f"{quoted(move)}, or {ours} {error}") from None
            raise


def _key(name: str) -> str:
    """One game may have `White` and `white`, but only one `Result` in any letter case."""
    usual = pgn_tags.spelling(name)
    return usual if usual in pgn_tags.INTERPRETED else name


def _forbids_replacing(tags: dict[str, str]) -> bool:
    return tags.get("Replacement", "").strip().lower() == "no"


@contextmanager
def _at_line_of(word: Excerpt) -> Iterator[None]:
    try:
        yield
    except GygesError as error:
        raise LineError(word.line, error) from None
