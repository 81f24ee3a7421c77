"""`gyges tune`, on real engines."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import matches
import pytest
from matches import json_of
from processes import PATIENCE, descendants, is_gone, python, wait_until
from toy_engine import OPTIMUM, POSITION
from toy_engine import command as toy

from gyges_engine.kernel.api.parameters import TABLE, tuned_values

DATA = Path(__file__).parents[1] / "data"
BOTH = ["--param", "contempt", "King Safety"]

out = matches.out  # A fixture.


@pytest.fixture
def games(tmp_path):
    """The flags of games that the toy engine wins by its first move, or else draws."""
    book = tmp_path / "book.txt"
    book.write_text(POSITION, encoding="utf-8")
    return ["--openings", book, "--max-plies", 1, "--nodes", 1, "--timeout", PATIENCE, "--seed", 1]


@pytest.fixture
def tune(gyges, out):
    return partial(json_of, gyges, "tune", folder=out)


def records(folder):
    return list(map(json.loads, (folder / "tuning.jsonl").read_bytes().splitlines()[1:]))


def test_it_finds_a_planted_optimum_on_two_workers(tune, games, out):
    result = tune(toy(), *BOTH, "--pairs", 400, *games, "--concurrency", 2)
    # Both start 30 away. The order in which the pairs come back adds chance.
    assert result["values"] == pytest.approx({"Contempt": 70, "King Safety": -20}, abs=9)
    assert (result["pairs"], result["planned"], result["forfeits"]) == (400, 400, 0)
    assert sorted(record["pair"] for record in records(out)) == list(range(1, 401))
    chart = ElementTree.parse(result["chart"]).getroot()
    assert len(chart.findall(".//{*}path")) == 2
    assert f"Contempt: 40 to {result['values']['Contempt']}" in chart.itertext()


def test_a_fraction_of_helios_with_a_given_range(tune, games):
    result = tune(toy("--helios"), "--param", "ratio=0.6:0:1", "--pairs", 150, *games)
    assert result["values"]["ratio"] == pytest.approx(OPTIMUM["ratio"], abs=0.12)
    assert "--rules helios" in result["confirm"]


def test_the_printed_command_confirms_the_gain(tune, gyges, games, tmp_path):
    folder = tmp_path / "the engine's folder"
    folder.mkdir()
    extra = ["--folder", folder, "--option", "ratio=0.2", "--resign", "movecount=3,score=600"]
    result = tune(toy(), *BOTH, "--pairs", 80, *games, *extra, "--adjudicate")
    if sys.platform == "win32":
        pytest.skip("the command is quoted for cmd")
    program, *words = shlex.split(result["confirm"])
    assert f"1.option.King Safety={result['values']['King Safety']}" in words
    assert {program, "ratio=0.2", f"2.folder={folder}", "--adjudicate", "--sprt"} < {
        "gyges",
        *words,
    }
    # The toy has one opening, so its pairs repeat, and only the scores tell.
    played = json.loads(gyges(*words, "--games", 40, "--json").out)
    tuned, untuned = played["engines"]
    assert (tuned["name"], played["sprt"]["elo1"]) == ("tuned", 5)
    assert tuned["wins"] > 2 * untuned["wins"]


def test_a_kill_loses_and_doubles_no_pair(tune, gyges, games, out, tmp_path):
    arguments = [toy("--stall", tmp_path / "stalled"), *BOTH, "--pairs", 30, *games]
    with python("-m", "gyges_engine", "tune", *arguments, "--out", out) as runner:
        wait_until((tmp_path / "stalled").exists)
        assert "in use by another runner" in gyges("tune", "--out", out).refusal()
        children = descendants(runner)
    wait_until(lambda: all(map(is_gone, children)))
    before = records(out)
    assert len(before) == 20
    with (out / "tuning.jsonl").open("ab") as log:
        log.write(b'{"pair":21,"le')
    (tmp_path / "book.txt").unlink()

    for change, cause in [
        (["--pairs", 40], "pairs was 30, now 40"),
        (["--depth", 2], "depth was not set, now 2"),
        (["--gain", 0.01], "gain was 0.5, now 0.01"),
        (["--param", "Contempt"], "the number of parameters was 2, now 1"),
    ]:
        assert cause in gyges("tune", "--out", out, *change).refusal()
    assert tune()["pairs"] == 30
    assert records(out)[:20] == before
    assert [record["pair"] for record in records(out)] == list(range(1, 31))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_prints_the_values_so_far(games, tmp_path):
    out = tmp_path / 'my "$run"'
    arguments = [toy("--stall", tmp_path / "stalled"), *BOTH, *games, "--out", out, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with python("-m", "gyges_engine", "tune", *arguments, **pipes) as runner:
        wait_until((tmp_path / "stalled").exists)
        runner.send_signal(signal.SIGINT)
        printed, said = runner.communicate(timeout=PATIENCE)
    assert (runner.returncode, json.loads(printed)["pairs"]) == (130, 20)
    assert said.decode().endswith(f"gyges tune --out '{out}' resumes.\n")


def test_an_engine_that_crashes_is_restarted_with_its_values(tune, games, tmp_path):
    log = tmp_path / "traffic"
    result = tune(toy("--crash-after", 4), *BOTH, "--pairs", 12, *games, "--protocol-log", log)
    assert (result["pairs"], result["forfeits"]) == (12, 4)
    traffic = log.read_text(encoding="utf-8")
    assert traffic.count("1 < uciok") == 3
    assert traffic.count("1 > setoption name Contempt") == 24


def test_a_value_that_crashes_the_engine_loses(tune, games):
    result = tune(toy("--crash-above", 55), "--param", "Contempt=54:0:100", "--pairs", 20, *games)
    assert result["forfeits"] > 0
    assert result["values"]["Contempt"] < 54


def test_a_run_of_nothing_but_forfeits_stops(gyges, games, out):
    run = gyges("tune", toy("--say", "bestmove a1-f6"), *BOTH, *games, "--out", out)
    assert run.status == 2
    assert run.err.endswith("the last 40 games were forfeited, which tunes nothing\n")
    assert "Game 1 is lost by illegal move" in run.err


def test_a_rebuilt_engine_goes_on_only_if_asked(tune, gyges, games, out, tmp_path):
    script = Path(shutil.copy(shlex.split(toy())[-1], tmp_path))
    finished = tune(shlex.join([sys.executable, "-S", str(script)]), *BOTH, "--pairs", 4, *games)
    with script.open("a", encoding="utf-8") as file:
        file.write("# rebuilt\n")
    assert tune() == finished  # A result does not need the engine.
    log = out / "tuning.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:3]))
    assert "add --as-new" in gyges("tune", "--out", out).refusal()
    assert tune("--as-new")["pairs"] == 4


def test_on_a_cluster(tune, games, dask):
    dask.add_worker()
    cluster = ["--scheduler", dask.address, "--concurrency", 2]
    assert tune(toy(), *BOTH, "--pairs", 6, *games, *cluster)["pairs"] == 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--param must name what to tune; the engine offers: Contempt, King Safety, ratio"),
        (["--param", "Ponder"], "no numeric option 'Ponder'"),
        (["--param", "ratio"], "no range for ratio: write ratio=START:MIN:MAX"),
        (["--param", "Contempt", "contempt=1:0:2"], "Contempt is given twice"),
        (["--param", "Contempt=1:2"], "takes the numbers START:MIN:MAX[:STEP], not '1:2'"),
        (["--param", "ratio=nan:0:inf"], "takes the numbers"),
        (["--param", "Contempt=5:10:20"], "must start within a range, not at 5:10:20"),
        (["--param", "Contempt=5:0:200"], "takes only 0 to 100"),
        (["--param", "Contempt=0.5:0:1"], "takes only whole numbers"),
        (["--param", "Contempt=5:0:10:0.1"], "the step must be at least 0.5"),
        (["--param", "ratio=0.5:0:1:0"], "the step must be above 0"),
        (["--param", "Contempt", "--gain", "nan"], "--gain must be above 0"),
        (["--fast"], "No such option"),
        (["fast"], "'fast' is a second engine"),
    ],
)
def test_bad_parameters_leave_no_folder(gyges, games, out, words, cause):
    assert cause in gyges("tune", toy(), *words, *games, "--out", out).refusal()
    assert not out.exists()


def test_what_is_no_tuning_is_refused(gyges, out):
    assert gyges("tune", "--out", out).refusal().startswith("name an engine")
    assert "must come before --param" in gyges("tune", *BOTH, toy()).refusal()
    assert gyges("tune", "random").refusal() == "random has nothing to tune"
    assert "holds a match" in gyges("tune", "self", "--out", DATA / "match-v1").refusal()


def test_a_match_leaves_a_tuning_s_folder_alone(tune, gyges, games, out):
    shutil.copytree(DATA / "tuning-v2", out)
    assert "holds a tuning" in gyges("match", toy(), toy(), *games, "--out", out).refusal()
    # The last release let a match into such a folder.
    shutil.copy(DATA / "match-v1" / "games.jsonl", out)
    assert tune()["values"]["Contempt"] == 71


def test_this_engine_tunes_its_search_unless_told_otherwise(tune):
    result = tune("self", "--pairs", 2, "--nodes", 200, "--option", "Hash=1", "--max-plies", 4)
    assert {each["name"]: each["start"] for each in result["parameters"]} == tuned_values()
    assert all(each["step"] == TABLE[each["name"]].step for each in result["parameters"])


def test_a_folder_of_version_1_goes_on(tune, out):
    shutil.copytree(DATA / "tuning-v1", out)
    before = (out / "tuning.jsonl").read_bytes()
    result = tune()
    assert (out / "tuning.jsonl").read_bytes().startswith(before)
    assert [record.get("pair") for record in records(out)] == [None] * 3 + [4, 5, 6]
    # Three pairs move a value by at most two gains of 0.025 each, in steps of 12.
    assert result["values"]["threat_extension"] == pytest.approx(27.5, abs=2)
    assert tune() == result


def test_a_folder_of_version_2_opens(tune, gyges, out):
    shutil.copytree(DATA / "tuning-v2", out)
    assert tune()["values"] == {"Contempt": 71, "ratio": 0.2977}
    assert "Contempt 50 71 0 100 20" in " ".join(gyges("tune", "--out", out).out.split())
    log = out / "tuning.jsonl"
    log.write_bytes(log.read_bytes().replace(b'"values":{"Contempt"', b'"values":{"Other"'))
    assert "is damaged in record 1" in gyges("tune", "--out", out).refusal()
