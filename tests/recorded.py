"""Random games, and each site's way of writing them, after the descriptions in docs/records.md."""

import json
import random

from gyges_engine import GOAL, Game, Line, Position, Score, Side, square_name
from gyges_engine.analysis import Judgement
from gyges_engine.game.setups import random_setup
from gyges_engine.records import Node, Record, Verdict

WORDS = r'(|)|;|*|1-0|$4|a1-a4|é|"|\|%|[Event "x"]|[%%verdict|[%verdict best (+0.10)]'


def random_move(rng, position):
    if position.in_setup:
        return random_setup(position.cells, position.turn, position.rules, rng)
    return rng.choice(position.legal_moves() or [None])


def random_game(seed, rules="classic", plies=30):
    """It takes a goal when it sees one, and is careless now and then."""
    rng, game = random.Random(seed), Game(rules=rules)
    while len(game.moves) < plies and not game.outcome():
        position = game.position
        if position.in_setup and position.rules.two_rows:
            game.push(random_move(rng, position))
            continue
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


def as_gyges_online_rows(game, between=" "):
    times = ["—", "30s", "5m", "2.0h", "3,0d"]
    rows = (
        [f"{ply + 1}.", f"P{ply % 2 + 1}", move, times[ply % len(times)]]
        for ply, move in enumerate(as_gyges_online(game).splitlines())
    )
    return "".join(between.join(row) + "\n" for row in rows)


def as_abstractplay_json(game, ending=(), scores=None):
    moves = [*as_abstractplay(game).split(), *ending]
    south = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}.get(Record.from_game(game).result)
    scores = scores or ((0, 0) if south is None else (south, 1 - south))
    header = {
        "game": {"name": "Gyges"},
        "site": {"name": "Abstract Play"},
        "date-start": "2025-03-01T10:00:00.000Z",
        "players": [{"name": n, "result": s} for n, s in zip(["Zoë", "B"], scores, strict=True)],
    }
    rounds = [moves[ply : ply + 2] for ply in range(0, len(moves), 2)]
    return json.dumps({"header": header, "moves": rounds}, indent=1, ensure_ascii=False) + "\n"


def as_leroy(game):
    def name(square):
        return goal if square == GOAL else f"{square // 6 + 1}{square % 6 + 1}"

    text = "South          North\n"
    for ply, (position, move) in enumerate(zip(game.positions, game.moves, strict=False), 1):
        goal, written = "N" if ply % 2 else "S", str(move)
        if not move.setup:
            *route, last = map(name, [move.start, *landings(position, move)])
            end = f"-{last}" if move.drop is None else f"x{last}={name(move.drop)}"
            written = "-".join(route) + end
        text += f"{ply} {written}" + ("    " if ply % 2 else "\n")
    return text + "\n"


def random_tree(seed, rules="classic", size=40):
    """Its notes hold every sign that means something in PGN."""
    rng, nodes = random.Random(seed), [Node(Position.parse("startpos", rules))]

    def words():
        return " ".join(rng.choices(WORDS.split("|"), k=rng.choice([0, 0, 1, 4])))

    def line(position):
        return Line(Score(cp=rng.randint(-999, 999)), (random_move(rng, position),))

    nodes[0].comment = words()
    for _ in range(size):
        parent = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        if parent.position.winner or not (move := random_move(rng, parent.position)):
            continue
        is_twin = parent.variations and rng.random() < 0.1
        node = parent.append(parent.variations[0].move if is_twin else move)
        node.comment, node.marks = words(), sorted(rng.sample([1, 2, 4, 14], rng.randrange(3)))
        node.starting_comment = words() if len(parent.variations) > 1 else ""
        if rng.random() < 0.3:
            node.verdict = Verdict(
                judgement=rng.choice(list(Judgement)),
                score=Score(win=rng.randint(-9, 9)),
                best=line(parent.position),
                refutation=tuple(filter(None, [random_move(rng, node.position)])),
                held=tuple(line(parent.position) for _ in range(rng.randrange(3))),
            )
        nodes.append(node)
    return nodes[0]
