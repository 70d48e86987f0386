import os
import signal
import subprocess
import sys
import time
from functools import partial
from multiprocessing import active_children

import msgspec
import pytest

from reach.config.load import load_config
from reach.run.job import job_for
from reach.run.levels import check_level
from reach.run.pool import map_in_order
from tests.cli.game import BROKEN, CONFIG, DEAD_END, GOOD, REPOSITORY, add_level, write
from tests.run.work import die_in_a_helper, fail_if_odd, shared


@pytest.fixture
def with_a_helper(tmp_path):
    """Maps in two processes, both of which take part. Each result comes with its process id."""
    return lambda work, items: map_in_order(partial(shared, tmp_path / "met", work), items, 2, 0)


def test_levels_come_out_the_same_and_in_order_from_two_processes(with_a_helper, tmp_path):
    config = load_config(write(tmp_path / "reach.toml", CONFIG))
    drawings = [GOOD, BROKEN, DEAD_END, "...."] * 2
    paths = [add_level(tmp_path / f"{n}.tmx", each) for n, each in enumerate(drawings)]
    jobs = [job_for(path, config, use_cache=False) for path in paths]
    processes, results = zip(*with_a_helper(check_level, jobs), strict=True)
    assert len(set(processes)) == 2
    assert msgspec.json.encode(results) == msgspec.json.encode([*map(check_level, jobs)])
    assert active_children() == []


@pytest.mark.parametrize(("jobs", "patience"), [(1, 0), (4, 60)])
def test_one_job_or_short_work_starts_no_process(jobs, patience):
    assert list(map_in_order(lambda _: active_children(), range(5), jobs, patience)) == [[]] * 5


def test_the_item_of_a_helper_that_dies_is_done_again(with_a_helper):
    assert [item for _, item in with_a_helper(die_in_a_helper, range(4))] == [0, 1, 2, 3]


def test_an_exception_in_a_helper_is_raised_in_the_caller(with_a_helper):
    with pytest.raises(ZeroDivisionError):
        list(with_a_helper(fail_if_odd, range(2)))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_every_process_in_silence():
    command = [sys.executable, "-m", "tests.run.work"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=REPOSITORY, start_new_session=True, **pipes) as run:
        [helper] = {int(run.stdout.readline()) for _ in range(2)} - {run.pid}
        os.killpg(run.pid, signal.SIGINT)
        assert (run.wait(50), run.stderr.read()) == (130, b"")
    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_helper_does_not_outlive_a_parent_that_is_killed():
    command = [sys.executable, "-m", "tests.run.work"]
    with subprocess.Popen(command, cwd=REPOSITORY, stdout=subprocess.PIPE) as run:
        assert len({run.stdout.readline(), run.stdout.readline()}) == 2
        run.kill()
        assert run.communicate(timeout=30)[0] == b""  # the pipe ends when no process holds it


def test_a_caller_can_stop_while_a_helper_sends_large_results(with_a_helper):
    results = with_a_helper(bytes, [2**23] * 40)
    assert any(process != os.getpid() for process, _ in results)
    results.close()
    assert active_children() == []


def test_work_that_cannot_be_sent_is_done_here():
    assert list(map_in_order(lambda item: time.sleep(0.1) or item, range(3), 2, 0)) == [0, 1, 2]
    assert active_children() == []
