"""Playing one game between two players, and judging it."""

import secrets
from collections.abc import Callable, Mapping
from datetime import datetime, timezone

from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Side
from gyges_engine.protocol import EngineDied, EngineProcess, EngineTimeout
from gyges_engine.tournament.play import finished_game as ends
from gyges_engine.tournament.play.adjudicator import adjudicate
from gyges_engine.tournament.play.clock import Clock
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply
from gyges_engine.tournament.play.random_player import RandomPlayer
from gyges_engine.tournament.play.schedule import Fixture

Player = EngineProcess | RandomPlayer

_RESULTS = {Side.SOUTH: ends.SOUTH_WINS, None: ends.DRAW, Side.NORTH: ends.NORTH_WINS}
_Ending = tuple[Side | None, str, str]
"""The winner, the termination and the reason."""


class Referee:
    def __init__(
        self, fixture: Fixture, players: Mapping[Side, Player], on_ply: Callable[[Ply], None]
    ) -> None:
        self._on_ply = on_ply
        self._fixture = fixture
        self._settings = settings = fixture.settings
        self._players = players
        self._game = Game(fixture.opening, settings.rules)
        self._plies: list[Ply] = []
        self._seats = {Side.SOUTH: fixture.south, Side.NORTH: fixture.north}
        self._clocks = {
            side: Clock(settings.engines[engine].limits, settings.margin)
            for side, engine in self._seats.items()
        }

    def play(self) -> FinishedGame:
        started = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S")
        winner, termination, reason = self._play_out()
        return FinishedGame(
            id=secrets.token_hex(8),
            number=self._fixture.number,
            round=self._fixture.round,
            south=self._fixture.south,
            north=self._fixture.north,
            opening=self._fixture.opening,
            plies=tuple(self._plies),
            result=_RESULTS[winner],
            termination=termination,
            reason=reason,
            started=started,
        )

    def _play_out(self) -> _Ending:
        try:
            for side in Side:
                self._prepare(side)
            while (outcome := self._game.outcome()) is None:
                side = self._game.position.turn
                if verdict := adjudicate(self._settings, self._plies, side.opponent):
                    return verdict.winner, ends.ADJUDICATION, verdict.reason
                if len(self._plies) >= self._settings.max_plies:
                    return None, ends.MOVE_CAP, ""
                if forfeit := self._play_move(side):
                    return forfeit
        except EngineDied as error:
            return side.opponent, ends.CRASH, str(error)
        except EngineTimeout as error:
            return side.opponent, ends.HANG, str(error)
        return outcome.winner, outcome.termination.value, ""

    def _prepare(self, side: Side) -> None:
        player = self._players[side]
        if self._fixture.options and isinstance(player, EngineProcess):
            for name, value in self._fixture.options[self._seats[side]].items():
                player.set_option(name, value)
        player.new_game(self._settings.rules)

    def _play_move(self, side: Side) -> _Ending | None:
        """Returns an ending if the mover forfeits the game."""
        clock = self._clocks[side]
        limit = clock.limit(side, self._clocks[side.opponent])
        timeout, termination = clock.allowance, ends.TIME_FORFEIT
        if timeout is None:
            timeout, termination = self._settings.timeout, ends.HANG
        try:
            answer = self._players[side].play(self._game, limit, timeout=timeout)
        except EngineTimeout:
            answer = None
        if answer is None or answer.elapsed > timeout:
            return side.opponent, termination, f"no move within {timeout:.3f} s"
        try:
            move = self._game.push(answer.move or answer.move_text)
        except GygesError as error:
            return side.opponent, ends.ILLEGAL_MOVE, str(error)
        clock.spend(answer.elapsed)
        cp, win = (answer.score.cp, answer.score.win) if answer.score else (None, None)
        seconds = round(answer.elapsed, 5)
        self._plies.append(Ply(str(move), seconds, cp, win, answer.depth, answer.nodes))
        self._on_ply(self._plies[-1])
        return None
