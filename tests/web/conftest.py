"""A real server on a free loopback port, and two kinds of client: a bare socket, and Chromium."""

import contextlib
import itertools
import json
import shutil
import socket
import threading
from pathlib import Path

import fake_engine
import pytest
from chromium import launch_options
from person import INIT_SCRIPT, Person
from processes import PATIENCE

from gyges_engine.analysis.puzzles import Puzzle
from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position, Rules
from gyges_engine.store import Index, Store

SAMPLES = Path(__file__).parents[1] / "store" / "data"
STORED = SAMPLES / "0123456789abcdef.json"

_PUZZLES = [
    ("classic", "000000/000000/000000/000000/200000/000001 s", "a5-goal"),
    ("modern", "003000/000000/013120/020020/030100/002103 n", "c6xc3-d2 c1-b1 f6-goal"),
    (
        "modern",
        "030000/000000/001020/001300/013030/020212 n",
        "f6xe5-f2 b1xd4-e4 e6xc5-f4 f2-d1 b6-goal",
    ),
]


@pytest.fixture
def puzzles(monkeypatch):
    """The server's puzzles by rule set, in place of the shipped ones, which may change."""
    sets = {rules: [] for rules in Rules.ALL}
    for rules, start, moves in _PUZZLES:
        position, line = Position.parse(start, rules), tuple(map(Move.parse, moves.split()))
        sets[position.rules].append(Puzzle(position, len(line), line, grade=1))
    monkeypatch.setattr("gyges_engine.web.puzzles.shipped_puzzles", sets.__getitem__)
    return sets


class Client:
    """Asks questions as the page does."""

    def __init__(self, socket):
        self.socket = socket
        self.progress, self.notices = [], []
        self._ids = itertools.count()

    def send(self, name, /, **fields):
        number = next(self._ids)
        self.socket.send(json.dumps({"id": number, "ask": name, **fields}))
        return number

    def receive(self):
        return json.loads(self.socket.recv(PATIENCE))

    def reply_to(self, number):
        while True:
            message = self.receive()
            if "notice" in message:
                self.notices.append(message["notice"])
            elif "progress" in message:
                self.progress.append(message["progress"])
            elif message["id"] == number:
                return message

    def ask(self, name, /, **fields):
        reply = self.reply_to(self.send(name, **fields))
        assert "error" not in reply, reply
        return reply["answer"]

    def refusal(self, name, /, **fields):
        return self.reply_to(self.send(name, **fields))["error"]


class Site:
    """A server on a thread. It plays with the fake engine unless it is given another."""

    port = 0

    def __init__(self, games):
        self.games = games
        self._server = None
        self._sockets = contextlib.ExitStack()

    def start(self, *flags, engine=None, watch=None, host="127.0.0.1"):
        """On the port of the server before, if that is free, where the browser has its cache."""
        from gyges_engine.web.server import Server

        terms = engine or fake_engine.command(*flags), self.games, watch
        try:
            self._server = Server(host, Site.port, *terms)
        except GygesError:
            self._server = Server(host, 0, *terms)
        Site.port, self.printed = self._server.port, self._server.url
        self.url = f"http://127.0.0.1:{self.port}/"
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        return self

    def stop(self):
        self._sockets.close()
        if self._server:
            self._server.stop()
            self._thread.join()
            self._server = None

    @property
    def is_running(self):
        return self._server is not None

    def copy_samples(self, pattern):
        """Files that earlier releases wrote."""
        for path in SAMPLES.glob(pattern):
            (self.games / path.relative_to(SAMPLES)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, self.games / path.relative_to(SAMPLES))

    def keep(self, moves, **terms):
        """Write a played game as version 0.1 did, and return the link to it."""
        game = json.loads(STORED.read_text(encoding="utf-8")) | {"moves": moves, **terms}
        self.games.mkdir(exist_ok=True)
        (self.games / STORED.name).write_text(json.dumps(game), encoding="utf-8")
        (self.games / f"{STORED.stem}.pgn").unlink(missing_ok=True)
        return f"#/play?game={STORED.stem}"

    def played(self):
        games = Index(Store.on_disk(self.games).games, lambda stored: stored.content.record)
        return dict(games.newest())

    def studies(self):
        files = (self.games / "studies").glob("*.json")
        return {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in files}

    def connect(self, name="127.0.0.1", query="", **options):
        from websockets.sync.client import connect

        socket = connect(f"ws://{name}:{self.port}/socket{query}", open_timeout=PATIENCE, **options)
        return Client(self._sockets.enter_context(socket))


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # Whatever host a server is given, it listens on loopback alone.
    listen = socket.create_server
    monkeypatch.setattr(
        socket, "create_server", lambda address, **_: listen(("127.0.0.1", address[1]))
    )
    site = Site(tmp_path / "games")
    yield site
    site.stop()


@pytest.fixture
def client(site):
    return site.start().connect()


# Playwright keeps an event loop running in this thread, so it must not outlive the module.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE * 1e3)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(**launch_options())


@pytest.fixture(scope="module")
def new_context(browser):
    """Each context is a browser that has never seen the page."""

    def new():
        context = browser.new_context(reduced_motion="reduce", has_touch=True)
        context.set_default_timeout(PATIENCE * 1e3)
        context.add_init_script(INIT_SCRIPT)
        return context

    return new


@pytest.fixture(scope="module")
def context(new_context):
    return new_context()


@pytest.fixture
def person(context, site, puzzles, monkeypatch):
    """Someone at a browser that remembers only the page's files, which are costly to fetch.

    An error in its console fails the test. A request to another site would be one.
    """
    from gyges_engine.web import guard

    monkeypatch.setitem(guard._HEADERS, "Cache-Control", "max-age=3600")
    person = Person(context.new_page(), site)
    memory = {"origin": f"http://127.0.0.1:{Site.port}", "storageTypes": "cookies,local_storage"}
    context.new_cdp_session(person.page).send("Storage.clearDataForOrigin", memory)
    yield person
    for page in context.pages:
        page.close()
    assert person.faults == []
