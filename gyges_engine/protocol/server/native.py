"""The native dialect: UCI, and its game-neutral offspring UGI."""

from __future__ import annotations

from collections.abc import Callable

from gyges_engine.engine import Analysis, Score
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.move import split_moves
from gyges_engine.kernel import api
from gyges_engine.protocol.server.dialect import Dialect, Words, split_at
from gyges_engine.protocol.server.go_command import GoCommand
from gyges_engine.protocol.server.session import Session
from gyges_engine.protocol.server.values import CommandError
from gyges_engine.protocol.server.work import PerftWork, SearchRequest, SearchWork

_HELP = """\
uci | ugi                      the engine's name and options
isready                        compile and load, then answer readyok
setoption name N [value V]     set an option
ucinewgame | uginewgame        forget the last game
position startpos|standard|fen POSITION [moves M...]
go [depth N] [nodes N] [movetime MS] [mate N] [infinite] [ponder] [searchmoves M...]
   [wtime MS] [btime MS] [winc MS] [binc MS] [movestogo N]
go perft N                     count the sequences of N plies
stop | ponderhit               answer now | the expected move was played
query p1turn|gameover|result   ask about the game
d | eval                       show the board | its static evaluation
setpos start                   change to the Helios dialect (not after uci)
quit"""

_RESULTS = {Side.SOUTH: "p1win", Side.NORTH: "p2win", None: "draw"}

_SHORT_PERFT_SECONDS = 1.0
"""Scripts pipe `go perft 3` and `quit` together, so a short count is done before reading on."""


class Native(Dialect):
    default_rules = Rules.CLASSIC
    position_command = "position"
    no_move = "bestmove 0000"
    help_text = _HELP

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.is_final = False
        """Whether `uci` has ruled out the other dialect."""
        self._speaks_uci = False
        self._commands |= {
            "uci": lambda _: self._handshake("uci"),
            "ponderhit": lambda _: session.ponderhit(),
            "query": self._query,
            "debug": lambda _: None,  # Part of UCI; this engine has nothing more to say.
        }

    def _inform(self, text: str) -> None:
        self._send(f"info string {text}")

    def _score_text(self, score: Score) -> str:
        if score.win is None:
            return f"cp {score.cp}"
        distance = (abs(score.win) + 1) // 2 if self._speaks_uci else abs(score.win)
        return f"mate {distance if score.win > 0 else -distance}"

    def _handshake(self, protocol: str) -> None:
        self._speaks_uci = protocol == "uci"
        self.is_final |= self._speaks_uci
        super()._handshake(protocol)

    def _position(self, words: Words) -> None:
        start, moves = split_at(words, "moves")
        if start and start[0].lower() == "fen":
            del start[0]
        if not start:
            raise CommandError("expected: position startpos|standard|fen POSITION [moves M...]")
        self._session.history.describe(" ".join(start), split_moves(moves))
        try:
            self._session.game()
        except GygesError as error:
            # The description stays: it may be a game under the rules that are set next.
            self._inform(f"error: {error}")

    def _query(self, words: Words) -> None:
        question = " ".join(words).lower()
        if question not in ("p1turn", "gameover", "result"):
            raise CommandError("expected: query p1turn|gameover|result")
        try:
            answers = _verdict(self._session.game())
        except GygesError:
            # A runner that checks no move would go on for ever after an illegal one.
            answers = {"p1turn": "false", "gameover": "true", "result": "none"}
        self._send(f"response {answers[question]}")

    def _go(self, words: Words) -> None:
        go = GoCommand.parse(words)
        if go.unknown:
            self._inform(f"error: go ignores {quoted(' '.join(go.unknown))}")
        game = self._session.game()
        if "perft" in go.numbers:
            self._perft(game.position, go.numbers["perft"])
        else:
            self._search(game, go)

    def _search(self, game: Game, go: GoCommand) -> None:
        session = self._session
        request = SearchRequest(
            limit=go.limit(mate_in_moves=self._speaks_uci),
            open_ended=not go.limits(game.position.turn),
            threads=self._threads,
            multipv=session.multipv,
            root_moves=list(map(game.position.parse_move, split_moves(go.searchmoves))) or None,
            infinite="infinite" in go.flags,
            ponder="ponder" in go.flags,
        )
        reporter = _Reporter(self._send, self._score_text, self._speaks_uci and session.ponder)
        session.begin(lambda: SearchWork(session.engine, game, request, reporter, self._inform))

    def _perft(self, position: Position, depth: int) -> None:
        api.load("rules", "perft")
        counting = self._session.begin(
            lambda: PerftWork(position, depth, self._threads, self._report_perft)
        )
        counting.wait(_SHORT_PERFT_SECONDS)

    def _report_perft(self, counts: dict[Move, int] | str) -> None:
        if isinstance(counts, str):
            self._inform(counts)
        else:
            lines = [f"{move}: {count}" for move, count in counts.items()]
            self._send(*lines, "", f"Nodes searched: {sum(counts.values())}")


def _verdict(game: Game) -> dict[str, str]:
    outcome = game.outcome()
    return {
        "p1turn": str(game.position.turn is Side.SOUTH).lower(),
        "gameover": str(outcome is not None).lower(),
        "result": "none" if outcome is None else _RESULTS[outcome.winner],
    }


class _Reporter:
    def __init__(
        self, send: Callable[..., None], score_text: Callable[[Score], str], with_ponder: bool
    ) -> None:
        self._send = send
        self._score_text = score_text
        self._with_ponder = with_ponder
        self._reported: Analysis | None = None

    def progress(self, analysis: Analysis) -> None:
        self._reported = analysis
        self._send(*self._info_lines(analysis))

    def answer(self, analysis: Analysis) -> None:
        if analysis.best_move is None:
            self._send(Native.no_move)
            return
        answer = f"bestmove {analysis.best_move}"
        if self._with_ponder and len(analysis.pv) > 1:
            answer += f" ponder {analysis.pv[1]}"
        # A search that ended within a depth has more nodes, and perhaps a better move, to report.
        last = self._reported
        is_news = last is None or (last.nodes, last.lines) != (analysis.nodes, analysis.lines)
        self._send(*(self._info_lines(analysis) if is_news else ()), answer)

    def _info_lines(self, analysis: Analysis) -> list[str]:
        return [
            f"info depth {analysis.depth} seldepth {analysis.seldepth} multipv {rank}"
            f" score {self._score_text(line.score)}{f' {line.bound}bound' if line.bound else ''}"
            f" nodes {analysis.nodes}"
            f" nps {round(analysis.nps)} hashfull {analysis.hashfull}"
            f" time {round(analysis.time * 1000)} pv {' '.join(map(str, line.pv))}"
            for rank, line in enumerate(analysis.lines, start=1)
        ]
