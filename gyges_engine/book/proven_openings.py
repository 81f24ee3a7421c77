"""The pairs of set-ups whose result is proven. The proofs are too large to ship; this index is not.

Version 1 is text. After the line `gyges-proven-openings 1`, each line has the rules, South's
set-up, North's, `win` or `loss` for South, the plies, and after a win South's first move.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError
from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import WIDTH
from gyges_engine.game.move import mirror_move
from gyges_engine.game.score import Score
from gyges_engine.game.setups import setup_on

INDEX_FILE = Path(__file__).parent.parent / "data" / "proven-openings.txt"
HEADER = "gyges-proven-openings 1"

_ROW = re.compile(r"(\S+) ([123]{6}) ([123]{6}) (?:win ([0-9]*[13579]) (\S+)|loss ([0-9]*[02468]))")

Setup = tuple[int, ...]


@dataclass(frozen=True)
class ProvenOpening:
    rules: Rules
    south: Setup
    north: Setup
    plies: int
    """The winner scores within so many plies after the set-ups. They are odd if that is South."""
    move: Move | None
    """The first move of South's win."""

    @property
    def winner(self) -> Side:
        return Side.SOUTH if self.plies % 2 else Side.NORTH

    @property
    def result(self) -> str:
        """For South."""
        return "win" if self.winner is Side.SOUTH else "loss"

    @property
    def setups(self) -> tuple[Move, Move]:
        return Move(setup=self.south), Move(setup=self.north)

    def mirrored(self) -> ProvenOpening:
        move = mirror_move(self.move) if self.move else None
        return replace(self, south=self.south[::-1], north=self.north[::-1], move=move)

    def __str__(self) -> str:
        south, north = self.setups
        how = f", by {self.move}" if self.move else ""
        return f"after {south} {north}, {self.winner} wins within {self.plies} plies{how}"


def proven_openings(rules: Rules | str = "classic") -> list[ProvenOpening]:
    """Each pair that is proven under these rules, and its mirror image, in rising order."""
    return [opening for _, opening in sorted(proven_pairs(Rules.parse(rules)).items())]


@functools.cache
def proven_pairs(rules: Rules) -> Mapping[tuple[Setup, Setup], ProvenOpening]:
    """A proof holds wherever the pieces move alike, so with `two-rows` as well as without."""
    proven = [each for each in read_index(INDEX_FILE) if each.rules.flags == rules.flags]
    images = [*(each.mirrored() for each in proven), *proven]
    return {(each.south, each.north): replace(each, rules=rules) for each in images}


def refutation(south: Setup, rules: Rules) -> ProvenOpening | None:
    """North's quickest proven win against a set-up."""
    pairs = (each for each in proven_pairs(rules).values() if each.south == south)
    losses = (each for each in pairs if each.winner is Side.NORTH)
    return min(losses, key=lambda each: each.plies, default=None)


def proof_after(position: Position, setup: Setup) -> ProvenOpening | None:
    """What decides the game once the side to move has set up so: the pair, or a refutation."""
    if position.turn is Side.SOUTH:
        return refutation(setup, position.rules)
    south = setup_on(position.cells, Side.SOUTH).setup or ()
    return proven_pairs(position.rules).get((south, setup))


def proof_at(position: Position) -> ProvenOpening | None:
    """The proof of a position that is a pair of set-ups, with South to move."""
    cells = position.cells
    if position.turn is Side.NORTH or position.winner or any(cells[WIDTH:-WIDTH]):
        return None
    return proven_pairs(position.rules).get((tuple(cells[:WIDTH]), tuple(cells[-WIDTH:])))


def proven_moves(position: Position) -> dict[Move, Score]:
    """The moves whose result the index gives, each with its score for the mover."""
    if not position.in_setup:
        proof = proof_at(position)
        return {proof.move: Score(win=proof.plies)} if proof and proof.move else {}
    side, plies = (0, 2) if position.turn is Side.SOUTH else (1, 1)
    scores = {}
    for setup in sorted({pair[side] for pair in proven_pairs(position.rules)}):
        if proof := proof_after(position, setup):
            sign = 1 if proof.winner is position.turn else -1
            scores[Move(setup=setup)] = Score(win=sign * (proof.plies + plies))
    return scores


def is_lost(position: Position, setup: Setup) -> bool:
    proof = proof_after(position, setup)
    return proof is not None and proof.winner is not position.turn


def read_index(path: Path) -> list[ProvenOpening]:
    """Only a tool writes the index, so it is UTF-8, and reading it delays no move."""
    rows = textfile.content_lines(path.read_text(encoding="utf-8"), path)
    lines = [(number, " ".join(line.lower().split())) for number, line in rows]
    if not lines or lines[0][1] != HEADER:
        raise FileError(f"{path} does not begin with `{HEADER}`")
    openings = []
    for number, line in lines[1:]:
        with textfile.at_line(path, number):
            openings.append(_parse(line))
    return openings


def _parse(line: str) -> ProvenOpening:
    if not (row := _ROW.fullmatch(line)):
        raise GygesError("expected the rules, two set-ups, and `win PLIES MOVE` or `loss PLIES`")
    south, north = (Move.parse(digits).setup or () for digits in (row[2], row[3]))
    move = Move.parse(row[5]) if row[5] else None
    return ProvenOpening(Rules.parse(row[1]), south, north, int(row[4] or row[6]), move)


def index_text(openings: Iterable[ProvenOpening]) -> str:
    rows = ((each.rules, *each.setups, each.result, each.plies, each.move) for each in openings)
    lines = sorted(" ".join(map(str, filter(None, row))) for row in rows)
    return "".join(f"{line}\n" for line in (HEADER, *lines))
