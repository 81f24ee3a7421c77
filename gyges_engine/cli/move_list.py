"""`gyges moves` without Typer, whose import would double the time that the command takes.

Scripts call it once for each position. Help and every usage error are left to the full parser.
"""

from collections.abc import Sequence

from gyges_engine.cli.given_game import read_game


def read_arguments(words: Sequence[str]) -> tuple[list[str], list[str], str] | None:
    """The arguments of `print_moves`, or None if the full parser is needed."""
    position: list[str] = []
    options: dict[str, list[str]] = {"--moves": [], "--rules": ["classic"]}
    unread = iter(words)
    for word in unread:
        name, equals, joined = word.partition("=")
        if not word.startswith("-"):
            position.append(word)
        elif name in options and (value := joined if equals else next(unread, None)):
            options[name].append(value)
        else:
            return None
    return position, options["--moves"], options["--rules"][-1]


def print_moves(position: list[str] | None, moves: list[str] | None, rules: str) -> None:
    game = read_game(position, moves, rules)
    for move in sorted(map(str, game.position.legal_moves())):
        print(move)
