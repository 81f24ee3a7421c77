"""What the engine takes from the book, and from the index of proven openings."""

import pytest
from engine.oracle import STANDARD, game_through

from gyges_engine import Engine, Game, Limit, Line, Move, Position, Score
from gyges_engine.book.book import Book
from gyges_engine.book.proven_openings import proven_openings

BOOK_LINE = Line(Score(cp=7), (Move.parse("c1-c2"),))


def after(*moves, rules="classic"):
    game = Game("startpos", rules)
    for move in moves:
        game.push(move)
    return game


@pytest.mark.parametrize("rules", ["classic", "modern", "helios+two-rows"])
def test_every_proven_opening_has_its_result_before_and_after_the_winning_move(engine, rules):
    for opening in proven_openings(rules):
        game = after(*opening.setups, rules=rules)
        for asked in game, game.position:
            line = engine.analyse(asked, Limit(depth=1), multipv=2).lines[0]
            assert (line.score, line.shortest) == (Score(win=opening.plies), False)
            assert [*map(game.position.play, line.pv)] == [game.position.play(opening.move)]
        game.push(opening.move)
        assert 1 - opening.plies <= engine.analyse(game, Limit(depth=1)).score.win < 0


def test_a_proven_loss_bounds_every_line(engine, proven):
    proven("classic 321123 321123 loss 30")
    lines = engine.analyse(STANDARD, Limit(depth=2, nodes=50_000), multipv=3, prove=True).lines
    assert [line.text for line in lines] == ["loss within 30"] * 3


def test_a_proof_says_nothing_of_other_moves_or_of_a_game_that_repeats(engine, proven):
    proven("classic 321123 321123 win 31 c1-c2")
    limit, passed = Limit(depth=1), STANDARD.play("c1xd1-c1")
    assert engine.analyse(STANDARD, limit).score == Score(win=31)
    assert engine.analyse(STANDARD, limit, root_moves=["a1-a4"]).score.win is None
    assert engine.analyse(game_through(STANDARD, passed), limit).score.win is None
    assert engine.analyse(game_through(STANDARD, passed, STANDARD), limit).score.win is None


@pytest.fixture
def asked_nodes(monkeypatch):
    """The book has a move for every position. This lists how deep a search it had to beat."""
    asked = []

    def choose(book, game, random, nodes=0):
        asked.append(nodes)
        return BOOK_LINE

    monkeypatch.setattr(Book, "choose", choose)
    return asked


@pytest.mark.parametrize(
    ("limit", "nodes"), [(Limit(nodes=500), 500), (Limit(time=0.5, depth=1), 5_000_000)]
)
def test_the_book_plays_the_first_moves(asked_nodes, limit, nodes):
    analysis = Engine(hash_mb=1, own_book=True).analyse(after("321123", "321123"), limit)
    assert (analysis.lines, analysis.nodes, asked_nodes) == ((BOOK_LINE,), 0, [nodes])


@pytest.mark.parametrize(
    ("settings", "limit", "options"),
    [
        ({"own_book": False}, Limit(nodes=500), {}),
        ({"skill": 19}, Limit(nodes=500), {}),
        ({}, Limit(depth=1), {}),
        ({}, Limit(nodes=500), {"prove": True}),
        ({}, Limit(nodes=500), {"multipv": 2}),
    ],
)
def test_other_searches_leave_the_first_moves_alone(asked_nodes, settings, limit, options):
    engine = Engine(hash_mb=1, **{"own_book": True} | settings)
    assert engine.analyse(after("321123", "321123"), limit, **options).nodes
    assert engine.analyse(Position.parse("standard"), Limit(nodes=500)).nodes
    assert asked_nodes == []
