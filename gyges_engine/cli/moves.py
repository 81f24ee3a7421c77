"""`gyges moves`"""

from gyges_engine.cli import console
from gyges_engine.cli.options import MovesOption, PositionArgument, RulesOption, read_game


def command(
    position: PositionArgument = None, moves: MovesOption = None, rules: RulesOption = "classic"
) -> None:
    """List the legal moves, one a line."""
    game = read_game(position, moves, rules)
    console.load_kernel("rules")
    for move in sorted(map(str, game.position.legal_moves())):
        print(move)
