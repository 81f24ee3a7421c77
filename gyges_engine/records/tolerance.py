"""Which moves a record may hold: the legal ones, and two more kinds that AbstractPlay allows."""

from gyges_engine.errors import IllegalMoveError
from gyges_engine.game import Move, Position, Rules, legality, setups
from gyges_engine.game.move import WrittenMove


def is_tolerated(move: Move, rules: Rules) -> bool:
    """Whether a record may hold this move though no game may, as with `b1-b1` under `modern`."""
    return move.start == move.landing and move.setup is None and rules.base == Rules.MODERN


def without_loops(written: WrittenMove) -> WrittenMove:
    """A route that lands on one piece twice, without what lies between."""
    landings: list[int] = []
    for square in (*(written.via or ()), written.move.landing):
        if square in landings:
            del landings[landings.index(square) :]
        landings.append(square)
    return written._replace(via=tuple(landings[:-1]) or None)


def checked(position: Position, written: WrittenMove) -> Move:
    """The move as a record keeps it. Raises IllegalMoveError if none may hold it here."""
    rules = position.rules
    if position.in_setup:
        written = written._replace(move=setups.normalised(written.move, position.turn))
    elif written.via and rules.base == Rules.MODERN:
        written = without_loops(written)
    if not is_tolerated(written.move, rules):
        legality.check(position, written)
        return written.move
    may_end_on_start = Rules(rules.name, rules.flags | Rules.HELIOS.flags)
    try:
        legality.check(position.with_rules(may_end_on_start), written)
    except IllegalMoveError:
        # `helios` refuses the move too, and gives a reason other than its ending on the start.
        legality.check(position.with_rules(Rules.HELIOS.with_options(*rules.options)), written)
        raise
    return written.move
