"""The static board's transport, which has one thread. `test_static` has it in a browser."""

import json
import threading

import pytest

from gyges_engine.kernel import api
from gyges_engine.web.engines import PARTS
from gyges_engine.web.worker import Worker


class Page:
    def __init__(self):
        self.replies = []
        self.worker = Worker(None, lambda text: self.replies.append(json.loads(text)))

    def send(self, number, name, **fields):
        return self.worker.receive(json.dumps({"id": number, "ask": name, **fields}))

    def ends(self):
        return {each["id"]: each for each in self.replies if "progress" not in each}


@pytest.fixture
def page(monkeypatch):
    api.load(*PARTS)  # The compiler may use threads, since a browser never runs it.
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread is started"))
    return Page()


def test_a_quick_question_is_answered_during_a_search_which_the_next_search_ends(page):
    assert not page.send(1, "analyse", start="standard")
    while not page.replies:
        assert page.worker.step()
    assert page.send(2, "game", start="standard", moves=["c1-c2"])
    assert page.ends().keys() == {2}
    page.send(3, "best", start="standard", seconds=0.05, level=0)
    while page.worker.step():
        pass
    assert page.ends()[1]["error"] == "the search was stopped"
    assert page.ends()[3]["answer"]["move"]


def test_a_level_does_not_outlast_its_question(page):
    page.send(1, "best", start="standard", seconds=0.05, level=0)
    while page.worker.step():
        pass
    page.send(2, "analyse", start="standard")
    # Level 0 would end by itself after one ply.
    while page.replies[-1].get("progress", {}).get("depth", 0) < 3:
        assert page.worker.step()


def test_a_bad_question_and_a_failing_handler_are_answered(page):
    page.send(1, "run")
    page.send(2, "saved")  # This page has no files.
    assert "'run' is unknown" in page.ends()[1]["error"]
    assert "has failed, with AttributeError" in page.ends()[2]["error"]
