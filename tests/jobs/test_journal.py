import errno
import subprocess
import sys
from contextlib import closing

import pytest
from full_disk import needs_a_size_limit, run_on_a_full_disk
from processes import python

from gyges_engine.jobs import JobError, Journal, LogFormat

FORMAT = LogFormat("log.jsonl", "test job", 1)
SETTINGS = {"size": 3, "parts": [{"name": "a"}]}
RECORDS = [{"n": 1, "text": 'é\n"}'}, {"n": 2, "inner": {"n": 3}}]


def write(folder, records, settings=SETTINGS):
    with closing(Journal(folder, FORMAT, settings)) as journal:
        for record in records:
            journal.append(record)
    return folder / FORMAT.file_name


def test_a_later_run_finds_the_records(tmp_path):
    write(tmp_path / "new" / "folder", RECORDS)
    with closing(Journal(tmp_path / "new" / "folder", FORMAT, SETTINGS)) as journal:
        assert list(journal.records()) == RECORDS


def test_a_log_that_is_cut_at_any_byte_keeps_its_whole_records(tmp_path):
    log = write(tmp_path, RECORDS)
    whole = log.read_bytes()
    header_end, *record_ends = (at for at, byte in enumerate(whole) if byte == ord("\n"))
    for size in range(header_end, len(whole) + 1):
        log.write_bytes(whole[:size])
        kept = RECORDS[: sum(end <= size for end in record_ends)]
        assert list(FORMAT.records(tmp_path)) == kept
        write(tmp_path, [{"n": 9}])
        assert list(FORMAT.records(tmp_path)) == [*kept, {"n": 9}]


def test_a_kill_while_the_header_is_written_leaves_no_job(tmp_path):
    (tmp_path / "log.jsonl.new").write_bytes(b'{"format":"te')
    assert FORMAT.settings(tmp_path) is None
    write(tmp_path, [])
    assert FORMAT.settings(tmp_path) == SETTINGS


def test_a_log_that_an_editor_saved_reads_the_same(tmp_path):
    log = write(tmp_path, RECORDS)
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n\r\n"))
    write(tmp_path, [{"n": 9}])
    assert list(FORMAT.records(tmp_path)) == [*RECORDS, {"n": 9}]


def test_damage_before_the_end_is_reported(tmp_path):
    log = write(tmp_path, RECORDS)
    log.write_bytes(log.read_bytes().replace(b'{"n":1', b'{"n"1'))
    with pytest.raises(JobError, match="line 2: not a record"):
        list(FORMAT.records(tmp_path))


@pytest.mark.parametrize(
    ("log_format", "settings", "message"),
    [
        (FORMAT, {**SETTINGS, "size": 4}, "size was 3, now 4"),
        (FORMAT, {**SETTINGS, "parts": [{"name": "b"}]}, "parts #1 name was 'a', now 'b'"),
        (FORMAT, {**SETTINGS, "parts": []}, "the number of parts was 1, now 0"),
        (FORMAT, {**SETTINGS, "more": 1}, "more was not set, now 1"),
        (LogFormat("log.jsonl", "proof", 1), SETTINGS, "is not a proof log"),
    ],
)
def test_another_job_is_refused_and_changes_nothing(tmp_path, log_format, settings, message):
    before = write(tmp_path, RECORDS).read_bytes()
    with pytest.raises(JobError, match=message):
        Journal(tmp_path, log_format, settings)
    assert write(tmp_path, []).read_bytes() == before


def test_an_earlier_version_is_read_and_a_later_one_refused(tmp_path):
    later = LogFormat(FORMAT.file_name, FORMAT.name, 2)
    write(tmp_path, RECORDS)
    assert later.settings(tmp_path) == SETTINGS
    later.create(tmp_path, SETTINGS)
    with pytest.raises(JobError, match="has format version 2"):
        FORMAT.settings(tmp_path)


def test_the_lock_holds_until_its_owner_is_killed(tmp_path):
    script = (
        "import sys, pathlib; from gyges_engine.jobs import *\n"
        f"journal = Journal(pathlib.Path(sys.argv[1]), {FORMAT}, {SETTINGS})\n"
        "print(flush=True); input()"
    )
    with python("-c", script, tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline()
        with pytest.raises(JobError, match="in use by another runner"):
            Journal.check_free(tmp_path)
        with pytest.raises(JobError, match="in use by another runner"):
            write(tmp_path, RECORDS)
    write(tmp_path, RECORDS)
    assert list(FORMAT.records(tmp_path)) == RECORDS


def test_a_reader_goes_on_from_an_offset(tmp_path):
    write(tmp_path, RECORDS)
    (offset, _), *rest = FORMAT.records_from(tmp_path, 0)
    assert list(FORMAT.records_from(tmp_path, offset)) == rest
    assert [record for _, record in rest] == RECORDS[1:]
    assert rest[-1][0] == (tmp_path / FORMAT.file_name).stat().st_size


@needs_a_size_limit
@pytest.mark.parametrize("lacks_line_end", [False, True])
def test_a_full_disk_under_an_old_log_is_named_and_loses_nothing(tmp_path, lacks_line_end):
    write(tmp_path, RECORDS)
    log = tmp_path / FORMAT.file_name
    log.write_bytes(log.read_bytes()[: -1 if lacks_line_end else None])
    script = (
        "import sys, pathlib, contextlib; from gyges_engine.jobs import *\n"
        f"with contextlib.closing(Journal(pathlib.Path(sys.argv[1]), {FORMAT}, {SETTINGS})) as j:\n"
        "    j.append({'n': 0})"
    )
    run = run_on_a_full_disk([sys.executable, "-c", script, tmp_path], log.stat().st_size)
    assert f"JobError: cannot write {log}: " in run.stderr.splitlines()[-1]
    assert list(FORMAT.records(tmp_path)) == RECORDS


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(JobError, match="cannot write to the folder"):
        write(tmp_path / "file", [])


def test_a_full_disk_under_a_new_log_is_named_and_leaves_no_log(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(JobError, match=r"log\.jsonl: No space left"):
        write(tmp_path, RECORDS)
    assert list(tmp_path.glob("log*")) == []
