"""A game that a person plays: its record, who plays it, and what may be done to it."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import date

from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Side, legality, parse_square, square_name
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED, WIN_FOR
from gyges_engine.records.replay import Replay
from gyges_engine.records.tags import NAME_TAGS

DEFAULT_SKILL = 5
DEFAULT_SECONDS = 1.0

_ENGINE_NAME = "gyges_engine"
_VIA = re.compile(r" ?\[%via((?: [a-f][1-6])+)\]")
"""In a move's comment: the bounces that its player chose, if they are not the shortest route's."""


class PlayedGame:
    """The record is the whole state, so a saved game goes on exactly as it was left."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @classmethod
    def new(cls, start: Position, event: str, day: date | None = None) -> PlayedGame:
        game = cls(Record(start, tags={"Event": event, "Date": f"{day or date.today():%Y.%m.%d}"}))
        game.skill, game.take_back = DEFAULT_SKILL, True
        return game

    @property
    def people(self) -> set[Side]:
        """The sides that the engine does not play."""
        tags = self.record.tags
        return {side for side, tag in NAME_TAGS.items() if tags.get(f"{tag}Type") != "program"}

    @property
    def has_players(self) -> bool:
        """Whether the record says who plays, as one from elsewhere does not."""
        return any(self.record.tags.get(f"{tag}Type") == "human" for tag in NAME_TAGS.values())

    def assign_players(self, people: Set[Side], engine_name: str = _ENGINE_NAME) -> None:
        for side, tag in NAME_TAGS.items():
            name = self.record.tags.get(tag, "?")
            if side not in people:
                name = engine_name
            elif name in ("?", _ENGINE_NAME) or self.record.tags.get(f"{tag}Type") == "program":
                name = str(side)
            self._tag(**{tag: name, f"{tag}Type": "human" if side in people else "program"})

    @property
    def engine_side(self) -> Side | None:
        people = self.people
        return people.pop().opponent if len(people) == 1 else None

    @property
    def skill(self) -> int:
        levels = {str(level): level for level in range(FULL_SKILL + 1)}
        return levels.get(self.record.tags.get("Skill", ""), DEFAULT_SKILL)

    @skill.setter
    def skill(self, level: int) -> None:
        self._tag(Skill=str(level))

    @property
    def seconds(self) -> float:
        """The most that the engine takes for a move."""
        text = self.record.tags.get("MoveSeconds", "")
        return float(text) if re.fullmatch(r"[0-9]{1,99}(\.[0-9]+)?", text) else DEFAULT_SECONDS

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        self._tag(MoveSeconds=f"{seconds:.3f}".rstrip("0").rstrip("."))

    @property
    def take_back(self) -> bool:
        return self.record.tags.get("TakeBack") != "no"

    @take_back.setter
    def take_back(self, applies: bool) -> None:
        self._tag(TakeBack="yes" if applies else "no")

    @property
    def game(self) -> Game:
        return self.record.game(take_back=self.take_back)

    @property
    def turn(self) -> Side:
        return self.record.positions[-1].turn

    @property
    def is_over(self) -> bool:
        return self.record.result != UNFINISHED

    def result_text(self) -> str:
        winners = {result: f"{side} wins" for side, result in WIN_FOR.items()}
        text, cause = winners.get(self.record.result, "Draw"), self.record.tags.get("Termination")
        return f"{text} ({cause})." if cause else f"{text}."

    def play(self, move: Move) -> None:
        """Add a legal move, even a careless one."""
        self.game.push(move, play_on=True)  # This refuses a game that is too long.
        self.record = replace(self.record, moves=(*self.record.moves, move))
        self.adjudicate()

    def written_moves(self) -> list[WrittenMove]:
        """The moves, each with the bounces that its player chose."""
        written = list(map(WrittenMove, self.record.moves))
        for ply, comment in self.record.comments.items():
            if ply and (found := _VIA.search(comment)):
                chosen = written[ply - 1]._replace(via=tuple(map(parse_square, found[1].split())))
                if legality.route(self.record.positions[ply - 1], chosen):
                    written[ply - 1] = chosen
        return written

    def set_moves(self, written: Sequence[WrittenMove]) -> None:
        """Make these the game's moves, and check them. Those that stay keep their annotations."""
        replay, old = Replay(self.record.start), self.record.moves
        kept, routes = 0, {}
        for ply, each in enumerate(written, start=1):
            before = replay.position
            replay.push(each)
            if kept == ply - 1 < len(old) and old[kept] == replay.moves[kept]:
                kept = ply
            elif each.via and _is_detour(before, each):
                routes[ply] = f"[%via {' '.join(map(square_name, each.via))}]"
        self.rewind(kept)
        comments = {**self.record.comments, **routes}
        self.record = replace(self.record, moves=tuple(replay.moves), comments=comments)
        self.adjudicate()

    def without_routes(self) -> Record:
        """The record, with only what people wrote in its comments."""
        comments = {ply: _VIA.sub("", text).strip() for ply, text in self.record.comments.items()}
        return replace(self.record, comments={ply: text for ply, text in comments.items() if text})

    def adjudicate(self) -> None:
        """End the game if the rules do."""
        if not self.is_over and (outcome := self.game.outcome()):
            self.end(outcome.result, str(outcome.termination))

    def resign(self) -> None:
        self.end(WIN_FOR[self.turn.opponent], "resignation")

    def undo(self) -> None:
        """Withdraw a resignation, or else go back to where a person last chose a move."""
        record, plies = self.record, len(self.record.moves)
        if not self.is_over or self.game.outcome():
            turns = [ply for ply in range(plies) if record.positions[ply].turn in self.people]
            if not turns:
                raise GygesError("there is no move to undo")
            plies = turns[-1]
        self.rewind(plies)

    def rewind(self, plies: int) -> None:
        record = self.record
        self.record = replace(
            record,
            moves=record.moves[:plies],
            result=UNFINISHED,
            tags={name: value for name, value in record.tags.items() if name != "Termination"},
            comments={ply: text for ply, text in record.comments.items() if ply <= plies},
            marks={ply: marks for ply, marks in record.marks.items() if ply <= plies},
        )

    def end(self, result: str, termination: str) -> None:
        self.record = replace(self.record, result=result)
        if termination:
            self._tag(Termination=termination)

    def _tag(self, **tags: str) -> None:
        self.record = replace(self.record, tags={**self.record.tags, **tags})


def legal_part(start: Position, moves: Sequence[str]) -> tuple[list[str], str | None]:
    """The moves before the first that cannot be played, and what is wrong with that one."""
    replay = Replay(start)
    for ply, text in enumerate(moves):
        try:
            replay.push(read_move(text))
        except GygesError as error:
            return list(moves[:ply]), f"at ply {ply + 1}, {error}"
    return list(moves), None


def _is_detour(position: Position, written: WrittenMove) -> bool:
    return legality.route(position, written) != legality.route(position, WrittenMove(written.move))
