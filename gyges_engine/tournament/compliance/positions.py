"""The positions and games that the checks use.

Every position has twelve pieces, as Helios needs. The moves and wins hold under all rules.
"""

from gyges_engine.game import Game, Rules

OPENING = "321123/000000/000000/000000/000000/132231"
WINS_IN_ONE = (
    "103122/000000/000003/032000/000000/321100 s",
    "001123/000000/000230/300000/000000/221301 n",
)
THREATENED = (
    "103122/000000/000003/032000/000000/321100 n",
    "001123/000000/000230/300000/000000/221301 s",
)
RULES_DIFFER = (
    "201123/000000/000030/300000/000000/221301 s",
    "103122/000000/000003/030000/000000/321102 n",
)
BLOCKED = "303030/222211/000001/130000/000000/000000 s"
"""There is no move under helios rules."""

_ROOMY = "100000/323200/001000/000100/002323/000001"
"""Each side can step to and fro."""


def developed(rules: Rules, plies: int = 3) -> Game:
    """A game some plies from OPENING, with a replacement if the rules have them."""
    moves = "d1-c2", "f6-f5" if rules.no_replacement else "f6xd6-a3", "c1-d2"
    return played(OPENING, rules, *moves[:plies])


def won(rules: Rules) -> list[Game]:
    """A game that South has won, and one that North has."""
    games = [Game(text, rules) for text in WINS_IN_ONE]
    for game in games:
        game.push(next(move for move in game.position.legal_moves() if move.is_goal))
    return games


def repeated(rules: Rules) -> Game:
    """A game that has just been drawn by repetition."""
    return played(_ROOMY, rules, *["a1-b1", "f6-e6", "b1-a1", "e6-f6"] * 2)


def played(start: str, rules: Rules, *moves: str) -> Game:
    game = Game(start, rules)
    for move in moves:
        game.push(move)
    return game
