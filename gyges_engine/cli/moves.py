"""`gyges moves`"""

from gyges_engine.cli.move_list import print_moves
from gyges_engine.cli.options import MovesOption, PositionArgument, RulesOption


def command(
    position: PositionArgument = None, moves: MovesOption = None, rules: RulesOption = "classic"
) -> None:
    """List the legal moves, one a line."""
    print_moves(position, moves, rules)
