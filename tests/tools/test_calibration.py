import shutil
import subprocess
import sys
from pathlib import Path

TOOL = Path(__file__).parents[2] / "tools" / "calibration.py"
SAMPLE = Path(__file__).parents[1] / "data" / "match-v1"


def calibration(folder):
    command = [sys.executable, TOOL, folder]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)


def test_each_estimate_is_set_against_the_result_of_the_side_that_it_favours():
    # Of +12, +19, +12 and +12 only the +19 was the winner's; and the winner once said -73.
    assert [line.split() for line in calibration(SAMPLE).stdout.splitlines()[1:]] == [
        ["50-60%", "4", "53.3%", "25.0%"],
        ["60-70%", "1", "66.8%", "0.0%"],
    ]


def test_a_folder_without_scores_is_refused(tmp_path):
    assert "holds no match" in calibration(tmp_path).stderr
    log = Path(shutil.copy(SAMPLE / "games.jsonl", tmp_path))
    log.write_bytes(log.read_bytes().splitlines(keepends=True)[0])
    refused = calibration(tmp_path)
    assert (refused.returncode, "has a score" in refused.stderr) == (2, True)
