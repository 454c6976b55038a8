"""Ctrl-C, and errors in Python while a kernel waits for it."""

import _thread
import signal
import threading
from functools import partial

import numpy as np
import pytest

import physcore as pc
from physcore._engine.runtime.tables import Tables

from ..kit import CUBE, add_pile, run, with_floor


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
    with pytest.raises(pc.PhyscoreError, match="restore a snapshot"):
        world.step()
    world.restore(before)
    run(world, 1)
    assert cubes.positions[:, 2] == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_is_never_lost_and_a_world_that_goes_on_after_it_ends_with_the_same_bits(request, threads):
    def busy_world():
        world = with_floor(threads=threads)
        add_pile(world, 300)
        world.add_emitter(pc.Emitter(pc.Sphere(0.1), position=(0, 0, 2), region=pc.Box((4, 4, 1)), rate=100))
        return world

    def step_until_interrupted(timer):
        timer.start()
        while timer.is_alive():
            world.step()
        world.step()

    world, twin = busy_world(), busy_world()
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(partial(signal.signal, signal.SIGINT, inherited))
    for delay in np.linspace(0.002, 0.006, 20):
        with pytest.raises(KeyboardInterrupt):
            step_until_interrupted(threading.Timer(delay, _thread.interrupt_main))
    while twin.time < world.time:
        twin.step()
    assert world.positions.tobytes() == twin.positions.tobytes()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
