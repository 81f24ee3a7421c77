"""The page's questions about reviews, second tries and a player's own errors."""

import pytest
from sample_game import CARELESS, OPENING, WIN, after_opening

GAME = {"start": "startpos", "moves": [*OPENING, CARELESS, WIN]}
CIRCLE = ["c1xd1-c1", "c6xd6-c6"]


def reviewed(client, verdicts=(), **game):
    """Each report, as its verdicts by ply."""
    client.progress.clear()
    client.ask("review", **{**GAME, "seconds": 0.1, "verdicts": verdicts, **game})
    return [{row["ply"]: row["verdict"] for row in each["rows"]} for each in client.progress]


def latest(reports):
    return [verdict for _, verdict in sorted(dict(p for r in reports for p in r.items()).items())]


def test_a_first_pass_is_refined_and_goes_on_where_it_was_left(client):
    reports = reviewed(client)
    blunders = [report[7] for report in reports if 7 in report]
    assert [each["seconds"] for each in (blunders[0], blunders[-1])] == [0.02, 0.1]
    assert (blunders[-1]["lostTheGame"], blunders[-1]["difficulty"]["name"]) == (True, "obvious")
    assert reviewed(client, latest(reports)) == []
    deeper = reviewed(client, latest(reports), seconds=0.5)
    assert {verdict["seconds"] for report in deeper for verdict in report.values()} == {0.5}


def test_a_verdict_on_another_move_is_refused(client):
    verdicts = [None, None, {"text": "good (+0.00); best a1-a6 (+0.10)"}]
    assert "a1-a6" in client.refusal("review", **GAME, seconds=0.1, verdicts=verdicts)


def test_repetitions_count_in_a_resumed_review_and_in_a_retry(site):
    client, moves = site.start(engine="self").connect(), ["321123", "321123", *CIRCLE * 2]
    earlier = [{"text": "good (+3.00)", "seconds": 0.01}] * 5
    assert latest(reviewed(client, earlier, moves=moves, seconds=0.01))[-1]["score"]["cp"] == 0
    error = {"error": "a6-a3", "verdict": {"text": "blunder (-2.00); best f6-f3 (+3.00)"}}
    tried = client.ask("retry", start="startpos", moves=moves, seconds=60, **error)
    assert (tried["score"]["cp"], tried["holds"]) == (0, False)


@pytest.mark.parametrize(("worth", "holds"), [("-1.50", True), ("loss within 12", False)])
def test_a_lost_move_of_an_old_verdict_is_not_offered_and_does_not_hold(client, worth, holds):
    best, other = map(str, after_opening().safe_moves()[:2])
    text = f"blunder (loss in 2); best {best} (-1.40); held {best} (-1.40); held {other} ({worth})"
    question = {"error": CARELESS, "verdict": {"text": text}, "seconds": 0.01}
    tried = client.ask("retry", start="startpos", moves=[*OPENING, other], **question)
    assert tried["holds"] == holds
    store(client, "a", text)
    (error,) = client.ask("own errors")["errors"]
    assert [line["moves"][0] for line in error["verdict"]["held"]] == [best, other][: 1 + holds]


def store(client, key, blunder, seconds=None, **tags):
    texts = [*["good (+0.00)"] * len(OPENING), blunder]
    nodes = [
        {"id": ply + 1, "parent": ply, "move": move, "verdict": {"text": text, "seconds": seconds}}
        for ply, (move, text) in enumerate(zip(GAME["moves"], texts, strict=False))
    ]
    study = {"start": "startpos", "tags": tags, "nodes": [{"id": 0}, *nodes]}
    client.ask("save study", **study, key=key, revision="r")


def test_own_errors_are_those_of_people_each_once_and_not_of_a_first_pass(client, site):
    blunder = f"blunder (loss in 2); best {after_opening().safe_moves()[0]} (+0.00)"
    store(client, "once", blunder, White="Ada")
    store(client, "twice", blunder, White="Ada")
    store(client, "engine", blunder, White="Eve", WhiteType="program")
    store(client, "hurried", blunder, 0.02, White="Bo")
    site.keep(OPENING, resigned="north", result="1-0")
    answer = client.ask("own errors")
    assert [(e["player"], e["error"], e["node"]) for e in answer["errors"]] == [
        ("Ada", CARELESS, 7)
    ]
    unreviewed = [(game["kind"], game["players"]) for game in answer["unreviewed"]]
    assert unreviewed == [("study", ["Bo", ""]), ("game", [""])]
