"""The book against long searches and against the release's: `pytest bench/test_book.py -s`.

GYGES_BOOK names another book to measure.
"""

import subprocess
from collections import Counter
from random import Random

import pytest
from racing import RELEASE, needs_a_release

from gyges_engine import Engine, Game, Limit, Position, Rules, Side
from gyges_engine.book.book import Book, default_book
from gyges_engine.book.graph import mirrored
from gyges_engine.tournament.statistics.estimates import elo

NODES = 30_000_000
ERROR = 0.2

BOOK_PATH = """
from importlib.resources import files
print(files("gyges_engine") / "data" / "setups.book")
"""
PAIRS = 180
MOVE_NODES = 50_000, 500_000
MOST_PLIES = 200


def first_replies(rules):
    """South's set-ups, with the reply to each.

    The book searched one of two mirror images. This gives the other, which is searched differently.
    """
    book, start = default_book(), Position.parse("startpos", rules)
    for south in book.moves(start):
        if south.move.setup >= mirrored(south.move).setup:
            yield south, book.moves(start.play(south.move))[0]


def test_contents(benchmark):
    """What the book has had, and what it says. A position counts with its last search only."""
    graph = benchmark.pedantic(default_book).graph
    print(f"\n{len(graph):,} positions, {sum(node.nodes for node in graph.values()):,} nodes")
    for rules in Rules.COMBINATIONS:
        setups, replies = zip(*first_replies(rules), strict=True)
        tiers = Counter(each.tier for each in setups)
        millions = Counter(round(each.nodes / 1e6, 1) for each in replies if not each.score.win)
        print(f"{rules}: South is {dict(tiers)}, by million nodes {dict(sorted(millions.items()))}")


@pytest.mark.parametrize("rule_sets", [("classic", "modern")], ids="+".join)
def test_first_replies(benchmark, target, rule_sets):
    engine = Engine()

    def surprises():
        """South's chance by the long search, less the book's."""
        for rules in rule_sets:
            for south, reply in first_replies(rules):
                engine.new_game()
                position = Position.parse("startpos", rules).play(south.move).play(reply.move)
                chance = engine.analyse(position, Limit(nodes=NODES)).score.win_chance
                yield chance - reply.south_chance, f"{rules} {south.move} {reply.move}"

    found = benchmark.pedantic(lambda: sorted(surprises(), reverse=True))
    print("", *(f"{line}: {100 * points:+.0f} points" for points, line in found[:8]), sep="\n")
    target(1, "", [sum(points >= ERROR for points, _ in found)])


def winner(rules, books, engines, nodes, random):
    """Of a game in which each side uses its book as `OwnBook` does."""
    game = Game("startpos", rules)
    for engine in engines.values():
        engine.new_game()
    while not game.outcome() and len(game.moves) < MOST_PLIES:
        side = game.position.turn
        line = books[side].choose(game, random, nodes)
        game.push((line or engines[side].analyse(game, Limit(nodes=nodes)).lines[0]).pv[0])
    return game.position.winner


def play_pair(number, ours, theirs, engines):
    """Our half points as each side. A pair has its own node limit, so that the games differ."""
    random, rules = Random(number), Rules.ALL[number % len(Rules.ALL)]
    least, most = MOVE_NODES
    nodes = round(least * (most / least) ** random.random())
    points = {}
    for side in Side:
        won = winner(rules, {side: ours, side.opponent: theirs}, engines, nodes, random)
        points[side] = 1 if won is None else 2 * (won is side)
    return points


@needs_a_release
def test_against_the_book_of_the_release(benchmark, target):
    path = subprocess.check_output([RELEASE, "-I", "-c", BOOK_PATH], encoding="utf-8")
    players = default_book(), Book.load(path.strip()), {side: Engine(hash_mb=4) for side in Side}
    pairs = benchmark.pedantic(lambda: [play_pair(number, *players) for number in range(PAIRS)])
    totals = Counter(sum(pair.values()) for pair in pairs)
    lead = elo(tuple(totals[points] for points in range(5)))
    print(f"\n{lead}")
    for side in Side:
        games = Counter(pair[side] for pair in pairs)
        print(f"As {side}: {games[2]} wins, {games[1]} draws, {games[0]} losses")
    target(0, "Elo", [lead.value], at_least=True)
