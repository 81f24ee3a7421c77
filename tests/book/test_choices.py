"""Backing values up, and the order of moves, on graphs that are made by hand."""

from random import Random

import pytest

from gyges_engine import Game, Move, Position, Score
from gyges_engine.book.book import Book
from gyges_engine.book.book_file import pack, unpack
from gyges_engine.book.choices import back_up
from gyges_engine.book.graph import WIN, as_stored, child_key, code_of, key_of
from gyges_engine.book.plan import Pass, Root, due
from gyges_engine.book.searches import Finding

pytestmark = pytest.mark.usefixtures("proven")

PAIR = "321123 112233"
PASSES = "c1xd1-c1 a6xb6-a6"
DEEP = 32_000_000


def game(line):
    played = Game()
    for move in line.split():
        played.push(move)
    return played


class Sketch:
    def __init__(self):
        self.graph = {}

    def add(self, line, moves, nodes=DEEP, score=None):
        """A position with these glances, whose search chose the first."""
        position = game(line).position
        codes = {code_of(as_stored(position, Move.parse(m))): value for m, value in moves.items()}
        best, value = (0, 0) if position.in_setup else next(iter(codes.items()))
        found = Finding(
            key_of(position), codes, 1000, nodes, best, value if score is None else score
        )
        found.add_to(self.graph)

    @property
    def book(self):
        back_up(self.graph)
        return Book(unpack(pack(self.graph, 0))[0])

    def moves(self, line):
        return {str(each.move): each for each in self.book.moves(game(line).position)}

    def played(self, line, nodes=0):
        book, chance = self.book, Random(0)
        lines = (book.choose(game(line), chance, nodes) for _ in range(30))
        return {each and str(each.pv[0]) for each in lines}

    def due(self, line, number):
        back_up(self.graph)
        owed = due(self.graph, [Root(Game(game(line).position))], Pass.numbered(number, DEEP))
        return {task.key: task for _, task in owed}


@pytest.fixture
def sketch():
    return Sketch()


def test_a_deeper_refutation_reaches_the_set_ups(sketch):
    sketch.add("", {"321123": 0})
    sketch.add("321123", {"112233": 10, "121233": -20})
    sketch.add(PAIR, {"a1-a4": -10, "b1-b3": -30})
    assert next(iter(sketch.moves("321123"))) == "112233"
    sketch.add(f"{PAIR} b1-b3", {"a6-a5": -300})
    assert sketch.moves(PAIR)["b1-b3"].cp == sketch.moves("321123")["112233"].cp == 300
    assert next(iter(sketch.moves("321123"))) == "121233"
    assert sketch.moves("")["321123"].cp == 20


def test_a_shallow_search_does_not_overrule_a_deep_one(sketch):
    sketch.add(PAIR, {"a1-a4": 10, "b1-b3": 0})
    sketch.add(f"{PAIR} a1-a4", {"a6-a5": 500}, nodes=DEEP // 8)
    sketch.add(f"{PAIR} b1-b3", {"a6-a5": -500}, nodes=DEEP // 8)
    found = [(move, each.cp, each.nodes) for move, each in sketch.moves(PAIR).items()]
    assert found == [("a1-a4", 10, DEEP), ("b1-b3", 10, DEEP // 8)]


@pytest.mark.parametrize(
    ("south", "north", "value"), [(-80, -90, 0), (70, -90, 70), (-80, 60, -60)]
)
def test_passing_for_ever_is_a_draw(sketch, south, north, value):
    sketch.add(PAIR, {"c1xd1-c1": 25, "a1-a4": south})
    sketch.add(f"{PAIR} a1-a4", {"a6-a5": -south})
    sketch.add(f"{PAIR} c1xd1-c1", {"a6xb6-a6": 25, "a6-a5": north})
    sketch.add(f"{PAIR} c1xd1-c1 a6-a5", {"a1-a4": -north})
    assert next(iter(sketch.moves(PAIR).values())).cp == value


def test_a_loss_is_proven_only_if_the_moves_that_are_not_listed_lose_too(sketch):
    sketch.add("321123", {"112233": 0})
    sketch.add(PAIR, {"a1-a4": 0})
    sketch.add(f"{PAIR} a1-a4", {"a6-a5": WIN - 9}, nodes=1000)
    assert sketch.moves(PAIR)["a1-a4"].score == Score(win=-10)
    assert sketch.moves("321123")["112233"].tier == "winning"
    assert sketch.played(PAIR) == {None}
    assert sketch.due(PAIR, 5)[key_of(game(PAIR).position)].left_out == {
        key_of(game(f"{PAIR} a1-a4").position)
    }
    sketch.add(PAIR, {"b1-b3": 6 - WIN})
    assert sketch.moves("321123")["112233"].score == Score(win=11)


def test_a_pass_does_not_put_off_a_proven_loss_for_ever(sketch):
    sketch.add("321123", {"112233": 0})
    sketch.add(PAIR, {"a1-a4": 6 - WIN, "c1xd1-c1": 0})
    sketch.add(f"{PAIR} c1xd1-c1", {"a6xb6-a6": 0}, nodes=1000)
    assert sketch.moves("321123")["112233"].score == Score(win=7)


def test_a_published_proof_is_a_leaf(sketch, proven):
    proven("classic 321123 112233 win 41 a1-a4")
    assert list(sketch.moves("321123 332211")) == ["f1-f4"]
    sketch.add(PAIR, {"b1-b3": 150})
    first, second = sketch.moves(PAIR).values()
    assert (first.tier, first.score, first.proven.plies) == ("won", Score(win=41), 41)
    assert (second.tier, second.proven) == ("winning", None)
    assert not sketch.due(PAIR, 9)


def draws(sketch):
    """Three replies that all hold: a plain one, one that sets a trap, and a risky one."""
    sketch.add("321123", {"112233": 0, "121233": 0, "122133": 0})
    sketch.add(PAIR, {"a1-a4": 0, "b1-b3": 0})
    sketch.add("321123 121233", {"a1-a4": 0, "b1-b3": 0})
    sketch.add("321123 121233 b1-b3", {"a6-a5": 168})
    sketch.add("321123 122133", {"a1-a4": 0})
    sketch.add("321123 122133 a1-a4", {"a6-a5": 0, "d6-d5": 0})
    sketch.add("321123 122133 a1-a4 d6-d5", {"b1-b3": 168})


def test_draws_rank_by_who_is_likely_to_go_wrong(sketch):
    draws(sketch)
    found = sketch.moves("321123")
    assert list(found)[::2] == ["121233", "112233", "122133"]
    assert {(each.cp, each.tier) for each in found.values()} == {(0, "level")}
    assert found["121233"].trap == found["122133"].risk == pytest.approx(0.21, abs=0.01)
    assert sketch.played("321123") == {"121233", "332121"}


def test_a_lead_at_a_glance_is_checked_first_and_not_yet_played(sketch):
    sketch.add("321123", {"112233": 0, "121233": 90})
    sketch.add(PAIR, {"a1-a4": 0})
    assert sketch.played("321123") == {"112233", "332211"}
    assert sketch.due("321123", 3)[key_of(game("321123 121233").position)].nodes == DEEP


def test_a_first_move_is_played_only_if_it_was_checked_more_deeply(sketch):
    sketch.add(PAIR, {"a1-a4": 0})
    assert sketch.played(PAIR, nodes=DEEP - 1) == {"a1-a4"}
    assert sketch.played("321123 332211", nodes=1) == {"f1-f4"}
    assert sketch.played(PAIR, nodes=DEEP) == sketch.played(f"{PAIR} {PASSES}") == {None}


def test_it_never_passes(sketch):
    sketch.add(PAIR, {"c1xd1-c1": 0, "a1-a4": -200})
    assert sketch.played(PAIR) == {None}
    sketch.add(f"{PAIR} a1-a4", {"a6-a5": 0})
    assert sketch.played(PAIR) == {"a1-a4"}


def test_later_passes_go_further_and_no_deeper_than_the_cap(sketch):
    sketch.add(PAIR, {"a1-a4": 0, "b1-b3": -150})
    first, second = (key_of(game(f"{PAIR} {move}").position) for move in ("a1-a4", "b1-b3"))
    assert {key: task.nodes for key, task in sketch.due(PAIR, 3).items()} == {first: DEEP // 4}
    assert {key: task.nodes for key, task in sketch.due(PAIR, 9).items()} == {
        first: DEEP,
        second: DEEP,
    }


def test_on_two_rows_a_long_search_finds_its_own_reply(sketch):
    start = Position.parse("startpos", "classic+two-rows")
    half = start.play(south := Move.parse("321123"))
    reply = code_of(Move.parse("000300/132120"))
    Finding(key_of(start), {code_of(south): 0}, 1000, 1000).add_to(sketch.graph)
    Finding(key_of(half), {reply: 0}, 1000, 1000).add_to(sketch.graph)

    def knows(position, nodes):
        return sketch.book.choose(Game(position), Random(0), nodes) is not None

    assert not knows(half, 0)
    Finding(child_key(key_of(half), reply), {}, 1000, 50_000).add_to(sketch.graph)
    assert knows(half, 100_000) and not knows(half, DEEP) and knows(start, DEEP)


def test_a_two_row_set_up_mirrors_row_by_row(sketch):
    start = Position.parse("startpos", "classic+two-rows")
    Finding(key_of(start), {code_of(Move.parse("132120/000300")): 5}, 1, 1).add_to(sketch.graph)
    assert [str(each.move) for each in sketch.book.moves(start)] == [
        "021231/003000",
        "132120/000300",
    ]
