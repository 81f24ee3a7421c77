"""Whether the book's first replies stand up to a long search. GYGES_BOOK names another book."""

import pytest

from gyges_engine import Engine, Limit, Position
from gyges_engine.analysis import book_moves

NODES = 30_000_000
ERROR = 0.2


def first_replies(rules):
    """South's 48 set-ups. The book searched one image of each pair, so this gives the other."""
    start = Position.parse("startpos", rules)
    for south in start.legal_moves():
        if south.setup >= south.setup[::-1]:
            reply = book_moves(start.play(south))[0]
            yield south, reply, start.play(south).play(reply.move)


@pytest.mark.parametrize("rule_sets", [("classic", "modern")], ids="+".join)
def test_first_replies(benchmark, target, rule_sets):
    engine = Engine()

    def errors():
        found = []
        for rules in rule_sets:
            for south, reply, position in first_replies(rules):
                engine.new_game()
                chance = engine.analyse(position, Limit(nodes=NODES)).score.win_chance
                if chance - reply.south_chance >= ERROR:
                    said = f"{reply.south_chance:.0%} at {reply.nodes:,} nodes"
                    found.append(f"{rules} {south} {reply.move}: {chance:.0%}, not {said}")
        return found

    found = benchmark.pedantic(errors)
    print("", *found, sep="\n")
    target(1, "", [len(found)])
