"""One game at the terminal: its record, who plays it, and what may be done to it."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Side
from gyges_engine.records import Record
from gyges_engine.records.record import UNFINISHED, WIN_FOR
from gyges_engine.records.tags import NAME_TAGS

DEFAULT_SKILL = 5

_ENGINE_NAME = "gyges_engine"


class Session:
    """The record is the whole state, so a saved game goes on exactly as it was left."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @property
    def people(self) -> set[Side]:
        """The sides that the engine does not play."""
        tags = self.record.tags
        return {side for side, tag in NAME_TAGS.items() if tags.get(f"{tag}Type") != "program"}

    @property
    def has_players(self) -> bool:
        """Whether the record says who plays, as one from elsewhere does not."""
        return any(self.record.tags.get(f"{tag}Type") == "human" for tag in NAME_TAGS.values())

    def assign_players(self, people: Set[Side]) -> None:
        for side, tag in NAME_TAGS.items():
            name = self.record.tags.get(tag, "?")
            if side not in people:
                name = _ENGINE_NAME
            elif name in ("?", _ENGINE_NAME):
                name = str(side)
            self._tag(**{tag: name, f"{tag}Type": "human" if side in people else "program"})

    @property
    def skill(self) -> int:
        levels = {str(level): level for level in range(FULL_SKILL + 1)}
        return levels.get(self.record.tags.get("Skill", ""), DEFAULT_SKILL)

    @skill.setter
    def skill(self, level: int) -> None:
        self._tag(Skill=str(level))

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

    def verdict(self) -> str:
        winners = {result: f"{side} wins" for side, result in WIN_FOR.items()}
        verdict, cause = (
            winners.get(self.record.result, "Draw"),
            self.record.tags.get("Termination"),
        )
        return f"{verdict} ({cause})." if cause else f"{verdict}."

    def play(self, move: Move) -> None:
        """Add a legal move, even a careless one."""
        self.game.push(move, play_on=True)  # This refuses a game that is too long.
        self.record = replace(self.record, moves=(*self.record.moves, move))
        self.adjudicate()

    def adjudicate(self) -> None:
        """End the game if the rules do."""
        if not self.is_over and (outcome := self.game.outcome()):
            self._end(outcome.result, str(outcome.termination))

    def resign(self) -> None:
        self._end(WIN_FOR[self.turn.opponent], "resignation")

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

    def _end(self, result: str, termination: str) -> None:
        self.record = replace(self.record, result=result)
        self._tag(Termination=termination)

    def _tag(self, **tags: str) -> None:
        self.record = replace(self.record, tags={**self.record.tags, **tags})
