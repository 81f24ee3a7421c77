"""What `help` and `rules` print, and the advice on a line that only repeats."""

from gyges_engine.engine import Analysis
from gyges_engine.game import Game, Rules
from gyges_engine.game.lines import format_line

_COMMANDS = """\
b3-goal          win
moves [SQUARE]   show where each piece, or that one, can land
hint             show the engine's choice
analyse [N]      show the engine's three best lines, or N
fen              print the position, for other commands to take
insist           play the move that was just taken back
spare            let the engine take back a move that leaves you a win
undo             go back to your last turn
resign, new      end this game; begin another
skill N          set the engine's level, from 0 to 20
board, flip      show the board; turn it round
history          list the moves so far
save FILE        write the game as PGN; `save! FILE` overwrites
load FILE        go on with the last game of a file
games [N]        list your latest games, from the browser too
open N           go on with a game of that list
rules, help, quit"""


def setup_example(rules: Rules) -> str:
    return "321123 or 320100/001023" if rules.two_rows else "321123"


def repetition_note(game: Game, analysis: Analysis) -> str:
    """If the best line only repeats: that it does, and the price of playing on."""
    if not (analysis.lines and analysis.lines[0].repeats):
        return ""
    note = "The best line only repeats the position, which draws."
    if (line := analysis.plays_on) is None:
        return f"{note} No way to play on was found."
    if line.score.win_chance >= 0.5:
        price = f"costs nothing ({line.text})"
    elif line.score.cp is None:
        price = f"loses ({line.text})"
    else:
        price = f"costs {-line.score.cp / 100:.2f}, for a chance of {line.score.percent()}"
    return f"{note}\nPlaying on {price}: {format_line(game, line.pv)}"


def help_text(rules: Rules) -> str:
    lines = ["321123           set up: the sizes on files a to f (or `random`)"]
    if rules.two_rows:
        lines.append("320100/001023    set up on two rows, the lower first, with 0 for no piece")
    lines.append("a1-b3            move, naming only the last landing")
    if not rules.no_replacement:
        lines.append("a1xb1-c4         replace the piece on b1, and drop it on c4")
    return "\n".join([*lines, _COMMANDS])


def rules_text(rules: Rules) -> str:
    rows = "two nearest rows" if rules.two_rows else "first row"
    replacing = """Or replace it, and drop it on any
   empty square that is not beyond your opponent's base line."""
    landing = "No piece is replaced." if rules.no_replacement else replacing
    return f"""\
Nobody owns the pieces. Win by bringing any of them into the goal behind your opponent.
1. Each player sets up two pieces of each size on his {rows}. South moves first.
2. Move a piece from your base line: the nearest row that holds one.
3. A piece takes exactly as many steps as its size, never diagonally, and may turn.
   Only the last step may land on another piece.
4. If it does, bounce: go on by that piece's size. {landing}
5. No square is entered twice in a move (under modern and helios rules, no edge is).
6. The goal is entered with a last step, from any square of the row before it.
7. A move that leaves the opponent a win is taken back. With no other, you have lost."""
