"""Many runs give the serial results, in order, whatever happens to some of them."""

import os
import runpy
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path

import pytest

import physcore as pc
from physcore.runners import executors

from ..kit import add_pile, matrix, with_floor

DICE = Path(__file__).parents[3] / "examples" / "dice.py"


def pile(seed):
    world = with_floor()
    add_pile(world, 12, seed)
    return world.simulate(12).positions.tobytes()


class StubbornError(Exception):
    """It cannot be unpickled."""

    def __init__(self, one, other):
        super().__init__(f"{one} and {other}")


def troubled(seed):
    if seed == 1:
        pc.Sphere(-1)
    if seed == 2:
        raise StubbornError(1, 2)
    if seed == 3:
        sys.exit("gone")
    return pile(seed)


@pytest.fixture(scope="module")
def serial():
    return [pile(seed) for seed in range(8)]


@pytest.mark.parametrize(
    ("make", "workers"),
    [
        (nullcontext, 0),
        (nullcontext, None),
        (lambda: ThreadPoolExecutor(3), None),
        (lambda: ProcessPoolExecutor(2, get_context("spawn")), None),
    ],
    ids=["here", "default", "threads", "processes"],
)
def test_failures_leave_the_others_equal_to_serial(make, workers, serial):
    reports = []
    with make() as executor:
        runs = pc.sweep(troubled, range(8), executor=executor, workers=workers, progress=lambda *r: reports.append(r))
    assert [run.input for run in runs] == list(range(8))
    assert [run.value for run in runs] == [serial[0], None, None, None, *serial[4:]]
    assert [type(run.error) for run in runs[1:4]] == [pc.InvalidValueError, RuntimeError, SystemExit]
    assert "in troubled" in runs[2].error.__notes__[0]
    assert reports[-1] == (8, 8)
    with pytest.raises(pc.InvalidValueError, match="radius"):
        runs[1].result()


def test_a_process_that_dies_costs_only_its_run():
    runs = pc.sweep(
        lambda n: os._exit(1) if n in (1, 2) else threading.Lock() if n == 3 else n * n, range(7), workers=2
    )
    assert [run.value for run in runs] == [0, None, None, None, 16, 25, 36]
    assert [run.ok for run in runs].count(False) == 3


def test_a_dict_stands_for_every_combination():
    runs = pc.sweep(lambda a, b: a + b, {"a": [1, 2], "b": (10, 20)}, workers=0)
    assert [(run.input, run.value) for run in runs][1:3] == [({"a": 1, "b": 20}, 21), ({"a": 2, "b": 10}, 12)]


def test_until_stops_at_the_first_in_order_and_waits_for_no_other():
    def slow(n):
        time.sleep({2: 0.5, 3: 0}.get(n, 1e6 * (n > 3)))
        return n

    assert [run.value for run in pc.sweep(slow, range(10_000), workers=2, until=lambda n: n >= 2)] == [0, 1, 2]


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text("import physcore as pc\ndef f(n): return -n\nprint(pc.sweep(f, [4])[0].value)")
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True) == "-4\n"


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(pc.InvalidTypeError, match="range of seeds"):
        pc.sweep(pile, 10)
    with pytest.raises(pc.InvalidValueError, match="over 10,000,000 runs"):
        pc.sweep(pile, dict.fromkeys("abc", range(1000)))
    with pytest.raises(pc.InvalidTypeError, match="give an Executor"):
        pc.sweep(pile, [1], executor=4)


def test_a_dask_cluster_gives_the_serial_results_though_a_worker_is_killed(serial, tmp_path):
    from distributed import LocalCluster  # here, since every worker of every test imports this file

    def fatal_once(seed):
        if seed == 4 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), 9)
        return pile(seed) if seed != 6 else 1 / 0

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        local_directory=tmp_path,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        **local,
    ) as cluster:
        runs = pc.sweep(fatal_once, range(8), executor=cluster.scheduler_address)
    assert int((tmp_path / "killed").read_text()) != os.getpid()
    assert [run.value for run in runs] == [*serial[:6], None, serial[7]]
    assert isinstance(runs[6].error, ZeroDivisionError)


def test_a_cluster_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_TIMEOUT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(pc.ClusterError, match="no Dask scheduler answers"):
            pc.sweep(pile, [1], executor=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_the_dice_example_finds_a_throw_that_repeats(tmp_path):
    dice = runpy.run_path(DICE)
    faces = dice["roll"](11)
    command = [sys.executable, DICE, *map(str, faces), "-o", tmp_path / "a.recording"]
    assert int(subprocess.check_output(command, text=True).split()[1]) <= 11
    last = pc.Recording.load(tmp_path / "a.recording")
    for face, position, rotation in zip(faces, last.positions[-1, 1:], last.rotations[-1, 1:], strict=True):
        assert matrix(rotation) @ dice["FACES"][face] == pytest.approx((0, 0, 1), abs=0.01)
        assert position[2] == pytest.approx(0.05, abs=1e-3)


def test_an_error_keeps_a_class_that_cannot_be_imported():
    class OwnError(Exception):
        pass

    def fail(seed):
        raise OwnError

    assert isinstance(pc.sweep(fail, [0], workers=1)[0].error, OwnError)


def test_workers_end_when_their_parent_is_killed():
    script = "import physcore as pc, time; pc.sweep(lambda n: print(n, flush=True) or time.sleep(600), [7], workers=1)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"7"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe ends only with the last process that holds it
