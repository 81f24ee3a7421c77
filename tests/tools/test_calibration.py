import runpy
import shutil
import subprocess
import sys
from pathlib import Path

from gyges_engine.engine.wdl import DrawModel

TOOL = Path(__file__).parents[2] / "tools" / "calibration.py"
SAMPLE = Path(__file__).parents[1] / "data" / "match-v1"


def calibration(*arguments):
    command = [sys.executable, TOOL, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)


def test_each_estimate_is_set_against_the_result_of_the_side_that_it_favours():
    # Of +12, +19, +12 and +12 only the +19 was the winner's; and the winner once said -73.
    assert [line.split() for line in calibration(SAMPLE).stdout.splitlines()[1:]] == [
        ["50-60%", "4", "54.9%", "25.0%"],
        ["70-80%", "1", "74.1%", "0.0%"],
    ]


def test_a_folder_without_scores_is_refused(tmp_path):
    assert "holds no match" in calibration(tmp_path).stderr
    log = Path(shutil.copy(SAMPLE / "games.jsonl", tmp_path))
    log.write_bytes(log.read_bytes().splitlines(keepends=True)[0])
    refused = calibration(tmp_path)
    assert (refused.returncode, "has a score" in refused.stderr) == (2, True)


def test_the_fit_recovers_a_known_model():
    tool = runpy.run_path(str(TOOL))
    truth, samples = DrawModel(0.4, 30), []
    for lead in (0, 10, 30, 100, 300):
        draws = round(2000 * truth.draw_chance(lead))
        samples += [(lead, 0.5)] * draws + [(lead, 1.0)] * (2000 - draws)
    assert tool["fit_draws"](samples) == truth


def test_wins_draws_and_losses_are_compared_by_lead():
    _, *rows, _, fit = calibration("--wdl", SAMPLE).stdout.splitlines()
    (slight,) = (row.split() for row in rows if row.split()[0] == "1")
    assert (slight[1], slight[-3:]) == ("4", ["250", "0", "750"])
    assert fit.startswith("Best fit: DrawModel(")
