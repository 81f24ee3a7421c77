"""A random walk through a study, against a model of it."""

import random

import pytest

from gyges_engine import Position
from gyges_engine.records import Node
from gyges_engine.web.schema import StudyFields
from gyges_engine.web.studies import Study

expect = pytest.importorskip("playwright.sync_api").expect


def listed(node):
    """What follows a node, in the order of the move list."""
    first, *others = node.variations or [None]
    rivals = [each for other in others for each in (other, *listed(other))]
    return [first, *rivals, *listed(first)] if first else []


def outline(root):
    return [([str(step.move) for step in node.path()], node.comment) for node in root.walk()]


class Walk:
    """Each step does the same to the page and to `root`, and leaves both at `node`."""

    def __init__(self, person, site, seed):
        self.person, self.site, self.rng = person, site, random.Random(seed)
        self.root = self.node = Node(Position.parse("standard"))
        self.past, self.future, self.abandoned = [], [], {}

    def snapshot(self):
        return self.root.copy(), [it is self.node for it in self.root.walk()].index(True)

    def edit(self):
        self.past.append(self.snapshot())
        self.future.clear()

    def move(self, person=None):
        position = self.node.position
        taken = {it.position for it in self.root.walk()}
        moves = [it for it in position.safe_moves() if not it.is_goal]
        move = self.rng.choice([it for it in moves if position.play(it) not in taken])
        (person or self.person).type_move(move)
        self.edit()
        self.node = self.node.add(move)

    def branch(self):
        self.node = self.rng.choice(listed(self.root))
        place = [it is self.node for it in listed(self.root)].index(True)
        self.person.pauses()
        self.person.page.locator(".moves button").nth(place).click()
        self.person.keys("ArrowLeft")
        self.node = self.node.parent
        self.check_page()
        self.move()

    def delete(self):
        if self.node.parent and self.node.parent is not self.root:
            self.person.push("Delete from here")
            self.edit()
            self.node.remove()
            self.node = self.node.parent

    def promote(self):
        if firsts := [it for it in self.node.path() if it.parent.variations[0] is not it]:
            self.person.push("Promote the variation")
            self.edit()
            firsts[-1].promote()

    def comment(self):
        self.edit()
        self.node.comment = f"note {self.rng.random():.6f}"
        self.person.push("Comment")
        self.person.page.get_by_label("Text").fill(self.node.comment)
        self.person.push("Done")

    def travel(self, label, source, target):
        if source and source[-1][0].variations:
            self.person.push(label)
            target.append(self.snapshot())
            self.root, place = source.pop()
            self.node = list(self.root.walk())[place]

    def undo(self):
        self.travel("Undo", self.past, self.future)

    def redo(self):
        self.travel("Redo", self.future, self.past)

    def reload(self):
        """Straight after a change, which may be on its way to the server."""
        self.move()
        self.check_page()
        self.person.page.reload()
        self.past, self.future = [], []

    def change_view(self):
        self.person.push("Review")
        self.person.page.wait_for_selector(".report")
        self.check_page()
        self.move()
        self.check_page()
        self.person.push("Analyse")
        self.person.page.wait_for_selector(".engine")
        self.check_page()
        self.person.visits("Rules")
        self.person.visits("Analyse")

    def restart(self):
        self.site.stop()
        self.comment()
        self.site.start()

    def move_in_another_tab(self):
        twin, before = self.person.in_new_tab(), self.node
        self.move(twin)
        self.check_page(twin)
        twin.settles()
        twin.page.close()
        added, self.node = self.node, before
        return added

    def catch_up(self):
        self.move_in_another_tab()
        self.person.comes_back()
        self.check_page()
        self.person.page.reload()
        self.past, self.future = [], []

    def fall_behind(self):
        self.move_in_another_tab().remove()
        self.past.pop()
        self.abandoned = self.site.studies()
        self.move()

    def check_page(self, person=None):
        person, nodes = person or self.person, listed(self.root)
        person.sees_moves(*(str(node.move) for node in nodes))
        place = next((n for n, node in enumerate(nodes) if node is self.node), None)
        if place is None:
            expect(person.page.locator(".moves [aria-current]")).to_have_count(0)
        else:
            expect(person.page.locator(".moves button").nth(place)).to_have_attribute(
                "aria-current", "step"
            )
        assert person.pieces() == {n: it for n, it in enumerate(self.node.position.cells) if it}

    def check_store(self):
        self.person.settles()
        stored = self.site.studies()
        assert self.abandoned.items() <= stored.items()
        (key,) = stored.keys() - self.abandoned.keys()
        assert f"study={key}" in self.person.page.url
        tree = Study.read(StudyFields.model_validate(stored[key])).record().tree()
        assert outline(tree) == outline(self.root)


STEPS = {
    Walk.move: 8,
    Walk.branch: 9,
    Walk.delete: 5,
    Walk.promote: 6,
    Walk.comment: 1,
    Walk.undo: 8,
    Walk.redo: 5,
    Walk.reload: 1,
    Walk.change_view: 1,
    Walk.restart: 1,
    Walk.catch_up: 1,
    Walk.fall_behind: 1,
}


@pytest.mark.parametrize(
    ("seed", "most"),
    [(0, 2), *(pytest.param(seed, 9, marks=pytest.mark.slow) for seed in range(8))],
)
def test_no_node_is_lost_or_misplaced(person, site, seed, most):
    walk = Walk(person, site, seed)
    steps = [step for step, count in STEPS.items() for _ in range(min(count, most))]
    walk.rng.shuffle(steps)
    person.opens("#/analyse")
    for step in [Walk.move, Walk.move, *steps]:
        step(walk)
        walk.check_page()
        walk.check_store()
