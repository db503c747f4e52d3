import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.files import jobs
from xlgain.core.errors import ErrorCellError, FileError
from xlgain.core.labels import label_key
from xlgain.files import process, workers

PATIENCE_SECONDS = 30


@pytest.fixture(autouse=True, params=["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def forks(request, monkeypatch):
    """Run each test with workers started as on Linux, and as on Windows and macOS."""
    if request.param == "spawn":
        monkeypatch.setattr(process, "can_fork", lambda: False)
    return request.param == "fork"


def results(job, items):
    return list(workers.map_in_order(job, items, lambda item, loss: loss.message(item)))


def wait_until(is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_from_several_workers_keep_their_order(monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_SECONDS", -1)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    assert results(abs, range(0, -50, -1)) == list(range(50))
    pids = set(results(jobs.pid, range(6)))
    assert len(pids) == 3
    assert all(map(has_ended, pids))


def test_items_and_results_may_be_larger_than_a_pipe_holds():
    assert results(bytes.upper, [b"a" * 3_000_000, b""]) == [b"A" * 3_000_000, b""]


def test_an_input_error_in_a_worker_reaches_the_caller_whole():
    with pytest.raises(ErrorCellError, match="holds the error #N/A"):
        results(label_key, ["a", "b", "c", "#N/A", "d"])


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ("abort", "abort crashed the calculation"),
        ("exit", "exit crashed the calculation"),
        ("flood", "flood needs more than the limit of 100 MB of memory"),
        ("no memory", "no memory needs more memory"),
        ("panic", "panic met a fault in xlgain (BaseException('panicked'))"),
    ],
)
def test_a_failure_costs_only_its_own_item(item, cause, monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORK_BYTES", 100_000_000)
    before, lost, after = results(jobs.act, ["a", item, "b"])
    assert (before, after) == ("a", "b")
    assert lost.startswith(cause)


def test_a_hang_costs_only_its_own_item(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORK_SECONDS", 2)
    before, lost, after = results(jobs.act, ["a", "hang", "b"])
    assert (before, after) == ("a", "b")
    assert lost.startswith("hang takes longer than the limit of 2 seconds")


def test_the_callers_own_memory_is_not_counted(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORK_BYTES", 100_000_000)
    _held = b"x" * 150_000_000
    assert results(time.sleep, [0.5]) == [None]


def test_more_allowances_raise_the_limits(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORK_BYTES", 40_000_000)
    with pytest.raises(FileError, match=r"^book\.xlsx needs more than the limit of 120 MB"):
        workers.run_apart(jobs.act, "flood", "book.xlsx", allowances=3)


def test_what_a_worker_prints_goes_nowhere(capfd):
    assert results(jobs.act, ["print", "a"]) == ["print", "a"]
    assert capfd.readouterr() == ("", "")


def test_a_worker_needs_no_worker_of_its_own():
    ((own, nested),) = results(jobs.own_and_nested_pid, [None])
    assert own == nested != os.getpid()


def test_a_worker_that_was_started_early_is_used_or_ended():
    before = set(psutil.Process().children())
    with workers.worker_ready(shared="json"):
        early = {child.pid for child in set(psutil.Process().children()) - before}
        assert results(jobs.pid, [None])[0] in early
    with workers.worker_ready(shared="json"):
        pass
    assert set(psutil.Process().children()) <= before


def test_a_module_in_the_users_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    assert results(abs, [-1]) == [1]


@pytest.mark.parametrize("how", ["killed"] if sys.platform == "win32" else ["killed", "interrupted"])
def test_neither_a_stuck_worker_nor_its_child_outlives_the_parent(how, forks, tmp_path):
    note = tmp_path / "pids"
    script = f"""
import signal, sys
from tests.files import jobs
from xlgain.files import process
signal.signal(signal.SIGINT, signal.default_int_handler)
process.can_fork = lambda: {forks}
jobs.run_apart(jobs.hang_with_a_child, sys.argv[1], "book.xlsx")
"""
    with subprocess.Popen([sys.executable, "-c", script, note], cwd=Path(__file__).parents[2]) as parent:
        try:
            wait_until(lambda: note.exists() and note.read_text().endswith("\n"))
            if how == "interrupted":
                parent.send_signal(signal.SIGINT)
                parent.wait(PATIENCE_SECONDS)
        finally:
            parent.kill()
    wait_until(lambda: all(has_ended(int(pid)) for pid in note.read_text().split()))
