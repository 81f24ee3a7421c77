"""One exception for each kind of bad input. Every message is one line that names the cause."""


class GygesError(ValueError):
    """Bad input of any kind."""


class UnknownRulesError(GygesError):
    """No rule set has this name."""


class InvalidPositionError(GygesError):
    """The text is not a position, or the position cannot exist."""


class InvalidMoveError(GygesError):
    """The text is not a move in any accepted notation."""


class IllegalMoveError(GygesError):
    """The move is well formed, but cannot be played here."""


class CarelessMoveError(IllegalMoveError):
    """The move leaves the opponent a win, in a game where such moves are taken back."""


class LimitError(GygesError):
    """A number or a size is out of range."""


class FileError(GygesError):
    """A file cannot be read, or one of its lines is wrong."""


class ProofError(GygesError):
    """A proof is cut short, damaged or wrong."""


def quoted(text: str, width: int = 60) -> str:
    """Quote a user's text for a message: on one line, without control characters, and short."""
    return repr(text if len(text) <= width else text[:width] + "...")
