"""What goes wrong in Python while a kernel waits for it."""

import signal
import sys

import numpy as np
import pytest

from physcore._engine.runtime.tables import Tables

from ..kit import CUBE, run, with_floor


def falling_cubes():
    world = with_floor()
    return world, world.add_bodies(CUBE, positions=[(i % 15 * 2, i // 15 * 2, 1) for i in range(200)])


@pytest.mark.parametrize("fault", [MemoryError, KeyboardInterrupt])
def test_a_table_that_cannot_grow_ends_the_step_with_its_error(monkeypatch, fault):
    world, cubes = falling_cubes()
    world.step()
    before, resize = world.snapshot(), Tables.resize

    def fail(*arguments, **keywords):
        raise fault

    monkeypatch.setattr(Tables, "resize", fail)
    with pytest.raises(fault):
        run(world, 1)
    monkeypatch.setattr(Tables, "resize", resize)
    world.restore(before)
    run(world, 1)
    assert cubes.positions[:, 2] == pytest.approx(0.5, abs=0.002)


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_is_never_lost_in_a_kernel():
    world = with_floor()
    places = np.random.default_rng(0).uniform(0, 60, (3000, 3))
    world.add_bodies(CUBE, positions=places, linear_velocities=places[::-1] - 30)
    world.step()
    start, old = world.snapshot(), signal.signal(signal.SIGALRM, signal.default_int_handler)

    def step_until_interrupted(delay):
        signal.setitimer(signal.ITIMER_REAL, delay)
        while signal.getitimer(signal.ITIMER_REAL)[0]:
            world.step()
        world.step()

    try:
        for delay in np.linspace(1e-4, 5e-3, 20):
            with pytest.raises(KeyboardInterrupt):
                step_until_interrupted(delay)
            world.restore(start)
    finally:
        signal.signal(signal.SIGALRM, old)
