"""One open page: its questions are answered on threads, so that none holds up the server."""

import logging
import queue
import threading
from collections.abc import Callable, Mapping

from gyges_engine.errors import GygesError, LimitError, quoted
from gyges_engine.store.json_files import parse_object
from gyges_engine.validation import validate
from gyges_engine.web.engines import Cancelled, Request
from gyges_engine.web.limits import MAX_WAITING_QUESTIONS
from gyges_engine.web.questions import Handler, Lane
from gyges_engine.web.schema import Json, Question

_Jobs = queue.SimpleQueue[Callable[[], None] | None]

_log = logging.getLogger(__name__)


class Tab:
    """`send` is called from the tab's threads, and may block."""

    def __init__(self, handlers: Mapping[str, Handler], send: Callable[[Json], None]) -> None:
        self._handlers, self._send = handlers, send
        self._search = threading.Event()
        """Stops the latest search."""
        self._lanes = {lane: _Jobs() for lane in Lane}
        # Daemons, because Ctrl-C must not wait for the compiler.
        for lane, jobs in self._lanes.items():
            threading.Thread(target=_work, args=[jobs], name=f"{lane}", daemon=True).start()

    def receive(self, text: str | bytes) -> Json | None:
        """Queue a question, or return the reply that refuses it."""
        number = None
        try:
            question = parse_object(text)
            number = question.get("id")
            self._queue(question)
        except GygesError as error:
            return {"id": number, "error": f"a bad question: {error}"}
        return None

    def close(self) -> None:
        """Stop searching. Other questions are still answered, since one may be storing a game."""
        self._search.set()
        for jobs in self._lanes.values():
            jobs.put(None)

    def _queue(self, question: Json) -> None:
        heading = validate(Question, question)
        number, name = heading.id, heading.ask
        if name not in self._handlers:
            raise GygesError(f"{quoted(name)} is unknown")
        handler = self._handlers[name]
        jobs = self._lanes[handler.lane]
        if jobs.qsize() >= MAX_WAITING_QUESTIONS:
            raise LimitError(f"{MAX_WAITING_QUESTIONS:,} are waiting already")
        request = Request(
            report=lambda progress: self._send({"id": number, "progress": progress}),
            notify=lambda notice: self._send({"notice": notice}),
        )
        if handler.lane is Lane.SEARCH:
            self._search.set()
            self._search = request.stop
        jobs.put(lambda: self._send({"id": number, **_reply(handler, question, request)}))


def _work(jobs: _Jobs) -> None:
    for job in iter(jobs.get, None):
        job()


def _reply(handler: Handler, question: Json, request: Request) -> Json:
    try:
        if request.stop.is_set():
            raise Cancelled
        return {"answer": handler.answer(question, request)}
    except Cancelled:
        return {"error": "the search was stopped"}
    except GygesError as error:
        return {"error": str(error)}
    except Exception:
        _log.exception("A question could not be answered")
        return {"error": "the server has failed; its terminal says why"}
