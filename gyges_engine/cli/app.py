"""Finding the command that was asked for, and turning its failures into one line and a status."""

import sys
from collections.abc import Sequence

from gyges_engine.cli import console, move_list, windows
from gyges_engine.cli.given_game import gather_moves
from gyges_engine.errors import GygesError

COMMANDS = {
    "serve": "Play, analyse and solve puzzles in the browser.",
    "play": "Play in the terminal.",
    "analyse": "Search a position, or a file of them, for the best move.",
    "review": "Find the mistakes of a recorded game.",
    "solve": "Prove a win or a loss.",
    "verify": "Check a proof.",
    "puzzles": "Mine games for puzzles.",
    "convert": "Write any site's game records as PGN.",
    "diagram": "Draw a position as SVG.",
    "moves": "List the legal moves.",
    "openings": "Show the best set-ups, replies and first moves.",
    "book": "Grow the opening book, or prepare a line.",
    "perft": "Count the move sequences of a given length.",
    "bench": "Time move generation, ours or another engine's, and the search.",
    "engine": "Speak UCI, UGI or the Helios dialect on standard input and output.",
    "match": "Play engines against each other.",
    "report": "Print a match's results, and write them as an HTML page.",
    "suite": "Put positions with known answers to engines.",
    "tune": "Tune an engine's numeric options by SPSA.",
    "check-engine": "Show where an engine departs from the protocol.",
    "train": "Train a network by self-play.",
    "warmup": "Compile the kernel now.",
}
"""Each command and its summary. `some-name` is the function `command` of `cli/some_name.py`.

Only the module of the command that runs is imported, so no command slows another's start.
"""

_SPELLINGS = {"analyze": "analyse"}

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    name, *rest = arguments or ["--help"]
    try:
        status = _dispatch(_SPELLINGS.get(name, name), gather_moves(rest))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return FAILED  # The reader has all that it wants, as in `gyges moves | head`.
    except GygesError as error:
        return _complain(str(error), BAD_INPUT)
    except OSError as error:
        if windows.is_closed_pipe(error):
            return FAILED
        if error.filename is None:
            return _complain(error.strerror or str(error), FAILED)
        return _complain(f"{error.filename}: {error.strerror}", BAD_INPUT)
    return status


def _complain(message: str, status: int) -> int:
    console.note(f"gyges: {message}")
    return status


def _dispatch(name: str, arguments: Sequence[str]) -> int:
    if name == "moves" and (plain := move_list.read_arguments(arguments)):
        move_list.print_moves(*plain)
        return 0

    from gyges_engine.cli import parser

    return parser.invoke(COMMANDS, name, arguments)
