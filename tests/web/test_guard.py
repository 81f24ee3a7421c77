"""Who may talk to the server, and how much."""

import base64
import os
import socket

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gyges_engine.web import limits
from gyges_engine.web.guard import token_for


def get(site, path="", **headers):
    return httpx.get(site.url + path, headers=headers, trust_env=False, timeout=None)


def test_the_page_may_load_only_from_its_server(site):
    page = get(site.start())
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert get(site, "main.js").headers["content-type"].startswith("text/javascript")
    assert get(site, "%2e%2e/app.py").status_code == 404


def test_only_its_own_names_and_pages_are_answered(site):
    port = site.start().port
    for host in (f"localhost:{port}", f"[::1]:{port}"):
        assert get(site, host=host, origin=f"http://{host}").status_code == 200
    for host in ("other.example", f"localhost.other.example:{port}", "192.0.2.1", "[", ""):
        assert get(site, host=host).status_code == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{port + 1}"):
        assert get(site, origin=origin).status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            site.connect(origin=origin)
    assert site.connect(origin=site.url.rstrip("/")).ask("saved")["entries"] == []


def test_a_socket_is_refused_under_a_strange_name(site):
    with (
        socket.create_connection(("127.0.0.1", site.start().port)) as ours,
        pytest.raises(InvalidStatus, match="403"),
    ):
        site.connect("other.example", sock=ours, origin=f"http://other.example:{site.port}")


def query_of(site):
    return site.printed[site.printed.index("?") :]


def test_on_a_network_any_address_will_do_but_no_strange_name(site):
    query = query_of(site.start(host="0.0.0.0"))
    assert get(site, query, host="192.0.2.1").status_code == 200
    assert get(site, query, host="other.example").status_code == 403


def test_on_a_network_every_request_needs_the_token(site):
    query = query_of(site.start(host="0.0.0.0"))
    for wrong in ("", "?token=", query[:-1], f"{query}0", "?token=%C3%A9"):
        for path in ("", "main.js", "missing"):
            refusal = get(site, path + wrong)
            assert (refusal.status_code, refusal.cookies) == (403, {})
            assert "needs its token" in refusal.text
        with pytest.raises(InvalidStatus, match="403"):
            site.connect(query=wrong)
    assert site.connect(query=query).ask("saved")["entries"] == []
    cookie = get(site, query).headers["set-cookie"].partition(";")[0]
    assert get(site, "main.js", cookie=cookie).status_code == 200
    assert get(site, "main.js", cookie=cookie[:-1]).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        site.connect(origin="http://127.0.0.1:1", additional_headers={"cookie": cookie})


def test_a_folder_keeps_its_token_for_its_owner_until_that_is_deleted(tmp_path):
    token, path = token_for(tmp_path), tmp_path / ".token"
    assert token_for(tmp_path) == token
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    path.unlink()
    assert token_for(tmp_path) != token
    path.write_bytes(b"")
    assert len(token_for(tmp_path)) == len(token_for(path / "unwritable")) == len(token)


def test_open_tabs_are_limited(site):
    site.start()
    for _ in range(limits.MAX_TABS):
        site.connect().ask("hello")
    with pytest.raises(ConnectionClosed, match=f"{limits.MAX_TABS} boards are open"):
        site.connect().receive()


def test_uploads_are_limited(client):
    data = base64.b64encode(b" " * (limits.MAX_UPLOAD_BYTES + 1)).decode()
    assert client.refusal("import", data=data) == "a record may have at most 1 MB"
    with pytest.raises(ConnectionClosed):
        client.ask("import", data="A" * limits.MAX_MESSAGE_BYTES)


def test_searches_and_games_are_limited(client):
    for seconds in (limits.MAX_SEARCH_SECONDS + 1, 0, float("nan"), "1"):
        assert "from 0.01 to 60" in client.refusal("best", start="standard", seconds=seconds)
    moves = ["c1xd1-c1"] * (limits.MAX_PLIES + 1)
    assert "at most 1,000 plies" in client.refusal("game", start="standard", moves=moves)


def test_bad_questions_are_refused_with_their_cause(client):
    for text, cause in [("{", "not JSON"), ("[]", "not a JSON object"), (b"\xff", "not JSON")]:
        client.socket.send(text)
        assert cause in client.receive()["error"]
    piece = {"position": "standard", "ruleSets": ["classic"], "start": 2}
    study = {"start": "standard", "nodes": [{"id": 0}]}
    for name, fields, cause in [
        ("run", {}, "'run' is unknown"),
        ("game", {"start": 1}, "start cannot be"),
        ("game", {"start": "standard", "moves": [1]}, "moves cannot be"),
        ("game", {"start": "standard", "rules": "chess"}, "unknown rules"),
        ("landings", {**piece, "bounces": [99]}, "must be a square"),
        ("import", {"data": "é"}, "base 64"),
        (
            "export",
            {**study, "tags": {"a]\n[b": ""}},
            "cannot name a tag",
        ),
        ("load", {"key": "../games"}, "not the key of a game"),
    ]:
        assert cause in client.refusal(name, **fields)
