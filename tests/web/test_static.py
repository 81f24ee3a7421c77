"""The static board, from the folder of `make web`. A start takes seconds, so tests are long."""

import base64
import json
import re
import shutil
from pathlib import Path
from random import Random

import pytest
from person import Person
from processes import wait_until
from recorded import (
    as_abstractplay,
    as_abstractplay_json,
    as_boardspace,
    as_gyges_online,
    as_leroy,
    random_game,
)
from sample_game import CARELESS, OPENING, WIN, link_to
from static_host import ASK, PATH, StaticHost, built_folder

from gyges_engine import Rules
from gyges_engine.analysis.puzzles import HEADER, shipped_puzzles

expect = pytest.importorskip("playwright.sync_api").expect

TESTS = Path(__file__).parents[1]
BACKUP = TESTS / "data" / "backup-v1.zip"
GAME = "0123456789abcdef"
RECORD = f'[White "Zoë"]\n\n{" ".join(OPENING)} {CARELESS} {WIN}'

_HAS_SNAPSHOT = """async () => {
  const name = (await caches.keys()).find((name) => name.endsWith("snapshot"));
  return name && (await (await caches.open(name)).keys()).length;
}"""


def ask(person, name, **fields):
    return person.page.evaluate(ASK, [name, fields])


def save(person, key, revision, replaces="", **changes):
    study = {"start": "standard", "nodes": [{"id": 0, **changes}]}
    return ask(person, "save study", **study, key=key, revision=revision, replaces=[replaces])


def keys(person):
    return [entry["key"] for entry in ask(person, "saved")["entries"]]


def rounded(answer):
    """C libraries differ in the last digit of a winning chance."""
    return json.loads(json.dumps(answer), parse_float=lambda text: round(float(text), 9))


def restore(person, path):
    person.push("Games")
    person.page.get_by_label("Backup").set_input_files(path)


@pytest.fixture
def host():
    with StaticHost(built_folder()) as host:
        yield host


@pytest.fixture
def person(new_context, host):
    """A request to another site would be an error in the console, which fails the test."""
    with new_context() as context:
        person = Person(context.new_page(), host)
        yield person
    assert person.faults == []
    assert all(path.startswith(PATH) for path in host.requested)


def test_it_loads_once_and_then_plays_offline_and_keeps_the_game(person, host):
    person.opens()
    person.page.wait_for_selector("#notices progress[max]", state="attached")
    person.push("Ready")
    expect(person.page.locator(".moves button")).to_have_count(2)
    person.was_told("has not agreed to keep your games")
    assert sum(path.endswith(".wasm") for path in host.requested) == 1

    wait_until(lambda: person.page.evaluate(_HAS_SNAPSHOT))

    host.is_down = True
    person.page.context.new_cdp_session(person.page).send("Network.clearBrowserCache")
    wait_until(lambda: [entry["plies"] for entry in ask(person, "saved")["entries"]] == [2])
    setups = person.page.locator(".moves button").all_text_contents()
    person.page.goto(f"{host.url}index.html?from=elsewhere#/play")
    person.sees_moves(*setups)
    quiet = ask(person, "best", start="startpos", moves=setups, seconds=0.01)["move"]
    person.type_move(quiet)
    expect(person.page.locator(".moves button")).to_have_count(4)
    assert "keep your games" not in person.notices()


def test_analysis_import_and_rules(person, client, tmp_path):
    page = person.page
    person.opens(link_to("analyse", OPENING[:2]))
    # The analysis takes a minute, so each of these moves is made during a search.
    for move in OPENING[2:4]:
        page.wait_for_selector(".board.live .arrow.best", state="attached")
        person.enters(move)
    assert list(map(str, person.shared().moves)) == OPENING[:4]
    person.click("a1")
    expect(page.locator(".worths g:not(.careless, .pass)").first).to_have_text(re.compile(r"\d"))
    assert ask(person, "explore", start="startpos")["book"]

    proven = ask(person, "analyse", start="003000/000000/013120/020020/030100/002103 n")
    assert proven["lines"][0]["score"]["winner"] == "north"

    for encoding in ("utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        data = base64.b64encode(RECORD.encode(encoding)).decode()
        assert ask(person, "import", data=data)["games"][0]["tags"]["White"] == "Zoë"
    records = shutil.copytree(TESTS / "data" / "records", tmp_path / "records")
    for write in as_abstractplay, as_abstractplay_json, as_boardspace, as_gyges_online, as_leroy:
        game = random_game(1, "helios" if write is as_gyges_online else "modern", plies=8)
        (records / f"{write.__name__}.txt").write_text(write(game), encoding="utf-8")
    data = base64.b64encode(
        Path(shutil.make_archive(records, "zip", records)).read_bytes()
    ).decode()
    imported = ask(person, "import", data=data)
    assert len(imported["games"]) >= 9
    assert rounded(imported) == rounded(client.ask("import", data=data))

    person.visits("Rules")
    page.locator(".lessons section:last-child .arrow").first.wait_for(state="attached")
    expect(page.get_by_role("link", name="Watch")).to_be_hidden()
    assert "start gyges serve with --watch" in ask(person, "match")


def upload(person, label, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    person.page.get_by_label(label).set_input_files(file)


def test_a_review_its_errors_and_puzzles(person):
    page = person.page
    person.opens("#/review")
    person.push("Import")
    upload(person, "Or choose a file", "game.pgn", RECORD.encode("utf-16"))
    person.sees("Zoë")
    page.wait_for_selector('.graph [data-kind="blunder"]', state="attached")
    wait_until(lambda: ask(person, "own errors")["errors"])
    person.visits("Puzzles")
    person.pauses()
    page.get_by_label("Collection").select_option("Errors in my games")
    person.sees("The game went on with")

    puzzle = next(each for each in shipped_puzzles(Rules.MODERN) if each.plies == 5)
    person.push("Files")
    upload(person, "Add a file", "mine.txt", f"{HEADER}\n{puzzle}".encode())
    for ply in range(0, len(puzzle.line), 2):
        person.sees("0 of 1 solved")
        expect(page.locator(".moves button")).to_have_count(ply)
        person.type_move(puzzle.line[ply])
    person.sees("1 of 1 solved")
    assert len(ask(person, "solved")) == 1

    # Off the puzzle's own line, it is the solver that finds the way.
    first = puzzle.position.play(puzzle.line[0])
    other = next(it for it in first.legal_moves() if first.play(it) != first.play(puzzle.line[1]))
    moves = [str(puzzle.line[0]), str(other)]
    assert ask(person, "hint", start=str(puzzle.position), rules="modern", moves=moves)["move"]


def comments(person, text):
    person.page.get_by_label("Text").fill(text)
    person.push("Done")
    person.settles()


def test_tabs_share_the_store_and_none_overwrites_what_it_has_not_seen(person):
    person.opens(link_to("analyse", OPENING[:5]))
    person.page.get_by_label("Engine", exact=True).uncheck()
    person.enters(OPENING[5])
    person.settles()
    twin = person.in_new_tab()
    for tab in person, twin:
        tab.push("Comment")
    comments(twin, "theirs")
    person.comes_back()
    comments(person, "mine")
    person.was_told("saved as a copy")
    wait_until(lambda: len(keys(twin)) == 2)
    studies = [ask(twin, "load", kind="study", key=key) for key in keys(twin)]
    assert [study["nodes"][-1]["comment"] for study in studies] == ["mine", "theirs"]
    for tab in person, twin:
        tab.visits("Rules")
    for key in keys(twin):
        ask(twin, "delete", kind="study", key=key)

    assert save(person, "shared", "a") == "saved"
    assert save(twin, "shared", "b", "a", comment="Twin") == "saved"
    assert save(person, "shared", "c", "a") == "changed"
    assert ask(person, "load", kind="study", key="shared")["nodes"][0]["comment"] == "Twin"
    # The count of files stays the same, so this shows that a deletion is not missed.
    ask(twin, "delete", kind="study", key="shared")
    save(twin, "other", "a")
    assert (save(person, "shared", "c", "b"), keys(person)) == ("deleted", ["other"])

    race = f"""(tab) => {{
      window.raced = Promise.all([...Array(20).keys()].map((n) => ({ASK})(["save study",
        {{start: "standard", nodes: [{{id: 0}}], key: `race-${{n}}`, revision: tab}}])));
    }}"""
    for name, tab in {"one": person, "two": twin}.items():
        tab.page.evaluate(race, name)
    answers = zip(*(tab.page.evaluate("raced") for tab in (person, twin)), strict=True)
    assert [sorted(pair) for pair in answers] == [["changed", "saved"]] * 20

    clearing = {"origin": person.site.origin, "storageTypes": "indexeddb"}
    person.page.context.new_cdp_session(person.page).send("Storage.clearDataForOrigin", clearing)
    wait_until(lambda: keys(person) == [])
    assert (save(person, "later", "a"), keys(twin)) == ("saved", ["later"])


def test_everything_moves_to_gyges_serve_and_back_as_one_file(person, client, site, tmp_path):
    person.opens("#/analyse")
    restore(person, BACKUP)
    person.sees("6 files restored")
    person.sees("You as South, level 5")
    with person.page.expect_download() as download:
        person.push("Download all")
    assert re.fullmatch(r"gyges-\d{4}-\d\d-\d\d\.zip", download.value.suggested_filename)
    data = base64.b64encode(Path(download.value.path()).read_bytes()).decode()
    assert "choose Restore" in client.refusal("import", data=data)
    assert client.ask("restore", data=data)["added"] == 6
    for question in ("saved", "solved"):
        assert client.ask(question) == ask(person, question)

    game = client.ask("load", key=GAME)
    game |= {"moves": OPENING, "revision": "new", "replaces": [game["revision"]]}
    client.ask("save game", **game, key=GAME)
    (tmp_path / "back.zip").write_bytes(base64.b64decode(client.ask("back up")["data"]))
    person.push("Close")
    restore(person, tmp_path / "back.zip")
    person.sees("1 file restored. 1 is a copy, since yours had changed. 5 were here already.")


def test_a_full_store_is_said_and_loses_nothing_and_can_be_emptied(person, host):
    person.opens("#/rules")
    page = person.page
    wait_until(lambda: page.evaluate(_HAS_SNAPSHOT))
    # The browser reads the quota at the first write, and then not for half a minute.
    quota = page.evaluate("navigator.storage.estimate()")["usage"] + 500_000
    devtools = page.context.new_cdp_session(page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": quota})
    assert save(person, "kept", "a", comment="Kept") == "saved"
    noise = base64.b64encode(Random(0).randbytes(75_000)).decode()
    answers = (save(person, f"filler-{number}", "a", comment=noise) for number in range(50))
    assert "storage is full" in next(answer for answer in answers if answer != "saved")
    assert "storage is full" in save(person, "kept", "b", "a", comment=noise)
    assert ask(person, "load", kind="study", key="kept")["nodes"][0]["comment"] == "Kept"
    assert ask(person, "back up")["data"]
    assert ask(person, "delete", kind="study", key="filler-0") is True
    assert "filler-0" not in keys(person)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": host.origin})
    assert save(person, "kept", "c", "a", comment=noise) == "saved"


def test_without_storage_or_a_service_worker_it_works_and_says_what_is_missing(person, host):
    person.page.add_init_script("delete Navigator.prototype.serviceWorker")
    person.opens("licences/")
    # A database of a later version cannot be opened.
    person.page.evaluate("new Promise((done) => (indexedDB.open('gyges', 99).onsuccess = done))")
    person.opens("#/rules")
    person.was_told("will not work offline")
    person.sees("new games last only until this tab is closed")
    assert (save(person, "brief", "a"), keys(person)) == ("saved", ["brief"])


def next_version(folder, to):
    """The same site with another title, and with its page's files under another name."""
    shutil.copytree(folder, to)
    (page,) = to.glob("page-*")
    page.rename(to / "page-00000000")
    version = re.search(r'"version": "(\w+)"', (to / "service-worker.js").read_text("utf-8"))[1]
    for path in (to / "index.html", to / "service-worker.js"):
        text = path.read_text("utf-8").replace(page.name, "page-00000000")
        path.write_text(text.replace(version, "next").replace(">Rules<", ">Laws<"), "utf-8")
    return to


def test_a_new_version_replaces_the_old_one_whole_or_not_at_all(person, host, tmp_path):
    page = person.page
    look_for_update = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (installing && !["activated", "redundant"].includes(installing.state))
        await new Promise((done) => (installing.onstatechange = done));
      return installing?.state;
    }"""
    person.opens("#/rules")
    assert save(person, "kept", "a") == "saved"

    host.folder = next_version(host.folder, tmp_path / "next")
    main = host.folder / "page-00000000" / "main.js"
    whole = main.read_bytes()
    main.write_bytes(whole[:100])
    host.requested.clear()
    assert page.evaluate(look_for_update) == "redundant"
    assert ">Rules<" in page.evaluate("fetch('./').then((page) => page.text())")

    main.write_bytes(whole)
    assert page.evaluate(look_for_update) == "activated"
    person.was_told("A new version is ready")
    assert not [path for path in host.requested if path.endswith((".wasm", ".bin"))]
    host.is_down = True
    page.reload()
    person.sees("Laws")
    assert keys(person) == ["kept"]
    assert {name.split()[-1] for name in page.evaluate("caches.keys()")} <= {"next", "snapshot"}
