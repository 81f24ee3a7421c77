"""The transport of `gyges serve`: the static files, and a socket whose questions get threads."""

import asyncio
import contextlib
import json
import mimetypes
import queue
import threading
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from gyges_engine.store import Store
from gyges_engine.web.engines import Engines, OwnEngines
from gyges_engine.web.guard import Guard
from gyges_engine.web.limits import MAX_TABS
from gyges_engine.web.processes import Processes
from gyges_engine.web.questions import Handler, Lane, handlers, plain
from gyges_engine.web.schema import Fields, Json
from gyges_engine.web.tab import Tab
from gyges_engine.web.watch import Watched, Watcher

_STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows takes these from its registry, where other programs leave wrong ones."""


def create_app(
    engine: str | Sequence[str], store: Store, watch: Path | None, host: str, token: str | None
) -> Starlette:
    """An application that drives `engine`, keeps games in `store`, and is served on `host`.

    It shows the match in the folder `watch`, and answers only those who give `token`, if any.
    """
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    engines: Engines = OwnEngines() if engine == "self" else Processes(engine)
    questions = handlers(engines, store)
    if watch is not None:
        questions["watching"] = plain(Fields, lambda _: True)
        questions["match"] = plain(Watched, Watcher(watch).answer, Lane.LOADING)
    serve = partial(_serve, questions, set())

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with contextlib.closing(engines):
            yield

    return Starlette(
        routes=[
            WebSocketRoute("/socket", serve),
            WebSocketRoute("/{other:path}", WebSocket.close),
            Mount("/", StaticFiles(directory=_STATIC, html=True)),
        ],
        middleware=[Middleware(Guard, host=host, token=token)],
        lifespan=lifespan,
    )


async def _serve(handlers: Mapping[str, Handler], tabs: set[Tab], socket: WebSocket) -> None:
    """Give a socket a `Tab`, which is among `tabs` for as long as the socket is open."""
    await socket.accept()
    if len(tabs) >= MAX_TABS:
        reason = f"{MAX_TABS} boards are open, which is the most. Close one to use this one."
        return await socket.close(WS_1013_TRY_AGAIN_LATER, reason)
    loop, closing = asyncio.get_running_loop(), threading.Lock()

    def send_from_thread(reply: Json) -> None:
        with closing:  # The loop runs while the socket is open, and may have stopped after that.
            if tab not in tabs:
                return
            sent = asyncio.run_coroutine_threadsafe(_send(socket, reply), loop)
        with contextlib.suppress(CancelledError):  # The server is stopping.
            sent.result()

    tab = Tab(handlers, send_from_thread)
    tabs.add(tab)
    bells = {lane: queue.SimpleQueue[bool]() for lane in Lane}
    for lane, bell in bells.items():  # Daemons, because Ctrl-C must not wait for the compiler.
        threading.Thread(target=_work, args=[tab, lane, bell], name=f"{lane}", daemon=True).start()
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            queued = tab.receive(message.get("text") or message.get("bytes") or "")
            if isinstance(queued, Lane):
                bells[queued].put(True)
            else:
                await _send(socket, queued)
    finally:
        with closing:
            tabs.remove(tab)
        tab.stop_search()  # Other questions are still answered, since one may be storing a game.
        for bell in bells.values():
            bell.put(False)


def _work(tab: Tab, lane: Lane, bell: "queue.SimpleQueue[bool]") -> None:
    """Answer a lane's questions whenever the bell rings, so that none holds up the server."""
    while bell.get():
        while tab.step(lane):
            pass


async def _send(socket: WebSocket, reply: Json) -> None:
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # The page has been closed.
        await socket.send_text(json.dumps(reply))
