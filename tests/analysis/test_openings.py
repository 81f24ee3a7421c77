from gyges_engine import Move, Position
from gyges_engine.analysis import Explorer, book_moves
from gyges_engine.book.choices import TIERS
from gyges_engine.records import parse_records

START = Position.parse("startpos")


def tallies(explorer, position):
    return [(str(move), *counts) for move, *counts in explorer.moves(position)]


def test_the_book_ranks_for_the_mover():
    souths = book_moves(START)
    norths = book_moves(START.play(souths[0].move))
    assert (souths[0].cp, souths[0].south_chance) == (norths[0].cp, norths[0].south_chance)
    for listed in souths, norths:
        assert [each.tier for each in listed] == sorted(
            (it.tier for it in listed), key=TIERS.index
        )[::-1]
    ranks = {each.move: each.rank for each in souths}
    assert all(ranks[Move(setup=move.setup[::-1])] == rank for move, rank in ranks.items())
    assert book_moves(Position.parse("123000/000000/000000/000000/000000/000321")) == []


def test_results_are_counted_by_position():
    games = """321123 321123 c1-c2 c6-c5 d1-d2 d6-d5 1-0
        321123 321123 d1-d2 c6-c5 c1-c2 d6-d5 (a6-a3) 0-1
        321123 321123 d1-d2 *
        123321 321123 1/2-1/2"""
    records = list(parse_records(games))
    explorer = Explorer(records)
    assert tallies(explorer, START) == [("321123", 3, 1, 0, 1), ("123321", 1, 0, 1, 0)]
    assert tallies(explorer, records[0].positions[5]) == [("d6-d5", 2, 1, 0, 1)]
    assert tallies(explorer, records[0].positions[6]) == []


def test_a_game_counts_once_and_under_any_rules_that_allow_the_move():
    explorer = Explorer(parse_records("321123 321123" + " c1xd1-c1 c6xd6-c6" * 2))
    assert tallies(explorer, Position.parse(rules="modern")) == [("c1xd1-c1", 1, 0, 1, 0)]
    assert tallies(explorer, Position.parse(rules="modern+no-replacement")) == []
