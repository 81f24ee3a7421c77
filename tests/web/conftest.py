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
from processes import PATIENCE

from gyges_engine.analysis.puzzles import Puzzle
from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position, Rules, parse_square
from gyges_engine.records import parse_records
from gyges_engine.store import Index, Store

SAMPLES = Path(__file__).parents[1] / "store" / "data"
STORED = SAMPLES / "0123456789abcdef.json"

# The shell has no windows to draw, and is much the quickest.
_CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
_QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]

# A notice goes after some seconds, which a loaded machine may spend elsewhere.
_KEEP_NOTICES = """
window.notices_seen = [];
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes)
    if (target.id === "notices") addedNodes.forEach((each) => notices_seen.push(each.textContent));
}).observe(document, { childList: true, subtree: true });
"""

# Each tap seems to come a second after the last, or at once while `hurried`, whatever the load.
_PACE_TAPS = """
window.hurried = false;
let tapTime = 0;
addEventListener("pointerdown", () => (tapTime += hurried ? 50 : 1000), true);
Object.defineProperty(PointerEvent.prototype, "timeStamp", { get: () => tapTime });
"""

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


class Person:
    """Uses the page by what it shows."""

    def __init__(self, page, site):
        self.page, self.site, self.faults = page, site, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._hear)

    def _hear(self, line):
        # Tests stop the server on purpose, and the browser logs each connection that then fails.
        is_outage = "WebSocket connection" in line.text or "net::ERR_CONNECTION" in line.text
        if line.type == "error" and not is_outage:
            self.faults.append(line.text)

    def opens(self, link=""):
        if not self.site.is_running:
            self.site.start()
        self.page.goto(self.site.url + link)

    def in_new_tab(self):
        twin = Person(self.page.context.new_page(), self.site)
        twin.faults = self.faults
        twin.page.goto(self.page.url)
        return twin

    def visits(self, view):
        self.page.get_by_role("link", name=view, exact=True).click()
        self.page.wait_for_selector(f'nav [aria-current]:text-is("{view}")')

    def comes_back(self):
        """To this tab, from another. A headless browser gives every tab the focus all the time."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def settles(self):
        """Wait until a study has done what was asked of it, and has stored that."""
        self.page.wait_for_function(
            """() => document.querySelector('.moves[aria-busy="false"]')
                && !Object.keys(sessionStorage).some((name) => name.includes("unsaved"))"""
        )

    def centre(self, square):
        """A square's place on the screen. The goals are `N` and `S`."""
        number = {"N": 36, "S": 37}.get(square) or parse_square(square)
        box = self.page.locator(f'.hollows [data-square="{number}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *squares):
        for square in squares:
            self.page.mouse.click(*self.centre(square))

    def drag(self, start, end):
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=2)
        self.page.mouse.up()

    def button(self, label):
        dialogs = self.page.locator("dialog[open]")
        scope = dialogs.last if dialogs.count() else self.page
        return scope.get_by_role("button", name=label, exact=True)

    def push(self, label):
        self.button(label).click()

    def pick(self, move):
        self.page.locator(".moves").get_by_text(move, exact=True).first.click()
        self.page.wait_for_selector(f'.moves [aria-current]:text-is("{move}")')

    def imports(self, text):
        self.push("Import")
        self.page.locator("textarea").fill(text)
        self.push("Import")

    def shared(self):
        """The record that Share gives."""
        self.push("Share")
        (record,) = parse_records(self.page.get_by_label("PGN").input_value())
        self.push("Close")
        return record

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def type_move(self, move):
        self.page.wait_for_selector(".board.live")
        self.page.get_by_label("Type a move").fill(str(move))
        self.keys("Enter Escape")

    def enters(self, *moves):
        for move in moves:
            self.type_move(move)
            self.page.wait_for_selector(f'.moves [aria-current]:text-is("{move}")')

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def was_told(self, text):
        self.page.wait_for_function("text => notices_seen.join().includes(text)", arg=text)

    def sees_moves(self, *moves):
        from playwright.sync_api import expect

        expect(self.page.locator(".moves button")).to_have_text(list(moves))

    def pieces(self):
        """The size on each square that has a piece."""
        return dict(
            self.page.locator(".pieces .piece").evaluate_all(
                "all => all.map(it => [+it.dataset.square, +it.classList[1].at(-1)])"
            )
        )

    def marked(self, kind):
        """The squares that have a mark of this kind, once some do."""
        marks = self.page.locator(f".marks .{kind}")
        marks.first.wait_for()
        return set(marks.evaluate_all("all => all.map(mark => Number(mark.dataset.square))"))


# Playwright keeps an event loop running in this thread, so it must not outlive the module.
@pytest.fixture(scope="module")
def context():
    chromium = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    if chromium is None:
        pytest.skip("the browser tests need Chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE * 1e3)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=_QUIET_CHROMIUM)
        context = browser.new_context(reduced_motion="reduce", has_touch=True)
        context.set_default_timeout(PATIENCE * 1e3)
        context.add_init_script(_KEEP_NOTICES)
        context.add_init_script(_PACE_TAPS)
        yield context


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
