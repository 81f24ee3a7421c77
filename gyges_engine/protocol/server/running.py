"""What `go` leaves running: a search or a perft, in the background. Each answers exactly once.

Both have `stop`, which asks for the answer and does not wait, and `wait`, which tells whether the
work has ended in time. `open_ended` says that the work may go on until `stop`. `answered` is set
just before the answer is written, so it is true by the time that a client reacts.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from gyges_engine.engine import Analysis, Engine, Limit
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position
from gyges_engine.protocol.server import runtime
from gyges_engine.threads import HAS_THREADS, Background

FALLBACK_SECONDS = 0.02
"""The time of a search whose limit cannot be read. With no limit it would lose on time."""


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    """A `go`, in no particular dialect."""

    limit: Limit
    open_ended: bool
    """Whether the client means to end the search with `stop`, and not by its limit."""
    multipv: int = 1
    root_moves: Sequence[Move] | None = None
    infinite: bool = False
    ponder: bool = False

    @property
    def is_analysis(self) -> bool:
        return self.infinite or (self.open_ended and not self.ponder)


class RunningSearch:
    """A search. Under `infinite` or `ponder` its answer is held until the client asks for it.

    `on_answer` gets the final analysis, and the last one that `on_depth` got. If the search fails,
    `on_error` is called at once, and the answer is that of the last whole depth.
    """

    def __init__(
        self,
        engine: Engine,
        game: Game,
        request: SearchRequest,
        *,
        prove: bool,
        on_depth: Callable[[Analysis], None],
        on_answer: Callable[[Analysis, Analysis], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        self._held = request.infinite or request.ponder
        self.open_ended = self._held or request.open_ended
        self.answered = False
        self._request = request
        self._report_depth, self._answer, self._report_error = on_depth, on_answer, on_error
        self._latest = Analysis()
        self._error: Exception | None = None
        self._result: Analysis | None = None
        self._lock = threading.Lock()
        self._search = engine.start(
            game,
            request.limit,
            multipv=request.multipv,
            root_moves=request.root_moves,
            prove=prove,
            ponder=request.ponder,
            on_depth=self._on_depth,
            on_done=self._on_done,
            on_error=self._on_error,
        )

    def stop(self) -> None:
        self._search.stop()
        self._release()

    def ponderhit(self) -> None:
        if self._request.ponder and not self._request.infinite:
            self.open_ended = self._request.open_ended
            self._search.ponderhit()
            self._release()

    def wait(self, timeout: float) -> bool:
        try:
            return self._search.wait(timeout) is not None
        except Exception as error:
            if error is not self._error:  # `_on_error` has not reported this one.
                raise
            return True

    def _on_depth(self, analysis: Analysis) -> None:
        runtime.finish_loading()  # For clients that never send `isready`.
        self._latest = analysis
        self._report_depth(analysis)

    def _on_error(self, error: Exception) -> None:
        self._error = error
        self._report_error(error)

    def _on_done(self, analysis: Analysis) -> None:
        with self._lock:
            self._result = analysis if self._error is None else self._latest
            self._answer_if_due()

    def _release(self) -> None:
        with self._lock:
            self._held = False
            self._answer_if_due()

    def _answer_if_due(self) -> None:
        if self._result is not None and not self._held and not self.answered:
            self.answered = True
            self._answer(self._result, self._latest)


class RunningPerft:
    """A perft, which only the native dialect has."""

    open_ended = answered = False

    def __init__(
        self, position: Position, depth: int, threads: int, send: Callable[..., None]
    ) -> None:
        self._stopped, self._send = threading.Event(), send
        self.wait = Background(self._count(position, depth, threads)).wait

    def stop(self) -> None:
        self._stopped.set()

    def _count(self, position: Position, depth: int, threads: int) -> Iterator[None]:
        # Imported here, since its thread pool would delay the handshake.
        from gyges_engine.engine.perft import PerftStopped, divide, divide_in_steps

        try:
            if HAS_THREADS:
                counts = divide(position, depth, threads=threads, stop=self._stopped)
            else:
                counts = yield from divide_in_steps(position, depth, self._stopped)
            lines = [f"{move}: {count}" for move, count in counts.items()]
            lines += ["", f"Nodes searched: {sum(counts.values())}"]
        except PerftStopped:
            lines = ["info string perft stopped"]
        except Exception as error:
            lines = [f"info string error: {reason(error)}"]
        self.answered = True
        self._send(*lines)


def reason(error: Exception) -> str:
    """The error on one line, with its type unless its message is written for users."""
    text = str(error) if isinstance(error, GygesError) else f"{type(error).__name__}: {error}"
    return " ".join(text.split()).removesuffix(":")
