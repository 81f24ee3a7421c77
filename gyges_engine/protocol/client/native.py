"""UCI and UGI, as a client speaks them."""

from gyges_engine.engine import Limit, Score
from gyges_engine.game import Game, Position
from gyges_engine.protocol.client.dialect import Dialect, Words, integer_after
from gyges_engine.protocol.client.handshake import EngineOption


def _milliseconds(seconds: float | None) -> int | None:
    # Never 0, which many engines take for "no limit".
    return None if seconds is None else max(1, round(seconds * 1000))


def _increment(seconds: float | None) -> int:
    return max(0, round((seconds or 0) * 1000))


class Ugi(Dialect):
    depth_key = "depth"
    seconds_per_time_unit = 0.001
    greeting = "ugi"
    players = ("p1", "p2")

    def set_option(self, option: EngineOption, value: str) -> str:
        command = f"setoption name {option.name}"
        return command if option.type == "button" else f"{command} value {value}".rstrip()

    def is_error(self, line: str) -> bool:
        # An unknown command is no complaint: it may be the other dialect's greeting.
        text = line.casefold()
        return text.startswith("info string error") and "unknown command" not in text

    def new_game(self) -> list[str]:
        return [f"{self.greeting}newgame"]

    def position(self, game: Game) -> str:
        start = "startpos" if not any(game.start.cells) and game.start.in_setup else None
        command = f"position {start or f'fen {game.start}'}"
        return " ".join([command, "moves", *map(str, game.moves)]) if game.moves else command

    def go(self, position: Position, limit: Limit) -> list[str]:
        south, north = self.players
        fields = {
            f"{south}time": _milliseconds(limit.south_clock),
            f"{north}time": _milliseconds(limit.north_clock),
            f"{south}inc": None if limit.south_clock is None else _increment(limit.south_inc),
            f"{north}inc": None if limit.north_clock is None else _increment(limit.north_inc),
            "movestogo": limit.moves_to_go,
            "movetime": _milliseconds(limit.time),
            "depth": limit.depth,
            "nodes": limit.nodes,
            "mate": None if limit.mate is None else self._mate_from_plies(limit.mate),
        }
        given = " ".join(f"{key} {value}" for key, value in fields.items() if value is not None)
        return [f"go {given or 'infinite'}"]

    def score(self, words: Words) -> Score | None:
        if mate := integer_after(words, "mate"):
            return Score(win=self._plies_from_mate(mate))
        cp = integer_after(words, "cp")
        return None if cp is None else Score(cp=cp)

    def _mate_from_plies(self, plies: int) -> int:
        return plies

    def _plies_from_mate(self, mate: int) -> int:
        return mate


class Uci(Ugi):
    """UGI with chess's names for the players, and mates counted in moves."""

    greeting = "uci"
    players = ("w", "b")

    def _mate_from_plies(self, plies: int) -> int:
        return (plies + 1) // 2

    def _plies_from_mate(self, mate: int) -> int:
        return 2 * mate - 1 if mate > 0 else 2 * mate
