"""What a search must find, worked out plainly from the rules alone."""

import csv
from collections import Counter
from pathlib import Path

import boards

from gyges_engine import Engine, Game, Limit, Position, Rules
from gyges_engine.game.legality import query
from gyges_engine.game.position import advance
from gyges_engine.kernel import api

PATIENCE = 300
"""Seconds. Only a hung search takes this long."""
ENOUGH_NODES = 30_000_000

with (Path(__file__).parents[1] / "data" / "wins.tsv").open(encoding="utf-8") as _file:
    WINS = [
        (Position.parse(row["position"], row["rules"]), int(row["plies"]))
        for row in csv.DictReader(_file, delimiter="\t")
    ]

STANDARD = Position.parse("standard")
WIN_IN_1 = Position.parse("000000/000000/000000/300000/000000/000002 s")


def wins_in(*plies):
    return [position for position, distance in WINS if distance in plies]


def label(position):
    return f"{position} {position.rules}"


def undecided(count, *kinds, seed=0):
    """Positions under each rule set in turn, in which the mover has a safe move and no goal."""
    positions = (
        Position.parse(boards.text(board), Rules.ALL[number % 3])
        for number, board in enumerate(boards.sample(20 * count, *kinds, seed=seed))
    )
    chosen = (p for p in positions if not can_win(p) and p.safe_moves())
    return [next(chosen) for _ in range(count)]


def can_win(position):
    return api.rules.can_win(*query(position))


def children(position, moves):
    """The positions that `moves` lead to, each with one move that does."""
    return {advance(position, move): move for move in moves}


def is_defenceless(position):
    return not position.safe_moves() and bool(position.legal_moves())


def replay(position, pv):
    """The position at the end of a line, whose moves are checked."""
    for move in pv:
        position = position.play(move)
    return position


def check_lines(position, analysis):
    """Every line is legal, and one that reaches a goal agrees with its score."""
    assert analysis.lines
    for line in analysis.lines:
        end = replay(position, line.pv)
        if end.winner:
            assert (end.winner is position.turn) == (line.score.win > 0)
            assert len(line.pv) == abs(line.score.win)


def game_through(*positions):
    """A game that passes through these positions. Careless moves go unpunished in it."""
    game = Game(positions[0])
    for position in positions[1:]:
        game.push(children(game.position, game.position.legal_moves())[position])
    return game


def shuttles(position, moves):
    """The positions after `moves` from which the opponent can move straight back."""
    for after in children(position, moves):
        if not after.winner and position in children(after, after.legal_moves()):
            yield after


class Checker:
    """Confirms a result by trying every defence. An engine suggests the winner's moves, but is not
    believed: the rules alone decide."""

    LONGEST = 7

    def __init__(self):
        self._guide = Engine(hash_mb=4)

    def confirms(self, game, analysis):
        game, plies = game.copy(), analysis.score.win
        if plies < 0:
            return self._loses(game, -plies)
        game.push(analysis.best_move)
        return game.position.winner is not None or self._loses(game, plies - 1)

    def _loses(self, game, plies):
        position = game.position
        if plies < 2 or game.outcome() or can_win(position):
            return False
        twice = {seen for seen, count in Counter(game.positions).items() if count > 1}
        if twice and twice & children(position, position.legal_moves()).keys():
            return False
        defences = children(position, position.safe_moves()).values()
        return all(self._after(game, move, self._wins, plies - 1) for move in defences)

    def _wins(self, game, plies):
        if plies < 3 or game.outcome():
            return False
        move = self._guide.analyse(game, Limit(mate=plies, nodes=ENOUGH_NODES)).best_move
        return self._after(game, move, self._loses, plies - 1)

    @staticmethod
    def _after(game, move, question, plies):
        game.push(move)
        answer = question(game, plies)
        game.pop()
        return answer


def cut_short_move(nodes, rules="classic"):
    """A first move after which so many nodes end within depth 2, with a new best reply in hand."""
    start = Position.parse("standard", rules)
    for move in start.safe_moves():
        depths = []
        found = Engine(hash_mb=1).analyse(
            start.play(move), Limit(nodes=nodes), on_depth=depths.append
        )
        if found.bound == "lower" and len(depths) == 1 and found.score != depths[0].score:
            return move
    raise AssertionError("this network needs another limit")
