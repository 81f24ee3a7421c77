"""Random games, and each site's way of writing them, after the descriptions in docs/records.md."""

import random

from gyges_engine import GOAL, Game, Side, square_name


def random_game(seed, rules="classic", plies=30):
    """It takes a goal when it sees one, and is careless now and then."""
    rng, game = random.Random(seed), Game(rules=rules)
    while len(game.moves) < plies and not game.outcome():
        position = game.position
        moves = (rng.random() < 0.9 and position.safe_moves()) or position.legal_moves()
        game.push(rng.choice([move for move in moves if move.is_goal] or moves))
    return game


def landings(position, move):
    return [leg[-1] for leg in position.route(move)]


def as_gyges_online(game):
    lines = []
    for position, move in zip(game.positions, game.moves, strict=False):
        goal = "P2*" if position.turn is Side.SOUTH else "P1*"
        text = str(move).replace("-", " → ").replace("x", " × ").replace("goal", goal)
        lines.append(f"set {move}" if move.setup else text)
    return "\n".join(lines) + "\n"


def as_abstractplay(game):
    def name(square):
        if square == GOAL:
            return "d8" if south else "c1"
        return f"{square_name(square)[0]}{square // 6 + 2}"

    words = []
    for position, move in zip(game.positions, game.moves, strict=False):
        south = position.turn is Side.SOUTH
        if move.setup:
            row = 2 if south else 7
            words.append(
                ",".join(f"{s}{f}{row}" for s, f in zip(move.setup, "abcdef", strict=True))
            )
        else:
            drop = "" if move.drop is None else f"({name(move.drop)})"
            words.append("-".join(map(name, [move.start, *landings(position, move)])) + drop)
    return " ".join(words) + "\n"


def as_boardspace(game, first="P0", robots=("P1",)):
    def cell(square):
        if square == GOAL:
            return "G 1" if player == "P0" else "G 0"
        row, file = divmod(35 - square if first == "P0" else square, 6)
        return f"{'ABCDEF'[file]} {row + 1}"

    actions = [(first, f"Start {first}")]
    for position, move in zip(game.positions, game.moves, strict=False):
        south = position.turn is Side.SOUTH
        player = first if south else {"P0": "P1", "P1": "P0"}[first]
        robot, rack, turn = player in robots, "F" if player == "P0" else "S", []
        if move.setup:
            for file, size in enumerate(move.setup):
                slot = 2 * size - 2 + move.setup[:file].count(size)
                place = cell(file if south else 30 + file)
                by_hand = [f"Pick {rack} {slot}", f"Dropb {place}"]
                turn += [f"OnBoard {rack} {slot} {place}"] if robot else by_hand
        elif robot:
            turn = [f"Move {cell(move.start)} {cell(move.landing)}"]
            turn += [] if move.drop is None else [f"Dropb_R {cell(move.drop)}"]
        else:
            drop = [] if move.drop is None else [move.landing, move.drop]
            turn = [f"Pickb {cell(move.start)}"]
            turn += [f"Dropb {cell(square)}" for square in landings(position, move) + drop]
        actions += [(player, action) for action in [*turn, "Done"]]
    nodes = "".join(f";{who}[{index} {what}]\n" for index, (who, what) in enumerate(actions))
    return f'(;GM[Gyges]VV[1]SU[gyges-advanced 0]P0[id "a"]P1[id "b"]\n{nodes})\n'
