"""The transport of the static board: a web worker with one thread, driven by `local/worker.js`."""

import json
import random
from collections.abc import Callable
from itertools import cycle, islice

from gyges_engine.store import Store
from gyges_engine.store.browser_folder import BrowserFolder, Files
from gyges_engine.web.engines import OwnEngines
from gyges_engine.web.questions import Lane, handlers
from gyges_engine.web.tab import Tab

_HASH_MB = 16
"""The prover takes as much again. WebAssembly touches all of it, and a phone has little room."""


class Worker:
    def __init__(self, files: Files, send: Callable[[str], None]) -> None:
        random.seed()  # Or every start from one snapshot would make the same choices.
        self._send = send
        questions = handlers(OwnEngines(_HASH_MB), Store(BrowserFolder(files)))
        self._tab = Tab(questions, lambda reply: send(json.dumps(reply)))
        self._turns = cycle(Lane)

    def receive(self, text: str) -> bool:
        """Answer a quick question now, and return True. Any other is left for `step`."""
        lane = self._tab.receive(text)
        if not isinstance(lane, Lane):
            self._send(json.dumps(lane))
        while self._tab.step(Lane.QUICK):
            pass
        return lane is Lane.QUICK

    def step(self) -> bool:
        """Give the next lane that has work a turn. Returns False once none has."""
        return any(map(self._tab.step, islice(self._turns, len(Lane))))
