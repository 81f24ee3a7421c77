"""Studies on the server: their files, their PGN, and the explorer."""

import base64
import io
import json
import zipfile

import pytest
import recorded
from sample_game import CARELESS, OPENING, WIN, after_opening

from gyges_engine import Rules
from gyges_engine.analysis import book_moves
from gyges_engine.records import Record, parse_records
from gyges_engine.web.schema import StudyFields
from gyges_engine.web.studies import Study

KEY = "fedcba9876543210"
ROOT = {"id": 0}


def imported(client, data, **fields):
    content = data if isinstance(data, bytes) else data.encode()
    return client.ask("import", data=base64.b64encode(content).decode(), **fields)["games"]


def keep(client, key, text):
    (study,) = imported(client, text)
    assert client.ask("save study", **study, key=key, revision="a") == "saved"


def test_a_study_of_version_1_is_read_and_written(client, site):
    site.copy_samples("studies/*")
    sample = site.studies()[KEY]
    study = client.ask("load", kind="study", key=KEY)
    assert study["nodes"][-2]["verdict"]["refutation"]["route"]["move"] == "a6-goal"
    client.ask("save study", **study, key=KEY)
    written = site.studies()[KEY]
    assert written == {**sample, "updated": written["updated"]}
    assert written["updated"] > sample["updated"]
    (entry,) = client.ask("saved", kind="study")["entries"]
    facts = {name: entry[name] for name in ("plies", "result", "variations", "reviewed")}
    assert facts == {"plies": 7, "result": "0-1", "variations": 1, "reviewed": True}


def test_random_trees_come_back_from_the_store_and_from_pgn(client):
    for seed, rules in enumerate(Rules.COMBINATIONS[::2]):
        tags = {"White": f'Zoë "{seed}"', "Event": "<b>"}
        record = Record.from_tree(recorded.random_tree(seed, rules), tags=tags)
        (record,) = parse_records(record.pgn())
        keep(client, f"{seed:016x}", record.pgn())
        study = client.ask("load", kind="study", key=f"{seed:016x}")
        assert Study.read(StudyFields.model_validate(study)).record().tree() == record.tree()
        assert list(parse_records(client.ask("export", **study))) == [record]


def test_a_variation_that_scores_has_its_result_for_when_it_is_promoted(client):
    moves = " ".join(OPENING)
    (study,) = imported(client, f"{moves} {after_opening().safe_moves()[0]} ({CARELESS} {WIN}) *")
    endings = [(node["move"], node["ending"]) for node in study["nodes"] if "ending" in node]
    assert endings == [(WIN, {"result": "0-1", "termination": "goal"})]


def test_a_line_as_long_as_a_game_is_stored(client):
    nodes = [ROOT, *({"id": n + 1, "parent": n, "move": "c1xd1-c1"} for n in range(1001))]
    for node in nodes[2::2]:
        node["move"] = "c6xd6-c6"
    study = {"start": "standard", "key": KEY, "revision": "a"}
    assert "at most 1,000 plies" in client.refusal("save study", **study, nodes=nodes)
    client.ask("save study", **study, nodes=nodes[:-1])
    assert client.ask("load", kind="study", key=KEY)["nodes"][1:] == [
        {**node, "isPass": True} for node in nodes[1:-1]
    ]


def test_a_bad_study_is_refused_with_its_cause(client, site, monkeypatch):
    monkeypatch.setattr("gyges_engine.web.studies.MAX_NODES", 2)
    move = {"id": 1, "parent": 0, "move": "a1-b3"}
    for nodes, cause in [
        ([], "nodes"),
        ([ROOT, 7], "nodes"),
        ([ROOT, {**move, "move": "a1-a6"}], "a1-a6 is illegal"),
        ([ROOT, {**move, "parent": 5}], "does not follow its parent"),
        ([ROOT, move, move], "two nodes have the id 1"),
        ([ROOT, {**move, "verdict": {"text": "fine"}}], "not a verdict"),
        ([ROOT, {**move, "ending": {"result": "2-0"}}], "result must be one of"),
        ([ROOT, *({**move, "id": number} for number in (1, 2, 3))], "at most 2 moves"),
    ]:
        fields = {"start": "standard", "nodes": nodes, "key": KEY, "revision": "a"}
        assert cause in client.refusal("save study", **fields)
    assert site.studies() == {}


def test_a_damaged_study_is_named_and_harms_no_other(client, site):
    site.copy_samples("studies/*")
    site.keep(OPENING)
    damaged = site.studies()[KEY]
    damaged["nodes"][3]["written"] = "a1-a6"
    (site.games / "studies" / f"{KEY}.json").write_text(json.dumps(damaged), encoding="utf-8")
    assert f"{KEY}.json cannot be read" in client.refusal("load", kind="study", key=KEY)
    assert client.ask("explore", start="startpos")["played"][0]["games"] == 1


def test_every_format_is_imported_and_so_is_an_archive_of_them(client):
    game = recorded.random_game(1, "modern", plies=8)
    writers = "gyges_online gyges_online_rows abstractplay abstractplay_json boardspace leroy"
    texts = [getattr(recorded, f"as_{name}")(game) for name in writers.split()]
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        for number, text in enumerate(texts):
            members.writestr(f"{number}.txt", text.encode("utf-16"))
    studies = [study for data in (*texts, archive.getvalue()) for study in imported(client, data)]
    moves = [[node["move"] for node in study["nodes"][1:]] for study in studies]
    assert moves == [list(map(str, game.moves))] * 2 * len(texts)


def test_the_explorer_counts_each_game_once_and_follows_the_folder(client, site):
    def tallies(*moves):
        played = client.ask("explore", start="startpos", moves=moves)["played"]
        return {row["move"]: (row["games"], row["south"], row["north"]) for row in played}

    site.keep(OPENING, resigned="north", result="1-0")
    (own,) = site.played()
    keep(client, own, f"{' '.join(OPENING)} 1-0")
    for key in ("1" * 16, "2" * 16):
        keep(client, key, '[White "A"] 1. 321123 112233 (1... 332211) 0-1')
    keep(client, "3" * 16, "1. 112233 *")
    assert tallies() == {"321123": (2, 1, 1)}
    assert tallies("321123") == {"231213": (1, 1, 0), "112233": (1, 0, 1)}
    for kind in ("game", "study"):
        client.ask("delete", kind=kind, key=own)
    assert tallies() == {"321123": (1, 0, 1)}


@pytest.mark.parametrize(("plies", "count"), [(0, 90), (1, 90), (2, 0)])
def test_the_explorer_has_the_book(client, plies, count):
    book = client.ask("explore", start="startpos", moves=OPENING[:plies])["book"]
    assert [row["move"] for row in book] == [
        str(it.move) for it in book_moves(after_opening(plies))
    ]
    assert len(book) == count


def test_the_explorer_marks_what_is_proven(client, proven):
    proven("classic 321123 112233 win 9 a1-a4")
    *others, _, last = client.ask("explore", start="startpos", moves=["321123"])["book"]
    assert (last["chance"], last["rank"]) == (1, 89)
    assert last["proven"] == "after 321123 332211, South wins within 9 plies, by f1-f4"
    assert not any(row["proven"] for row in others)
