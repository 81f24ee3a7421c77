"""Checking a proof, with the plain move generator and nothing of the solver.

Each step is checked alone: its move is legal, and every reply either lets the winner score or leads
to a step of at least two plies fewer. The plies cannot fall for ever, so the winner scores, and no
position repeats on the way.
"""

from gyges_engine.errors import GygesError, ProofError
from gyges_engine.game import Position
from gyges_engine.game.board import canonical
from gyges_engine.game.replies import Escape, defences
from gyges_engine.solver.proof_file import Proof, read_proof
from gyges_engine.textfile import StrPath


def verify(path: StrPath) -> tuple[Position, int]:
    """The position that a valid proof is about, and its plies: odd if the side to move wins.

    Any other proof raises ProofError, which gives the place and the reason.
    """
    proof = read_proof(path)
    check(proof, str(path))
    return proof.root, proof.plies


def check(proof: Proof, name: str) -> None:
    checker, place = _Checker(proof), "its claim"
    try:
        checker.check_claim()
        for number in range(len(proof.steps)):
            place = checker.place(number)
            checker.check_step(number)
    except GygesError as error:
        raise ProofError(f"{name}, {place}: {error}") from None


class _Checker:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._numbers = {canonical(step.cells): n for n, step in enumerate(proof.steps)}

    def place(self, number: int) -> str:
        lines = self._proof.lines
        return f"line {lines[number]}" if lines else f"step {number + 1}"

    def check_claim(self) -> None:
        root, plies, winner = self._proof.root, self._proof.plies, self._proof.winner
        if root.in_setup:
            raise GygesError("a proof begins after the set-up")
        if root.winner:
            if root.winner is not winner:
                raise GygesError(f"{root.winner} has already won")
        elif root.turn is not winner:
            self._check_defences(root, plies)
        elif defences(root) is not Escape.GOAL and (gap := self._gap(root.cells, plies)):
            raise GygesError(f"for {root} {gap}")

    def check_step(self, number: int) -> None:
        cells, move, plies = self._proof.steps[number]
        if plies % 2 == 0:
            raise GygesError("a win takes an odd number of plies")
        after = Position(cells, self._proof.winner, self._proof.root.rules).play(move)
        if not after.winner:
            self._check_defences(after, plies - 1, f"after {move}, ")

    def _check_defences(self, position: Position, plies_left: int, context: str = "") -> None:
        if plies_left < 2:
            raise GygesError(f"{context}no plies are left to score in")
        found = defences(position)
        if isinstance(found, Escape):
            raise GygesError(f"{context}{position.turn} {found.value}")
        for cells in found:
            if gap := self._gap(cells, plies_left - 1):
                move = next(m for m in position.legal_moves() if position.play(m).cells == cells)
                raise GygesError(f"{context}{position.turn} can reply {move}, and then {gap}")

    def _gap(self, cells: bytes, plies_left: int) -> str | None:
        """Why the proof does not show a win from this board in the plies left; None if it does."""
        number = self._numbers.get(canonical(cells))
        if number is None:
            return "the proof has no step"
        if (needed := self._proof.steps[number].plies) > plies_left:
            return (
                f"{self.place(number)} needs {needed} plies where {plies_left} are left: "
                "the proof is too slow, or goes round in a circle"
            )
        return None
