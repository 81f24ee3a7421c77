"""A whole engine in one page. It looks one move ahead, and two of its weights can be tuned.

gyges match self "python tools/example_engine.py" --movetime 0.1

`Position` stands in for the move generator that you would write.
"""

import math
import random
import sys

from gyges_engine import Move, Position

RULE_SETS = "var classic var modern var helios"
MOVES_JUDGED = 20
WEIGHTS = {"Replies": 0, "Advance": 0}


def read_position(words: list[str], rules: str) -> Position:
    """`startpos` or `fen ROWS SIDE`, and perhaps `moves` and the moves made since."""
    start, _, moves = " ".join(words).partition(" moves")
    position = Position.parse(start.removeprefix("fen "), rules)
    for move in moves.split():
        position = position.play(move)
    return position


def perft(position: Position, depth: int) -> int:
    if depth <= 1:
        return len(position.legal_moves()) if depth else 1
    return sum(perft(position.play(move), depth - 1) for move in position.legal_moves())


def merit(position: Position, move: Move) -> float:
    """It weighs the safe replies that a move leaves, and the rows that its piece crosses."""
    replies = math.sqrt(len(position.play(move).safe_moves()))
    advance = abs(move.landing // 6 - move.start // 6)
    return WEIGHTS["Replies"] * replies + WEIGHTS["Advance"] * advance + random.gauss(0, 100)


def choose(position: Position) -> str:
    moves = position.legal_moves()
    best = [move for move in moves if move.is_goal] or position.safe_moves() or moves
    random.shuffle(best)
    if not position.in_setup:
        best = sorted(best[:MOVES_JUDGED], key=lambda move: -merit(position, move))
    return str(best[0]) if best else "0000"


def main() -> None:
    rules = "classic"
    position = Position.parse("standard")
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Example")
                print(f"option name Rules type combo default classic {RULE_SETS}")
                for name, weight in WEIGHTS.items():
                    print(f"option name {name} type spin default {weight} min -100 max 100")
                print("uciok")
            case ["setoption", "name", "Rules", "value", name]:
                rules = name
            case ["setoption", "name", name, "value", number] if name in WEIGHTS:
                WEIGHTS[name] = int(number)
            case ["isready"]:
                position.legal_moves()  # Whatever is slow the first time belongs here.
                print("readyok")
            case ["position", *words]:
                position = read_position(words, rules)
            case ["go", "perft", depth]:
                counts = {
                    m: perft(position.play(m), int(depth) - 1) for m in position.legal_moves()
                }
                for move, count in counts.items():
                    print(f"{move}: {count}")
                print("Nodes searched:", sum(counts.values()))
            case ["go", *_]:
                print("bestmove", choose(position))
            case ["quit"]:
                break
        sys.stdout.flush()  # Output to a pipe waits in a buffer until it is flushed.


if __name__ == "__main__":
    main()
