"""One open page: its questions become jobs, which the transport steps until each has replied."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing

from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import GygesError, LimitError, quoted
from gyges_engine.store.json_files import parse_object
from gyges_engine.validation import validate
from gyges_engine.web.engines import Cancelled, Request
from gyges_engine.web.limits import MAX_WAITING_QUESTIONS
from gyges_engine.web.questions import Handler, Lane
from gyges_engine.web.schema import Json, Question

_log = logging.getLogger(__name__)


class Tab:
    """It starts no thread. Each lane may be stepped by a thread of its own, which calls `send`."""

    def __init__(self, handlers: Mapping[str, Handler], send: Callable[[Json], None]) -> None:
        self._handlers, self._send = handlers, send
        self._search = threading.Event()
        """Stops the latest search."""
        self._jobs = {lane: deque[Pausing[None]]() for lane in Lane}

    def receive(self, text: str | bytes) -> Lane | Json:
        """Queue a question and return its lane, or else return the reply that refuses it."""
        number = None
        try:
            question = parse_object(text)
            number = question.get("id")
            return self._queue(question)
        except GygesError as error:
            return {"id": number, "error": f"a bad question: {error}"}

    def step(self, lane: Lane) -> bool:
        """Work on a lane's first job until it pauses or ends. Returns whether the lane has more."""
        if jobs := self._jobs[lane]:
            try:
                next(jobs[0])
            except StopIteration:
                jobs.popleft()
        return bool(jobs)

    def stop_search(self) -> None:
        self._search.set()

    def _queue(self, question: Json) -> Lane:
        heading = validate(Question, question)
        number, name = heading.id, heading.ask
        if name not in self._handlers:
            raise GygesError(f"{quoted(name)} is unknown")
        handler = self._handlers[name]
        jobs = self._jobs[handler.lane]
        if len(jobs) >= MAX_WAITING_QUESTIONS:
            raise LimitError(f"{MAX_WAITING_QUESTIONS:,} are waiting already")
        request = Request(
            report=lambda progress: self._send({"id": number, "progress": progress}),
            notify=lambda notice: self._send({"notice": notice}),
        )
        if handler.lane is Lane.SEARCH:
            self.stop_search()
            self._search = request.stop

        def job() -> Pausing[None]:
            self._send({"id": number, **(yield from _reply(handler, question, request))})

        jobs.append(job())
        return handler.lane


def _reply(handler: Handler, question: Json, request: Request) -> Pausing[Json]:
    try:
        with closing(handler.answer(question, request)) as steps:
            while not request.stop.is_set():
                next(steps)
                yield
        raise Cancelled
    except StopIteration as end:
        return {"answer": end.value}
    except Cancelled:
        return {"error": "the search was stopped"}
    except GygesError as error:
        return {"error": str(error)}
    except Exception as error:
        _log.exception("A question could not be answered")
        return {"error": f"the program has failed, with {type(error).__name__}; its log says where"}
