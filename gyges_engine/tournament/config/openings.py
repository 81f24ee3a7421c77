"""The positions that pairs of games start from. The seed alone decides their order."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import InvalidPositionError
from gyges_engine.game import Game, Position, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.game.move import split_moves
from gyges_engine.game.position_file import is_title, parse_lines

RANDOM_SETUPS = "random"
ENGINES_SET_UP = "engines"

_MOVES = re.compile(r"(?:^|\s)moves(?:\s|$)", re.IGNORECASE)
_SETUP_FIRST = re.compile(r"(?:1\.\s*)?[1-3]{6}(?:\s+[1-3]{6}(?:$|\s+(?![0-9.]{6}))|$)")


@dataclass(frozen=True)
class Openings:
    description: str
    """What the settings record, so that a match cannot be resumed with other openings."""
    positions: Sequence[str]

    @classmethod
    def load(cls, source: str | Path, rules: Rules, seed: int) -> Openings:
        """`source` is `RANDOM_SETUPS`, `ENGINES_SET_UP`, or a file."""
        if source == RANDOM_SETUPS:
            return cls(RANDOM_SETUPS, _all_setups(seed))
        if source == ENGINES_SET_UP:
            return cls(ENGINES_SET_UP, [str(Position.parse("startpos"))])
        positions = [str(position) for position in read_openings(Path(source), rules)]
        checksum = hashlib.sha256("\n".join(positions).encode()).hexdigest()[:16]
        order = sorted(range(len(positions)), key=lambda index: _shuffle_key(seed, index))
        return cls(f"{len(positions)} from a file ({checksum})", [positions[i] for i in order])

    def for_round(self, number: int) -> str:
        """The opening of every pairing's pair in this round, counted from 0."""
        return self.positions[number % len(self.positions)]


def read_openings(path: Path, rules: Rules) -> list[Position]:
    """Each line holds a position, `POSITION moves MOVE...`, or moves from the empty board."""
    read = partial(_read_opening, rules=rules)
    return parse_lines(textfile.read_text(path), path, read, _is_title, noun="opening")


def _is_title(line: str) -> bool:
    start = _MOVES.split(line, maxsplit=1)[0]
    return not _SETUP_FIRST.match(line) and is_title(start)


def _read_opening(line: str, rules: Rules) -> Position:
    start, *moves = ("", line) if _SETUP_FIRST.match(line) else _MOVES.split(line, maxsplit=1)
    game = Game(start or "startpos", rules)
    for move in split_moves(moves):
        game.push(move)
    if outcome := game.outcome():
        raise InvalidPositionError(f"the game is already over: {outcome}")
    return game.position


def _all_setups(seed: int) -> list[str]:
    """All 8,100, shuffled. Mirror images play alike, so they wait until the others are used."""
    rows = ["".join(map(str, setup)) for setup in SETUPS]
    fresh: dict[tuple[str, str], None] = {}
    mirrored = []
    for south, north in sorted(
        product(rows, rows), key=lambda pair: _shuffle_key(seed, " ".join(pair))
    ):
        if (south[::-1], north[::-1]) in fresh:
            mirrored.append((south, north))
        else:
            fresh[south, north] = None
    return [f"{south}/{'000000/' * 4}{north} s" for south, north in (*fresh, *mirrored)]


def _shuffle_key(seed: int, item: object) -> bytes:
    """A sort key that shuffles. Unlike `random.shuffle`, it is the same in every Python."""
    return hashlib.sha256(f"{seed} {item}".encode()).digest()
