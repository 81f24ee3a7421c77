"""Smoke tests in Firefox, over WebDriver BiDi. Playwright drives only a build of its own."""

import itertools
import json
import re
import shutil
import subprocess

import psutil
import pytest
from processes import PATIENCE, wait_until
from sample_game import OPENING, link_to
from static_host import StaticHost, built_folder
from websockets.sync.client import connect

from gyges_engine.game import parse_square

_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, expression):
        text, target = f"JSON.stringify({expression})", {"context": self._tab}
        reply = self._call("script.evaluate", expression=text, target=target, awaitPromise=False)
        return json.loads(reply["result"]["value"])

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)"
        )

    def press(self, start, end=None):
        """Click an element, or drag from it to another."""
        wait_until(lambda: self.texts(start))
        actions = [
            self._move_to(start),
            {"type": "pointerDown", "button": 0},
            self._move_to(end or start),
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[mouse])

    def _move_to(self, selector):
        box = self.evaluate(f"document.querySelector('{selector}').getBoundingClientRect()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return {"type": "pointerMove", "x": round(x), "y": round(y)}


@pytest.fixture
def firefox(tmp_path, site):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    if program is None:
        pytest.skip("this test needs Firefox on PATH")
    profile, log = tmp_path / "profile", tmp_path / "firefox.log"
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _OFFLINE.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    flags = ["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile", profile]
    with log.open("wb") as output:
        process = psutil.Popen([program, *flags], stdout=output, stderr=subprocess.STDOUT)

    def address():
        text = log.read_text(encoding="utf-8", errors="replace")
        assert process.poll() is None, text
        return re.search(r"listening on (ws://\S+)\s", text)

    try:
        wait_until(address)
        with connect(f"{address()[1]}/session", open_timeout=PATIENCE) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


def square(name):
    return f'.hollows [data-square="{parse_square(name)}"]'


def test_a_variation_is_entered_stored_and_reviewed(firefox, site):
    address = site.start(host="0.0.0.0").printed.replace("localhost", "127.0.0.1")
    firefox.open(f"{address}{link_to('analyse', OPENING)}&ply=3")
    wait_until(lambda: firefox.texts(".board.live .arrow.best"))
    firefox.press(square("c6"), square("c5"))
    moves = [*OPENING[:4], "c6-c5", *OPENING[4:]]
    wait_until(lambda: firefox.texts(".moves button") == moves)
    firefox.reload()
    wait_until(lambda: firefox.texts(".variation [aria-current]") == ["c6-c5"])
    firefox.press(".tools .tool:nth-child(2)")
    wait_until(lambda: firefox.texts(".tally b") == ["South", "North"])
    assert firefox.texts(".moves button") == moves
    assert len(site.studies()) == 1
    assert firefox.errors == []


def test_the_static_board_analyses_and_keeps_a_move_for_a_visit_offline(firefox):
    with StaticHost(built_folder()) as host:
        firefox.open(f"{host.url}{link_to('analyse', OPENING[:3])}")
        wait_until(lambda: firefox.texts(".board.live .arrow.best"))
        firefox.press(square("c6"), square("c5"))
        wait_until(lambda: "study=" in firefox.evaluate("location.hash"))
        wait_until(lambda: firefox.texts(".moves button") == [*OPENING[:3], "c6-c5"])
        wait_until(lambda: firefox.texts(".board.live .arrow.best"))
        host.is_down = True
        firefox.reload()
        wait_until(lambda: firefox.texts(".board.live .arrow.best"))
        assert firefox.texts(".moves button") == [*OPENING[:3], "c6-c5"]
    assert firefox.errors == []
