"""The least that an opponent must speak. It scores if it can, or else plays any safe move.

gyges match self "python tools/example_engine.py" --movetime 0.1
"""

import random
import sys

from gyges_engine import Position

RULE_SETS = "var classic var modern var helios"


def read_position(words: list[str], rules: str) -> Position:
    """`startpos` or `fen ROWS SIDE`, and perhaps `moves` and the moves made since."""
    start, _, moves = " ".join(words).partition(" moves")
    position = Position.parse(start.removeprefix("fen "), rules)
    for move in moves.split():
        position = position.play(move)
    return position


def choose(position: Position) -> str:
    moves = position.legal_moves()
    best = [move for move in moves if move.is_goal] or position.safe_moves() or moves
    return str(random.choice(best)) if best else "0000"


def main() -> None:
    rules = "classic"
    position = Position.parse("standard")
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Example")
                print(f"option name Rules type combo default classic {RULE_SETS}")
                print("uciok")
            case ["setoption", "name", "Rules", "value", name]:
                rules = name
            case ["isready"]:
                position.legal_moves()  # Whatever is slow the first time belongs here.
                print("readyok")
            case ["position", *words]:
                position = read_position(words, rules)
            case ["go", *_]:
                print("bestmove", choose(position))
            case ["quit"]:
                break
        sys.stdout.flush()  # Output to a pipe waits in a buffer until it is flushed.


if __name__ == "__main__":
    main()
