import json
import re
import shlex
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

import fake_engine
import pytest

from gyges_engine import GygesError
from gyges_engine.jobs import Journal
from gyges_engine.records import parse_records, read_records
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.config.stored import LOG
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply
from gyges_engine.tournament.report.page import write_report
from gyges_engine.tournament.report.pool import Pool
from gyges_engine.tournament.report.summary import Summary
from gyges_engine.tournament.statistics.sprt import Sprt

SAMPLE = Path(__file__).parents[1] / "data" / "match-v1"
EMPTY_ROWS = "000000/000000/000000/000000"
STANDARD = f"321123/{EMPTY_ROWS}/321123 s"
RESULTS = {"W": "1-0", "D": "1/2-1/2", "L": "0-1"}
NORTHS_VIEW = str.maketrans("WL", "LW")


class Page(HTMLParser):
    """A report, as an HTML parser sees it."""

    def __init__(self, path):
        super().__init__()
        self.source = path.read_text(encoding="utf-8")
        self._builder = TreeBuilder()
        self.feed(self.source)
        self.root = self._builder.close()

    def handle_starttag(self, tag, attributes):
        self._builder.start(tag, dict(attributes))
        if tag == "meta":
            self._builder.end(tag)

    def handle_endtag(self, tag):
        assert self._builder.end(tag).tag == tag

    def handle_data(self, data):
        self._builder.data(data)

    def section(self, name):
        return self.root.find(f".//section[@id='{name}']")

    def text(self, name):
        return words(self.section(name))

    def rows(self, name):
        body = self.section(name).findall(".//tbody")[-1]
        return [list(map(words, row)) for row in body]

    def lines(self, name):
        """The y coordinates of each line of a chart."""
        paths = self.section(name).iter("path")
        return [list(map(float, path.get("d").split()[2::3])) for path in paths]


def words(element):
    return " ".join("".join(element.itertext()).split())


def write_match(folder, pairs, names=("A", "B"), *, openings=(STANDARD,), game=None, **settings):
    """`pairs` holds the results of the first engine of each pairing in turn, as in "WD LL"."""
    engines = tuple(Entrant(name=name, command=name, options={name: name}) for name in names)
    settings = Settings(engines=engines, rules="classic", games=None, seed=7, **settings)
    with closing(Journal(folder, LOG, asdict(settings))) as journal:
        for pair, letters in enumerate(pairs.split()):
            players = settings.pairings[pair % len(settings.pairings)]
            for half, letter in enumerate(letters):
                south, north = players[::-1] if half else players
                fields = {
                    "round": pair // len(settings.pairings) + 1,
                    "opening": openings[pair % len(openings)],
                    "plies": (Ply("a1-a4", 0.1),) * (10 + pair % 3),
                    "result": RESULTS[letter.translate(NORTHS_VIEW) if half else letter],
                    "termination": "repetition" if letter == "D" else "goal",
                    "started": "2026-01-31T12:00:00",
                } | (game or {})
                record = FinishedGame(
                    number=2 * pair + half + 1, south=south, north=north, **fields
                )
                journal.append(vars(record))


@pytest.fixture
def report(gyges, tmp_path):
    def write_and_read(*match, **details):
        if match:
            write_match(tmp_path, *match, **details)
        run = gyges("report", tmp_path)
        assert (run.status, run.out.splitlines()[-1]) == (0, str(tmp_path / "report.html"))
        return Page(tmp_path / "report.html")

    return write_and_read


def test_the_crosstable_and_ratings_put_the_best_first(report):
    page = report("LL LD WL  LW LL WD", names="ABC")
    assert page.rows("crosstable") == [
        ["B", "–", "62.5% 2–1–1", "75.0% 3–0–1"],
        ["C", "37.5% 1–1–2", "–", "87.5% 3–1–0"],
        ["A", "25.0% 1–0–3", "12.5% 0–1–3", "–"],
    ]
    assert [[row[0], *row[2:4]] for row in page.rows("ratings")] == [
        ["B", "68.8%", "5–1–2"],
        ["C", "62.5%", "4–2–2"],
        ["A", "18.8%", "1–1–6"],
    ]
    dots = [
        float(dot.get("cx").removesuffix("%")) for dot in page.section("ratings").iter("circle")
    ]
    assert dots[0] > dots[1] > dots[2]
    assert page.section("sprt") is None


def test_one_interval_with_two_ends_everywhere(report, gyges, tmp_path):
    page = report("WL WL WD" + " WW" * 7)
    summary = json.loads(gyges("report", tmp_path, "--json").out)
    lead = summary["pairings"][0]["elo"]
    assert 100 < lead["low"] < lead["value"] < lead["high"] < 700
    for end, opposite in ("low", "high"), ("high", "low"):
        assert summary["engines"][0]["rating"][end] == pytest.approx(lead[end] / 2)
        assert summary["engines"][1]["rating"][opposite] == pytest.approx(-lead[end] / 2)
    ((pairing, elo, _, los, pairs),) = page.rows("pairings")
    assert (pairing, los, pairs) == ("A against B", "100.0%", "0, 0, 2, 1, 7")
    assert elo == "+338.0 [{low:+.1f}, {high:+.1f}]".format_map(lead)
    assert page.rows("ratings")[0][1].endswith(f"{lead['high'] / 2:+.1f}]")
    assert "±" not in page.source


def test_each_engines_search_and_each_games_moves(report):
    plies = (
        Ply("c6-c5", 0.5, 41, None, 4, 1000),
        Ply("c1-c2", 0.25),
        Ply("c5-goal", 1.5, None, 1, 1, 5000),
    )
    page = report("L", game={"opening": STANDARD.replace(" s", " n"), "plies": plies})
    assert page.rows("search") == [
        ["A", "1", "–", "–", "0.250 s", "0.250 s"],
        ["B", "2", "4.0", "3,000", "1.000 s", "1.500 s"],
    ]
    assert "1. A – B: 0-1, goal, 3 plies" in page.text("games")
    assert "1... c6-c5 {+0.41/4 0.500s} 2. c1-c2 {0.250s} 2... c5-goal {+M1/1" in page.text("games")


def test_in_a_gauntlet_only_the_engine_that_never_scores_is_unbounded(report):
    page = report("WL WD WW  LL WL WW", names="ABCD", gauntlet=True)
    assert [row[0] for row in page.rows("ratings") if "∞" in row[1]] == ["D"]
    assert "The average leaves out D" in page.text("ratings")


def test_a_gauntlet_leaves_blank_those_who_never_meet(report):
    page = report("WW WL", names="ABC", gauntlet=True)
    assert page.root.findtext(".//h1") == "A against 2 engines"
    assert Counter(cell for row in page.rows("crosstable") for cell in row)["–"] == 5


@pytest.mark.parametrize(
    ("pairs", "decision"),
    [("WW WL " * 30, "H1 accepted"), ("LL WL " * 30, "H0 accepted"), ("WL WW", "No decision")],
)
def test_the_sprt_has_a_point_for_each_pair(report, pairs, decision):
    page = report(pairs, sprt=Sprt(0, 50))
    assert decision in page.text("sprt")
    path, (upper, _), (lower, _) = page.lines("sprt")
    assert len(path) == len(pairs.split()) + 1
    last = path[-1]
    assert (last <= upper, last >= lower) == ("H1" in decision, "H0" in decision)


def test_a_long_match_gives_a_page_of_bounded_size(report, tmp_path):
    setups = fake_engine.SETUPS
    openings = [f"{south}/{EMPTY_ROWS}/{north} s" for south in setups for north in setups]
    page = report("WL WW LL " * 400, openings=openings, sprt=Sprt(0, 5))
    assert f"is {Sprt(0, 5).llr((400, 0, 400, 0, 400)):.2f} after 2,400 games" in page.text("sprt")
    assert 500 <= len(page.lines("sprt")[0]) <= 1001
    assert "The 1,000 most played of 1,200" in page.text("results-by-opening")
    assert len(page.rows("results-by-set-up")) == 48
    assert len(page.source) < 500_000
    (link,) = page.section("games").iter("a")
    assert len(list(Page(tmp_path / link.get("href")).root.iter("details"))) == 2400


def test_results_by_opening_and_by_set_up(report):
    other = f"112233/{EMPTY_ROWS}/321123 s"
    page = report("WW WL WD", openings=(STANDARD, other))
    assert page.rows("results-by-opening") == [
        [STANDARD, "4", "62.5%", "2–1–1", "", "87.5%", "11.0"],
        [other, "2", "100.0%", "2–0–0", "", "50.0%", "11.0"],
    ]
    assert page.rows("results-by-set-up") == [
        ["332211", "2", "100.0%", "2–0–0", ""],
        ["321123", "10", "40.0%", "3–2–5", ""],
    ]


def test_set_ups_that_the_engines_chose_are_the_opening(report):
    plies = (Ply("112233", 0.1), Ply("321123", 0.1), Ply("a1-a2", 0.1))
    page = report("WW", game={"opening": f"000000/{EMPTY_ROWS}/000000 s", "plies": plies})
    assert page.rows("results-by-opening")[0][0] == f"112233/{EMPTY_ROWS}/321123 s"


def test_game_lengths(report):
    page = report("WW WL WD DD")
    assert "from 10 to 12 plies" in page.text("game-lengths")
    assert "the median is 10 and the mean 10.8" in page.text("game-lengths")
    columns = page.section("game-lengths").findall(".//g[@class='series columns']/rect")
    heights = [float(column.get("height")) for column in columns]
    assert [4 * height / max(heights) for height in heights] == [0] * 10 + [4, 2, 2]
    assert page.rows("game-lengths") == [["goal", "5", "62.5%"], ["repetition", "3", "37.5%"]]


@pytest.mark.parametrize("pairs", ["", "W", "WW " * 10, "LL " * 10, "DD " * 10])
@pytest.mark.parametrize("plies", [0, 200])
def test_degenerate_matches_have_no_nan(report, pairs, plies):
    page = report(pairs, sprt=Sprt(0, 5), game={"plies": (Ply("a1-a4", 0),) * plies})
    assert not re.search(r"\b(nan|inf|None)\b", page.source)
    assert ("No game has finished" in page.source) == (not pairs)


def test_names_stay_text_and_the_page_loads_nothing(report):
    names = ("<script>alert(1)</script>", '"><img src=x onerror=y>&amp;', "</title></style>é")
    page = report("WL LL WW", names, game={"termination": "crash", "reason": "<b>\ud83d\n"})
    assert not {"script", "img", "link", "a"} & {element.tag for element in page.root.iter()}
    assert not any({"src", "href"} & set(element.attrib) for element in page.root.iter())
    assert not re.search(r"url\(|@import", page.source)
    assert tuple(row[0] for row in page.rows("engines")) == names
    assert page.rows("forfeits")[0] == ["1", names[1], "crash", "<b>\\ud83d\\n"]


def test_a_log_that_is_being_written_is_read_and_left_alone(report, tmp_path):
    write_match(tmp_path, "WW W")
    log = tmp_path / LOG.file_name
    log.write_bytes(torn := log.read_bytes() + b'{"number":4,"sou')
    assert report().rows("ratings")[0][2:4] == ["100.0%", "3–0–0"]
    assert log.read_bytes() == torn


def test_the_report_agrees_with_a_real_match(gyges, report, tmp_path):
    fake = shlex.join(fake_engine.command())
    flags = ["--games", 4, "--depth", 1, "--openings", "random", "--out", tmp_path, "--json"]
    run = gyges("match", fake, "random", *flags)
    records = {
        engine["name"]: f"{engine['wins']}–{engine['draws']}–{engine['losses']}"
        for engine in json.loads(run.out)["engines"]
    }
    page = report()
    assert {row[0]: row[3] for row in page.rows("ratings")} == records
    pasted = [next(parse_records(code.text)) for code in page.section("games").iter("code")]
    assert [r.moves for r in pasted] == [r.moves for r in read_records(tmp_path / "games.pgn")]


def test_the_page_goes_where_it_is_asked_but_never_over_the_games(gyges, tmp_path):
    write_match(tmp_path, "WW")
    assert gyges("report", tmp_path, "--out", tmp_path / "a b.html").status == 0
    assert Page(tmp_path / "a b.html").root.findtext(".//title") == "A against B"
    assert ".html" in gyges("report", tmp_path, "--out", tmp_path / LOG.file_name).refusal()
    assert "gone" in gyges("report", tmp_path, "--out", tmp_path / "gone" / "a.html").refusal()


@pytest.mark.parametrize("name", ["a.html", "a-games.html"])
def test_a_source_is_never_written_over(gyges, tmp_path, name):
    source = tmp_path / name
    source.write_bytes(games := (SAMPLE / "games.pgn").read_bytes())
    assert "is an input too" in gyges("report", source, "--out", tmp_path / "a.html").refusal()
    assert source.read_bytes() == games


def test_a_folder_with_no_match_is_refused(gyges, tmp_path):
    assert "holds no match" in gyges("report", tmp_path).refusal()
    assert not list(tmp_path.iterdir())


def with_one_value_replaced(value, wrong):
    yield wrong
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for changed in with_one_value_replaced(value[key], wrong):
                twin = value.copy()
                twin[key] = changed
                yield twin


@pytest.mark.parametrize("wrong", ["NA", None, -1])
def test_a_log_with_any_one_value_wrong_is_read_or_refused(tmp_path, wrong):
    records = list(map(json.loads, (SAMPLE / LOG.file_name).read_bytes().splitlines()[:3]))
    refused = 0
    for damaged in filter(lambda log: log != wrong, with_one_value_replaced(records, wrong)):
        text = "".join(f"{json.dumps(record)}\n" for record in damaged)
        (tmp_path / LOG.file_name).write_text(text, encoding="ascii")
        try:
            write_report(Summary(Pool([tmp_path])), tmp_path / "report.html")
        except GygesError as error:
            assert LOG.file_name in str(error)
            refused += 1
    assert refused > 20
