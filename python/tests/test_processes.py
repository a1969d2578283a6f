"""Real signals, forks and deaths. They watch processes through Linux's /proc."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import wordeq
from wordeq import _worker
from wordeq._inputs import Content

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

# A job of hours that takes no memory. Its first progress shows that it is under way.
SCRIPT = """
import os, sys, time
import numpy as np, wordeq
from wordeq import _worker

rng = np.random.default_rng(0)
coder = wordeq.Coder(rng.normal(size=(400, 100)), alpha=20)
signal = rng.normal(size=100)
before = coder.solve(signal).toarray()
print(_worker._workers[0].child.process.pid, flush=True)

def endless():
    coder.solve(np.broadcast_to(signal, (10**8, 100)), progress=True)

def still_works():
    print((coder.solve(signal).toarray() == before).all(), flush=True)
"""


@pytest.fixture
def python():
    """Start SCRIPT and then some code. Return the process, and the id of its child."""
    started = []

    def start(code):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen(
            [sys.executable, "-c", SCRIPT + code],
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
            **pipes,
        )
        started.append(process)
        return process, int(process.stdout.readline())

    yield start
    for process in started:
        with process:
            process.kill()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def ends(pid):
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    return not is_running(pid)


def child():
    return _worker._workers[0].child.process


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["notebook", "terminal"])
def test_ctrl_c_stops_a_job_and_leaves_the_coder_usable(python, send):
    process, worker = python("try: endless()\nexcept KeyboardInterrupt: still_works()")
    assert process.stderr.read(2)
    send(process.pid, signal.SIGINT)
    assert process.stdout.readline() == "True\n"
    assert not is_running(worker)


def test_ctrl_c_between_jobs_spares_the_child(problem):
    wordeq.solve(*problem)
    before = child()
    before.send_signal(signal.SIGINT)
    wordeq.solve(*problem)
    wordeq.solve(*problem)
    assert child() is before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_child_killed_in_a_job_is_an_exception(python, how):
    process, worker = python("try: endless()\nexcept ChildProcessError: still_works()")
    assert process.stderr.read(2)
    os.kill(worker, how)
    assert process.stdout.readline() == "True\n"


def test_a_child_killed_between_jobs_is_replaced(model):
    want = model["piano"]
    child().kill()
    child().wait()
    assert model["piano"] == want


@pytest.mark.parametrize("code", ["input()", "endless()"])
def test_nothing_outlives_a_killed_python(python, code, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    process, worker = python(code)
    assert code == "input()" or process.stderr.read(2)
    assert is_running(worker)
    process.kill()
    assert ends(worker)
    assert not list(tmp_path.iterdir())


def test_a_living_fork_does_not_keep_the_child_of_a_killed_python(python):
    process, worker = python("if not os.fork(): print(os.getpid(), flush=True)\nsys.stdin.read()")
    fork = int(process.stdout.readline())
    process.kill()
    assert ends(worker)
    assert is_running(fork)


def test_a_plain_exit_is_silent_and_leaves_nothing(python, monkeypatch):
    monkeypatch.setenv("PYTHONDEVMODE", "1")
    process, worker = python("if not os.fork(): sys.exit(still_works())\nos.wait()\nstill_works()")
    assert process.communicate() == ("True\nTrue\n", "")
    assert not is_running(worker)


def test_threads_share_a_coder(problem):
    signals, atoms = problem
    coder = wordeq.Coder(atoms)
    want = coder.solve(signals).toarray()
    with ThreadPoolExecutor(12) as pool:
        rows = pool.map(lambda signal: coder.solve(signal).toarray(), np.tile(signals, (6, 1)))
    np.testing.assert_array_equal(np.vstack(list(rows)), np.tile(want, (6, 1)))


def test_forks_while_another_thread_solves(problem):
    signals, atoms = problem
    coder, stop = wordeq.Coder(atoms), threading.Event()
    want = coder.solve(signals)

    def check():
        assert (coder.solve(signals) != want).nnz == 0

    def keep_checking():
        while not stop.is_set():
            check()

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_checking)
        forks = [multiprocessing.get_context("fork").Process(target=check) for _ in range(6)]
        for fork in forks:
            fork.start()
        for fork in forks:
            fork.join(60)
            fork.kill()
        stop.set()
    busy.result()
    assert [fork.exitcode for fork in forks] == [0] * 6


def test_many_coders_share_a_child_that_frees_the_dead_ones(problem):
    def megabytes():
        return int(Path(f"/proc/{child().pid}/statm").read_text().split()[1]) * 4096 / 1e6

    atoms = np.random.default_rng(0).normal(size=(5000, 500)).astype(np.float32)  # 10 MB
    wordeq.solve(*problem)
    first, before = child(), megabytes()
    for _ in range(40):
        wordeq.Coder(atoms, terms=1).solve(atoms[0])
    gc.collect()
    assert child() is first
    assert megabytes() - before < 200  # all 40 would take over 400


def test_a_small_dev_shm_and_tmp(tmp_path):
    small = 'mount -t tmpfs -o size=4k none /dev/shm && TMPDIR=/dev/shm exec "$@"'
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", small, "sh"]
    if subprocess.run([*inside, "true"], check=False).returncode:
        pytest.skip("this system allows no mount namespace")
    code = "print(coder.solve(np.tile(signal, (30_000, 1)), terms=1).nnz, os.listdir('/dev/shm'))"
    output = subprocess.check_output([*inside, sys.executable, "-c", SCRIPT + code], text=True)
    assert output.endswith("\n30000 []\n")


def test_paths_follow_the_working_folder(problem, tmp_path, monkeypatch):
    for rows in (3, 5):
        (tmp_path / str(rows)).mkdir()
        monkeypatch.chdir(tmp_path / str(rows))
        np.save("signals.npy", problem[0][:rows])
        assert wordeq.solve("signals.npy", problem[1]).shape[0] == rows


def test_the_setting_selects_the_program(problem, tmp_path, monkeypatch):
    other = tmp_path / "other"
    monkeypatch.setenv("WORDEQ_PROGRAM", str(other))
    with pytest.raises(FileNotFoundError, match="WORDEQ_PROGRAM"):
        wordeq.solve(*problem)
    other.write_text("#!/bin/sh\necho libcuda.so.1 is missing >&2; exit 127\n")
    other.chmod(0o700)
    with pytest.raises(ChildProcessError, match=r"status 127: libcuda\.so\.1 is missing"):
        wordeq.solve(*problem)
    assert subprocess.run([sys.executable, "-m", "wordeq"], check=False).returncode == 127


def test_a_long_job_shows_progress_in_a_notebook_and_clears_it(python):
    code = "sys.modules['ipykernel'] = sys\ncoder.solve(np.broadcast_to(signal, (10**8, 100)))"
    process, _ = python(code)
    assert any(line.startswith("Solving ") for line in process.stderr)  # \r ends a line here
    process.send_signal(signal.SIGINT)
    assert process.stderr.read().partition("Traceback")[0].split("\n")[-2].isspace()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_call_right_after_the_idle_child_is_signalled_gets_another(problem, how, pause):
    coder = wordeq.Coder(problem[1])
    want = coder.solve(problem[0])
    child().send_signal(how)
    time.sleep(pause)
    for _ in range(3):
        assert (coder.solve(problem[0]) != want).nnz == 0


@pytest.mark.filterwarnings("ignore::wordeq.Notice")
def test_files_follow_the_umask_of_the_moment(few, tmp_path):
    vectors, words = few[0][:200, :20], few[1][:200]
    model, first = wordeq.encode(vectors, words), os.umask(0o022)
    try:
        for mask in (0o077, 0o002):
            os.umask(mask)
            wordeq.sweep(vectors, words, alphas=[0.3], output=tmp_path / f"{mask}.csv")
            model.save(tmp_path / f"{mask}.npz")
            assert {path.stat().st_mode & 0o777 for path in tmp_path.glob(f"{mask}.*")} == {
                0o666 & ~mask
            }
    finally:
        os.umask(first)


@pytest.mark.filterwarnings("ignore::wordeq.Notice")
def test_a_new_model_is_not_sent_back_unless_its_child_is_gone(few, monkeypatch):
    reads, read = [], Content.read
    monkeypatch.setattr(Content, "read", lambda *given: reads.append(given) or read(*given))
    model = wordeq.encode(*few)
    want = model["day"], model.similar("day"), model.meta
    assert model.words == few[1]
    assert not reads
    _worker._stop_idle_children()
    assert (model["day"], model.similar("day"), pickle.loads(pickle.dumps(model)).meta) == want
    assert reads
