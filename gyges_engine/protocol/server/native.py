"""The native dialect: UCI, and its game-neutral offspring UGI."""

from gyges_engine.engine import Analysis, Line, Score
from gyges_engine.engine.wdl import wdl
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Rules
from gyges_engine.game.move import format_moves, split_moves
from gyges_engine.game.notation import NAMED_POSITIONS, STATES
from gyges_engine.kernel import api
from gyges_engine.protocol.server import queries
from gyges_engine.protocol.server.dialect import Dialect, Words, first_known, split_at
from gyges_engine.protocol.server.go_command import GoCommand
from gyges_engine.protocol.server.running import RunningPerft, SearchRequest
from gyges_engine.protocol.server.session import Session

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
query p1turn|gameover|result|termination|fen    ask about the game
query moves|safemoves|threats|route M           ask about the rules
d | eval                       show the board | its static evaluation
setpos start                   change to the Helios dialect (not after uci)
quit"""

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
        self.commands |= {
            "uci": lambda _: self._handshake("uci"),
            "ponderhit": lambda _: session.ponderhit(),
            "query": self._query,
            # UCI has these, but this engine has no debug output and needs no registration.
            "debug": lambda _: None,
            "register": lambda _: None,
        }

    def refuse(self, command: str, cause: str) -> None:
        super().refuse(command, cause)
        if command == "query":
            self._send(f"response {queries.NONE}")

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
        start, unknown = _read_start(start)
        if unknown:
            self._inform(f"error: position ignores {quoted(' '.join(unknown))}")
        if not start:
            raise GygesError("expected: position startpos|standard|fen POSITION [moves M...]")
        self._session.history.describe(" ".join(start), split_moves(moves))
        try:
            self._session.game()
        except GygesError as error:
            # The start and moves are kept, for they may be legal under the next `Rules`.
            self._inform(f"error: {error}")

    def _query(self, words: Words) -> None:
        question, arguments = first_known(words, (*queries.QUERIES, "route"))
        if question is None:
            raise GygesError(f"expected: query {'|'.join(queries.QUERIES)}|route MOVE")
        try:
            game = self._session.game()
        except GygesError:
            answer = queries.WITHOUT_A_GAME.get(question, queries.NONE)
        else:
            if question == "route":
                answer = queries.route(game, " ".join(arguments))
            else:
                answer = queries.QUERIES[question](game)
        self._send(f"response {answer}")

    def _go(self, words: Words) -> None:
        session = self._session
        go, game = GoCommand.parse(words), session.game()
        session.finish()
        root_moves = go.root_moves(game.position)
        for fault in go.faults:
            self._inform(f"error: {fault}")
        if go.perft is not None:
            api.load("rules", "perft")
            session.running = RunningPerft(game.position, go.perft, self._threads, self._send)
            session.running.wait(_SHORT_PERFT_SECONDS)
            return
        request = SearchRequest(
            limit=go.limit(game.position.turn, mate_in_moves=self._speaks_uci),
            open_ended=not go.has_limit,
            multipv=session.multipv,
            root_moves=root_moves,
            infinite="infinite" in go.flags,
            ponder="ponder" in go.flags,
        )
        self._search(game, request, self._report, self._answer)

    def _report(self, analysis: Analysis) -> None:
        self._send(*self._info_lines(analysis))

    def _answer(self, analysis: Analysis, reported: Analysis) -> None:
        if analysis.best_move is None:
            self._send(self.no_move)
            return
        answer = f"bestmove {analysis.best_move}"
        if self._speaks_uci and self._session.ponder and len(analysis.pv) > 1:
            answer += f" ponder {analysis.pv[1]}"
        # A search that ended within a depth has more nodes, and perhaps a better move, to report.
        is_news = (reported.nodes, reported.lines) != (analysis.nodes, analysis.lines)
        self._send(*(self._info_lines(analysis) if is_news else ()), answer)

    def _info_lines(self, analysis: Analysis) -> list[str]:
        lines = [
            f"info depth {analysis.depth} seldepth {analysis.seldepth} multipv {rank}"
            f" score {self._score_fields(line)} nodes {analysis.nodes}"
            f" nps {analysis.nps} hashfull {analysis.hashfull}"
            f" time {round(analysis.time * 1000)} pv {' '.join(map(str, line.pv))}"
            for rank, line in enumerate(analysis.lines, start=1)
        ]
        if self._session.engine.play_on_line and analysis.lines and analysis.lines[0].repeats:
            lines.append("info string repetition" + self._playing_on(analysis.plays_on))
        return lines

    def _playing_on(self, line: Line | None) -> str:
        if line is None:
            return ""
        return f" playon score {self._score_text(line.score)} pv {format_moves(line.pv)}"

    def _score_fields(self, line: Line) -> str:
        text = self._score_text(line.score)
        if line.bound:
            text += f" {line.bound}bound"
        elif self._session.show_wdl:
            text += " wdl {} {} {}".format(*wdl(line.score))
        return text


def _read_start(words: Words) -> tuple[Words, Words]:
    """The words of a `position` that give its start, and the unknown ones around them.

    A word that could be part of a position or a move stays in the start, which is then refused.
    """
    kind, rest = first_known(words, ("fen", *NAMED_POSITIONS))
    if kind is None:
        return words, []
    start = rest if kind == "fen" else [kind, *rest]
    ends = (i + 1 for i, word in enumerate(start) if word.lower() in (*STATES, *NAMED_POSITIONS))
    end = next(ends, len(start))
    unknown = words[: -len(rest) - 1] + start[end:]
    if all(word.isalpha() and word.lower() not in STATES for word in unknown):
        return start[:end], unknown
    return (start if words[0].lower() == kind else words), []
