import sys

import pytest
from full_disk import needs_a_size_limit, run_on_a_full_disk

WIN_IN_3 = "000000/000000/310200/221110/003200/030300"


@needs_a_size_limit
@pytest.mark.parametrize(
    "words", [["diagram", "--out"], ["openings", "--svg"], ["solve", WIN_IN_3, "--proof"]]
)
def test_the_old_file_stays_and_the_message_names_it(gyges, tmp_path, words):
    path = tmp_path / "old.svg"
    assert gyges(*words, path).status == 0
    old = path.read_bytes()
    refused = run_on_a_full_disk([sys.executable, "-m", "gyges_engine", *words, path], room=50)
    assert refused.returncode == 2
    assert refused.stderr == f"gyges: cannot write {path}: File too large\n"
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [old]
