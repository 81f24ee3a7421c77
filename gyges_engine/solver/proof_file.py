"""A proof, and the file that holds it. docs/solver.md describes the format."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from gyges_engine import textfile
from gyges_engine.errors import FileError, GygesError, ProofError, quoted
from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import canonical
from gyges_engine.game.move import mirror_move
from gyges_engine.solver.proof_walk import Walk

VERSION, COMPACT_VERSION = 1, 2
"""Both are current: the first is for reading and for other checkers, and the second is small."""
MAX_STEPS = 100_000_000

_GZIP = b"\x1f\x8b"
_LONGEST_LINE = 200
# A megabyte of gzip can hold a billion blank lines, so their number is bounded.
_SPARE_LINES = 10_000
_SPARE_LINES_A_STEP = 10
_STEP = re.compile(r"([0-3]{36})\s+(\S+)\s+([0-9]{1,6})")
_COMPACT_STEP = re.compile(r"(\S+)\s+([0-9]{1,6})")
_TO_DIGITS = bytes.maketrans(bytes(range(4)), b"0123")
_TO_CELLS = bytes.maketrans(b"0123", bytes(range(4)))


class Step(NamedTuple):
    """On this board the winner plays this move, and scores within this many plies."""

    cells: bytes
    move: Move
    plies: int

    @classmethod
    def parse(cls, text: str) -> Step:
        if not (found := _STEP.fullmatch(text)):
            raise GygesError(f"{quoted(text)} is not a step: 36 digits, a move and the plies")
        return cls(found[1].encode().translate(_TO_CELLS), Move.parse(found[2]), int(found[3]))

    def move_on(self, cells: bytes) -> Move:
        """The move for this step's board, or for its mirror image."""
        return self.move if cells == self.cells else mirror_move(self.move)

    def __str__(self) -> str:
        return f"{self.cells.translate(_TO_DIGITS).decode()} {self.move} {self.plies}"


@dataclass(frozen=True)
class Proof:
    root: Position
    plies: int
    """Odd if the side to move wins, and even if it loses."""
    steps: Sequence[Step]
    lines: Sequence[int] = field(default=(), compare=False)
    """If it was read from a file, where each step stood."""

    @classmethod
    def of_attacks(
        cls, root: Position, plies: int, attacks: Iterable[tuple[bytes, Move, int]]
    ) -> Proof:
        """Of a board and its mirror image, the shorter step serves for both."""
        longest_first = sorted(map(Step._make, attacks), key=lambda step: -step.plies)
        return cls(root, plies, [*{canonical(step.cells): step for step in longest_first}.values()])

    @property
    def winner(self) -> Side:
        return self.root.turn if self.plies % 2 else self.root.turn.opponent

    @property
    def result(self) -> str:
        return "win" if self.plies % 2 else "loss"


def write_proof(proof: Proof, path: textfile.StrPath) -> None:
    """The steps are sorted, because similar lines then compress well."""
    steps = sorted(proof.steps, key=lambda step: step.cells)
    with textfile.replacing(path) as file:
        _pack(file, VERSION, proof, len(steps), map(str, steps))


def compact(proof: Proof) -> bytes:
    """The file of a valid proof without its boards, and without the steps that nothing needs."""
    steps = {canonical(step.cells): step for step in proof.steps}
    lines, walk, file = [], Walk(proof.root, proof.winner), io.BytesIO()
    while walk:
        step = steps[canonical(walk.board)]
        walk.play(move := step.move_on(walk.board))
        lines.append(f"{move} {step.plies}")
    _pack(file, COMPACT_VERSION, proof, len(lines), lines)
    return file.getvalue()


def _pack(file: IO[bytes], version: int, proof: Proof, count: int, steps: Iterable[str]) -> None:
    header = [
        f"gyges-proof {version}",
        f"rules {proof.root.rules}",
        f"position {proof.root}",
        f"{proof.result} {proof.plies}",
        f"steps {count}",
    ]
    with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        packed.writelines(f"{line}\n".encode() for line in chain(header, steps))


def read_proof(path: textfile.StrPath) -> Proof:
    """Raises ProofError, with the line, for a file that is not a whole proof in form."""
    with _reading(path) as reader:
        claim, steps = reader.claim(), list(reader.steps())
        return replace(claim, steps=steps, lines=list(reader.line_of_board.values()))


def read_claim(path: textfile.StrPath) -> Proof:
    """A proof's header and the root's step, if it has one. The file is read no further."""
    with _reading(path) as reader:
        claim = reader.claim()
        root, steps = canonical(claim.root.cells), reader.steps() if claim.plies % 2 else ()
        first = next((step for step in steps if canonical(step.cells) == root), None)
        return replace(claim, steps=[first] if first else [])


@contextmanager
def _reading(path: textfile.StrPath) -> Iterator[_Reader]:
    reader = _Reader(path)
    try:
        yield reader
    except FileError:
        raise
    except GygesError as error:
        raise ProofError(f"{path}, line {reader.number}: {error}") from None


class _Reader:
    def __init__(self, path: textfile.StrPath) -> None:
        self.number = 1
        self.line_of_board: dict[bytes, int] = {}
        self._lines = self._each_line(path)
        self._walk: Walk | None = None

    def claim(self) -> Proof:
        _, version = self._field("gyges-proof")
        if version not in (str(VERSION), str(COMPACT_VERSION)):
            known = f"{VERSION} and {COMPACT_VERSION}"
            raise GygesError(f"its format is version {quoted(version)}; this release reads {known}")
        rules = Rules.parse(self._field("rules")[1])
        root = Position.parse(self._field("position")[1], rules)
        result, plies = self._count("win", "loss")
        if (result == "win") != (plies % 2 == 1):
            raise GygesError("a win takes an odd number of plies, and a loss an even one")
        claim = Proof(root, plies, [])
        if version == str(COMPACT_VERSION):
            self._walk = Walk(root, claim.winner)
        return claim

    def steps(self) -> Iterator[Step]:
        _, count = self._count("steps")
        if count > MAX_STEPS:
            raise GygesError(f"a proof may have at most {MAX_STEPS:,} steps")
        lines = self.line_of_board
        for line in self._lines:
            if len(lines) == count:
                raise GygesError(f"there are more than the {count:,} steps that were announced")
            step = self._step(line)
            if (first := lines.setdefault(canonical(step.cells), self.number)) != self.number:
                raise GygesError(f"line {first} is about the same board, or its mirror image")
            yield step
        if len(lines) < count:
            raise GygesError(f"it is cut short after {len(lines):,} of {count:,} steps")

    def _step(self, line: str) -> Step:
        if self._walk is None:
            return Step.parse(line)
        if not (found := _COMPACT_STEP.fullmatch(line)):
            raise GygesError(f"{quoted(line)} is not a step: a move and the plies")
        step = Step(self._walk.board, Move.parse(found[1]), int(found[2]))
        self._walk.play(step.move)
        return step

    def _field(self, *names: str) -> tuple[str, str]:
        if (line := next(self._lines, None)) is None:
            raise GygesError(f"it is cut short before `{names[0]}`")
        name, value = (*line.split(maxsplit=1), "")[:2]
        if name.lower() not in names:
            raise GygesError(f"expected `{'` or `'.join(names)}`, not {quoted(line)}")
        return name.lower(), value

    def _count(self, *names: str) -> tuple[str, int]:
        name, value = self._field(*names)
        if not re.fullmatch("[0-9]{1,12}", value):
            raise GygesError(f"{quoted(value)} is not a whole number")
        return name, int(value)

    def _each_line(self, path: textfile.StrPath) -> Iterator[str]:
        try:
            with Path(path).open("rb") as file:
                if file.peek(len(_GZIP)).startswith(_GZIP):
                    yield from self._unpacked(gzip.GzipFile(fileobj=file))
                    return
                lines = textfile.content_lines(textfile.read_stream(file, path), path)
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror}") from None
        for self.number, line in lines:
            yield line

    def _unpacked(self, file: gzip.GzipFile) -> Iterator[str]:
        """A line at a time, since a long proof unpacks to more than a text file may hold."""
        spare = _SPARE_LINES
        try:
            for self.number, raw in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                if len(raw) == _LONGEST_LINE:
                    raise GygesError("the line is too long")
                if line := raw.decode("utf-8-sig", "replace").partition("#")[0].strip():
                    spare += _SPARE_LINES_A_STEP
                    yield line
                elif (spare := spare - 1) < 0:
                    raise GygesError("there are too many blank lines and comments")
        except EOFError:
            raise GygesError("the packed data is cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise GygesError(f"the packed data is damaged ({error})") from None
