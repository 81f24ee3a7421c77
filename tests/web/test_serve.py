"""`gyges serve`."""

import asyncio
import contextlib
import os
import re
import socket
import subprocess
import threading
from types import SimpleNamespace
from unittest.mock import AsyncMock

import fake_engine
import httpx
import pytest
from processes import PATIENCE, python


def test_it_serves_the_page_at_the_address_that_it_prints(tmp_path):
    engine = " ".join(f'"{word}"' for word in fake_engine.command())
    options = ["--port", 0, "--no-browser", "--games", tmp_path, "--engine", engine]
    with python("-m", "gyges_engine", "serve", *options, stdout=subprocess.PIPE) as server:
        (url,) = re.findall(rb"http://127\.0\.0\.1:\d+/", server.stdout.readline())
        assert "<title>Gygès" in httpx.get(url.decode(), trust_env=False, timeout=None).text


def test_on_a_network_it_prints_the_addresses_with_the_token(gyges, site, monkeypatch):
    names = "127.0.0.1", "169.254.0.7", "192.0.2.1"
    entries = [SimpleNamespace(family=socket.AF_INET, address=name) for name in names]
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"eth0": entries})
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    flags = "--port", 0, "--no-browser", "--games", site.games, "--watch", site.games
    out = gyges("serve", "--host", "0.0.0.0", *flags).out
    token = (site.games / ".token").read_text(encoding="ascii")
    assert re.findall(rf"http://(.+):\d+/\?token={token}", out) == ["localhost", "192.0.2.1"]
    assert out.count("http://") == 2
    assert "token" not in gyges("serve", *flags).out


def test_games_that_the_variable_hides_are_pointed_out(gyges, site, tmp_path, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    site.keep([])
    for folder, is_hidden in [(site.games, False), (tmp_path / "other", True)]:
        monkeypatch.setenv("GYGES_GAMES_DIR", str(folder))
        said = gyges("serve", "--port", 0, "--no-browser").err
        assert (f"Earlier games are in {site.games.resolve()}." in said) == is_hidden


def test_a_reply_is_not_held_back_until_the_one_before_is_acknowledged(site, monkeypatch):
    accept, accepted = socket.socket.accept, []

    def note(listener):
        accepted.append(accept(listener))
        return accepted[-1]

    site.start().connect().ask("hello")
    monkeypatch.setattr(socket.socket, "accept", note)
    site.connect().ask("hello")
    assert all(it.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) for it, _ in accepted)
    assert accepted or os.name == "nt"  # There, asyncio accepts without that method.


def test_without_the_extra_it_says_what_to_install(gyges, monkeypatch):
    monkeypatch.setattr("gyges_engine.cli.serve.find_spec", lambda name: None)
    assert ".[web]" in gyges("serve").refusal()


def test_a_missing_engine_is_refused_at_once(gyges):
    assert "no such program" in gyges("serve", "--engine", "no-such-engine").refusal()


def test_a_port_in_use_is_named(gyges, site):
    port = site.start().port
    refusal = gyges("serve", "--port", port, "--games", site.games).refusal()
    assert f"port {port}: the port is already in use;" in refusal


@pytest.mark.parametrize(
    ("number", "text", "cause"),
    [
        (10048, "Only one usage of each socket address is permitted", "the port is already in use"),
        (10013, "An attempt was made in a forbidden way", "An attempt was made in a forbidden way"),
        (11001, "getaddrinfo failed", "unknown host"),
        (-2, "Name or service not known", "unknown host"),
    ],
)
def test_why_it_cannot_listen_is_named_on_windows_too(
    gyges, tmp_path, monkeypatch, number, text, cause
):
    def refuse(address, **_):
        raise OSError(number, f"{text} (while attempting to bind on address {address!r})")

    monkeypatch.setattr("socket.create_server", refuse)
    assert f"port 8123: {cause};" in gyges("serve", "--games", tmp_path).refusal()


def test_work_that_outlives_the_server_leaves_nothing_for_its_loop():
    from gyges_engine.web import app
    from gyges_engine.web.questions import plain
    from gyges_engine.web.schema import Fields

    has_stopped, has_gone_on = threading.Event(), threading.Event()
    handlers = {
        "slow": plain(Fields, lambda _: has_stopped.wait(PATIENCE)),
        "next": plain(Fields, lambda _: has_gone_on.set()),
    }
    page = AsyncMock()
    page.receive.side_effect = [
        *({"type": "websocket.receive", "text": f'{{"id": 1, "ask": "{it}"}}'} for it in handlers),
        {"type": "websocket.disconnect"},
    ]
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(app._serve(handlers, set(), page))
        has_stopped.set()
        assert has_gone_on.wait(PATIENCE)
    page.send_text.assert_not_called()
