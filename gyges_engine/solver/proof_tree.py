"""The top of a long proof: a best-first proof-number search, whose leaves are whole tasks.

Its numbers and thresholds follow the rules of the kernel's search, which goes on below the leaves.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gyges_engine.game import Move, Position
from gyges_engine.game.board import canonical
from gyges_engine.game.position import advance
from gyges_engine.prover.priors import ATTACKER_RATIOS, DEFENDER_RATIOS
from gyges_engine.solver.proof_file import Step

_SURCHARGE = DEFENDER_RATIOS["surcharge"]
_LEAST_GROWTH = 1.25


@dataclass(eq=False, slots=True)
class Node:
    position: Position
    attacks: bool
    """The side to move is the one whose win is to be proven."""
    parent: Node | None = None
    move: Move | None = None
    proof_number: float = 1
    disproof_number: float = 1
    plies: int = 0
    """The length of its proof, or 0 while it has none."""
    has_work: bool = True
    """It is, or it has below it, an open leaf that no task is working on."""
    children: dict[Move, Node] = field(default_factory=dict)

    @property
    def is_settled(self) -> bool:
        return self.proof_number == 0 or self.disproof_number == 0

    def thresholds(self) -> tuple[float, float]:
        """The proof and disproof number at which another leaf would become the most promising."""
        if (parent := self.parent) is None:
            return math.inf, math.inf
        for_proof, for_disproof = parent.thresholds()
        rivals = [each for each in parent.children.values() if each.has_work and each is not self]
        if parent.attacks:
            rival = min((each.proof_number for each in rivals), default=math.inf)
            for_proof = min(for_proof, rival * ATTACKER_RATIOS["patience"])
            for_disproof += self.disproof_number - parent.disproof_number
        else:
            rival = min((each.disproof_number for each in rivals), default=math.inf)
            for_disproof = min(for_disproof, rival * DEFENDER_RATIOS["patience"])
            for_proof = self.proof_number + (for_proof - parent.proof_number) / _SURCHARGE
        return (
            max(for_proof, self.proof_number * _LEAST_GROWTH),
            max(for_disproof, self.disproof_number * _LEAST_GROWTH),
        )

    def lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent


class ProofTree:
    """Transpositions are separate nodes, so a repetition refutes only the line that it is in.

    They share their proofs through `steps`.
    """

    def __init__(self, position: Position, attacks: bool) -> None:
        self.root = Node(position, attacks)
        self.steps: dict[bytes, Step] = {}

    def find(self, path: Iterable[Move]) -> Node | None:
        """The node that these moves lead to, if the tree has it."""
        node = self.root
        for move in path:
            if move not in node.children:
                return None
            node = node.children[move]
        return node

    def take_leaf(self) -> Node | None:
        """The most promising leaf that is not being worked on."""
        while (node := self.root).has_work:
            while node.children:
                number = "proof_number" if node.attacks else "disproof_number"
                free = (child for child in node.children.values() if child.has_work)
                node = min(free, key=lambda child: getattr(child, number))
            if node.attacks and (step := self.step_for(node.position)):
                self.prove(node, step.plies, ())
            else:
                node.has_work = False
                self._back_up(node)
                return node
        return None

    def step_for(self, attack: Position) -> Step | None:
        return self.steps.get(canonical(attack.cells))

    def prove(self, node: Node, plies: int, steps: Iterable[Step]) -> None:
        for step in steps:
            self._keep(step)
        node.plies, node.proof_number, node.disproof_number = plies, 0, math.inf
        node.has_work = False
        self._back_up(node)

    def refute(self, node: Node) -> None:
        node.proof_number, node.disproof_number, node.has_work = math.inf, 0, False
        self._back_up(node)

    def pause(self, leaf: Node, proof_number: float, disproof_number: float) -> None:
        """Give a leaf new numbers, and leave it open for another task."""
        if leaf.children or leaf.is_settled or not min(proof_number, disproof_number) > 0:
            raise ValueError("only an open leaf can pause")
        leaf.proof_number, leaf.disproof_number, leaf.has_work = proof_number, disproof_number, True
        self._back_up(leaf)

    def split(self, node: Node, children: Iterable[tuple[Move, float, float]]) -> None:
        """Give a leaf its children, each with its proof and disproof numbers."""
        earlier = {each.position for each in node.lineage()}
        for move, proof_number, disproof_number in children:
            after = advance(node.position, move)
            child = Node(after, not node.attacks, node, move, proof_number, disproof_number)
            if after in earlier:
                child.proof_number, child.disproof_number = math.inf, 0
            child.has_work = not child.is_settled
            node.children[move] = child
        self._back_up(node)

    def _keep(self, step: Step) -> None:
        """Of two steps for a board, the shorter serves wherever the longer did."""
        key = canonical(step.cells)
        if key not in self.steps or step.plies < self.steps[key].plies:
            self.steps[key] = step

    def _back_up(self, leaf: Node) -> None:
        for node in leaf.lineage():
            if not (children := node.children.values()):
                continue
            for_proof, for_disproof = (min, sum) if node.attacks else (sum, min)
            node.proof_number = for_proof([child.proof_number for child in children])
            node.proof_number *= 1 if node.attacks else _SURCHARGE
            node.disproof_number = for_disproof([c.disproof_number for c in children])
            node.has_work = not node.is_settled and any(child.has_work for child in children)
            if node.proof_number == 0 and node.attacks:
                move = min(
                    (move for move, child in node.children.items() if child.plies),
                    key=lambda move: node.children[move].plies,
                )
                node.plies = node.children[move].plies + 1
                self._keep(Step(node.position.cells, move, node.plies))
            elif node.proof_number == 0:
                node.plies = max(child.plies for child in children) + 1
