"""List the proofs in docs/proofs: python tools/index_proofs.py

It writes the package's index of proven openings, and the table beside the proofs. Run it after
adding, replacing or removing a proof by hand. It does not verify them: `make test-slow` does.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer
from script import errors_in_one_line

from gyges_engine import GygesError, Rules, textfile
from gyges_engine.book.proven_openings import ProvenOpening, Setup, index_text, read_index
from gyges_engine.game import Move, Side
from gyges_engine.game.board import WIDTH, is_setup
from gyges_engine.solver.proof_file import Proof, compact, read_claim, read_proof
from gyges_engine.solver.verifier import check

CLONE = Path(__file__).resolve().parents[1]
MOST_BYTES = 15_000_000
"""For all the proofs together, since every clone holds them."""

CloneOption = Annotated[Path, typer.Option(help="The repository that holds the proofs.")]

_TABLE_HEAD = """\
# Proven openings

Each file proves one pair of set-ups, and its mirror image. `tools/index_proofs.py` writes this
page, and [the solver's](../solver.md#openings) says how proofs are made and checked.

| Rules | South | North | Winner | Within plies | First move | Proof |
|---|---|---|---|---|---|---|
"""


def name_of(rules: Rules, south: Setup, north: Setup) -> str:
    return f"{rules}-{Move(setup=south)}-{Move(setup=north)}"


def board_of(south: Setup, north: Setup) -> bytes:
    return bytes(south) + bytes(WIDTH * (WIDTH - 2)) + bytes(north)


def opening_of(proof: Proof) -> ProvenOpening | None:
    """None if the proof does not begin straight after two set-ups on the home rows."""
    root = proof.root
    south, north = tuple(root.cells[:WIDTH]), tuple(root.cells[-WIDTH:])
    if not (is_setup(south) and is_setup(north) and root.turn is Side.SOUTH):
        return None
    opening = ProvenOpening(root.rules, south, north, proof.plies, None)
    if opening.winner is Side.NORTH:
        return opening
    image = opening.mirrored()
    mirrored_cells = board_of(image.south, image.north)
    for cells, move, _ in proof.steps:
        if cells == root.cells:
            return replace(opening, move=move)
        if cells == mirrored_cells:
            return replace(image, move=move).mirrored()
    return None


@dataclass(frozen=True)
class Collection:
    """A repository's proofs, with their index and their table."""

    clone: Path

    @property
    def folder(self) -> Path:
        return self.clone / "docs" / "proofs"

    @property
    def index(self) -> Path:
        return self.clone / "gyges_engine" / "data" / "proven-openings.txt"

    def sizes(self) -> list[int]:
        return [path.stat().st_size for path in self.folder.glob("*.proof")]

    @property
    def room(self) -> int:
        return MOST_BYTES - sum(self.sizes())

    def add(self, path: Path, name: str) -> ProvenOpening | None:
        """Verify and publish the proof of the pair so named. None means that there is no room."""
        target = self.folder / f"{name}.proof"  # A run that was killed may have copied it already.
        check(proof := read_proof(path), str(path))
        if not (opening := opening_of(proof)) or self._path(opening) != target:
            raise GygesError(f"{path} is not a proof of {name}")
        content = compact(proof)
        if len(content) > self.room + (target.stat().st_size if target.exists() else 0):
            return None
        textfile.write_bytes(target, content)
        self._write([*read_index(self.index), opening])
        return opening

    def reindex(self) -> None:
        self._write([self._read(path) for path in self.folder.glob("*.proof")])

    def table(self, openings: Sequence[ProvenOpening]) -> str:
        rows = []
        for each in openings:
            path = self._path(each)
            link = f"[{path.stat().st_size / 1e6:.2f} MB]({path.name})"
            move = f"`{each.move}`" if each.move else ""
            cells = f"`{each.rules}`", *each.setups, each.winner, each.plies, move, link
            rows.append(f"| {' | '.join(map(str, cells))} |\n")
        return _TABLE_HEAD + "".join(sorted(rows))

    def _read(self, path: Path) -> ProvenOpening:
        if not (opening := opening_of(read_claim(path))):
            raise GygesError(f"{path} is not a proof of a pair of set-ups")
        if path != self._path(opening):
            raise GygesError(f"{path} must be named {self._path(opening).name}")
        return opening

    def _path(self, opening: ProvenOpening) -> Path:
        return self.folder / f"{name_of(opening.rules, opening.south, opening.north)}.proof"

    def _write(self, openings: Sequence[ProvenOpening]) -> None:
        """The index comes last: until it lists a proof, a resumed run publishes that again."""
        textfile.write_text(self.folder / "README.md", self.table(openings))
        textfile.write_text(self.index, index_text(openings))


def main(clone: CloneOption = CLONE) -> None:
    """Write the index of proven openings, and docs/proofs/README.md, from the proofs."""
    Collection(clone).reindex()


if __name__ == "__main__":
    with errors_in_one_line():
        typer.run(main)
