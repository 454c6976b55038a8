"""Choosing a device, what goes to it, and what happens when it fails."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import physcore as pc
from physcore._engine.gpu import adapter, dispatches, guesses
from physcore.cli import main
from physcore.world import devices

from ..kit import add_pile, run, with_floor
from .scenes import heap, needs_gpu, net

CUBE = pc.Box((1, 1, 1))


def bits(world):
    return np.hstack([world.positions, world.rotations, world.linear_velocities, world.angular_velocities]).tobytes()


def after(world, steps):
    for _ in range(steps):
        world.step()
    return bits(world)


@pytest.fixture
def own_gpu():
    """One that the test may spoil."""
    adapter.forget_gpu()
    yield adapter.open_gpu()
    adapter.forget_gpu()


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def test_the_cpu_is_the_default_and_never_loads_wgpu():
    code = "import sys, physcore as pc; w = pc.World(); w.step(); print(w.device, w.adapter, 'wgpu' in sys.modules)"
    assert python(code).split() == ["cpu", "None", "False"]


def test_a_misspelt_device_is_refused():
    with pytest.raises(pc.InvalidValueError, match=r"device is 'cuda'.*; give one of 'cpu', 'gpu', 'auto'"):
        pc.World(device="cuda")


def test_without_wgpu_the_error_names_the_extra_and_files_still_open(monkeypatch, tmp_path):
    adapter.forget_gpu()
    monkeypatch.setitem(sys.modules, "wgpu", None)
    world = with_floor(device="auto")
    with pytest.raises(pc.MissingExtraError, match=r'pip install "physcore\[gpu\]"'):
        pc.World(device="gpu")
    assert world.adapter is None
    (path := tmp_path / "a.toml").write_text('[world]\ndevice = "gpu"\nframes = 2')
    with pytest.raises(pc.MissingExtraError):
        (loaded := pc.load(path)).step()
    assert loaded.time == 0
    command = ["run", str(path), "-o", str(tmp_path / "a.recording")]
    assert main(command) == 1
    assert main([*command, "--device", "cpu"]) == 0


@needs_gpu
def test_a_run_that_began_on_a_gpu_is_finished_without_one(monkeypatch, tmp_path):
    path = tmp_path / "a.recording"
    for finish in (lambda: pc.resume(path, device="cpu"), lambda: heap("cpu", 5).simulate(4, path=path)):
        with pytest.raises(ZeroDivisionError):
            heap("gpu", 5).simulate(4, path=path, checkpoint_interval=1e-9, progress=lambda done, _: 1 / (3 - done))
        with monkeypatch.context() as without:
            adapter.forget_gpu()
            without.setitem(sys.modules, "wgpu", None)
            positions = finish().positions
        assert np.array_equal(positions[:3], heap("gpu", 5).simulate(2).positions)
        assert positions == pytest.approx(heap("cpu", 5).simulate(4).positions, abs=0.01)


def test_a_wgpu_that_does_not_load_counts_as_no_gpu(monkeypatch, tmp_path):
    pytest.importorskip("wgpu")
    (junk := tmp_path / "junk.so").write_text("junk")
    monkeypatch.setenv("WGPU_LIB_PATH", str(junk))
    said = python("import physcore as pc; print(pc.World(device='auto').adapter); pc.World(device='gpu')")
    assert said.startswith("None")
    assert "DeviceError: wgpu does not load" in said


@pytest.mark.skipif(sys.platform != "linux", reason="only Vulkan's loader can be told to find no driver")
def test_without_an_adapter_the_error_says_what_to_do(monkeypatch, tmp_path):
    pytest.importorskip("wgpu")
    monkeypatch.setenv("VK_ICD_FILENAMES", str(tmp_path / "none.json"))
    monkeypatch.setenv("VK_DRIVER_FILES", str(tmp_path / "none.json"))
    said = python("import physcore as pc; print(pc.World(device='auto').adapter); pc.World(device='gpu')")
    assert said.startswith("None")
    assert "DeviceError: found no GPU" in said
    assert 'or choose the device "cpu"' in said


@needs_gpu
@pytest.mark.parametrize("is_software", [False, True])
def test_auto_sends_only_large_islands_and_only_to_a_real_card(own_gpu, monkeypatch, is_software):
    own_gpu.is_software = is_software
    monkeypatch.setitem(devices.MIN_ISLAND, "auto", 4)
    world = with_floor(device="auto")
    world.add_bodies(CUBE, positions=[(2 * x, 0, z + 0.5) for x, height in enumerate((3, 4, 5)) for z in range(height)])
    run(world, 0.05)
    assert (world.statistics.awake_bodies, world.statistics.gpu_bodies) == (12, 0 if is_software else 9)


@needs_gpu
def test_mechanisms_and_what_touches_cloth_stay_on_the_cpu_and_keep_their_bits():
    results = []
    for device in ("cpu", "gpu"):
        world = with_floor(device=device)
        bob = world.add_body(pc.Sphere(0.1), position=(1, 5, 3))
        world.add_joint(pc.BallJoint(None, bob, anchor=(0, 5, 3)))
        sheet = world.add_soft_body(pc.SoftBody(*pc.sheet(1, 8), position=(5, 0, 1), pins=[0, 7, 56, 63]))
        load = world.add_body(pc.Sphere(0.1), position=(5, 0, 1.102), mass=0.1)
        add_pile(world, 10, origin=(-5, 0, -0.3))
        run(world, 0.2)
        results.append([bob.position.tobytes(), load.position.tobytes(), sheet.vertices.tobytes()])
    assert (world.statistics.awake_bodies, world.statistics.gpu_bodies) == (12, 10)
    assert results[0] == results[1]


@needs_gpu
def test_a_device_repeats_itself_whatever_the_threads_the_guesses_and_the_company(monkeypatch):
    expected = after(heap("gpu", threads=1), 6)
    assert after(heap("gpu", threads=3), 6) == expected
    crowded = heap("gpu")
    add_pile(crowded, 20, origin=(30, 0, -0.4), restitution=0.9)
    assert after(crowded, 6).startswith(expected)
    monkeypatch.setattr(guesses, "MEMORY", 1)
    assert after(heap("gpu"), 6) == expected


@needs_gpu
def test_snapshots_copies_and_files_go_on_with_the_same_bits(tmp_path):
    world = heap("gpu", 30)
    after(world, 3)
    (snapshot := world.snapshot()).save(tmp_path / "a.snapshot")
    twins = [pickle.loads(pickle.dumps(world)), pc.Snapshot.load(tmp_path / "a.snapshot").world()]
    assert twins[1].statistics.substeps == world.statistics.substeps
    expected = after(world, 3)
    world.restore(snapshot)
    for each in (world, *twins):
        assert after(each, 3) == expected
        assert each.statistics.gpu_bodies > 20


@needs_gpu
def test_going_back_to_the_cpu_forgets_the_gpu():
    plain, world = heap("cpu", 30), heap("gpu", 30)
    after(world, 3)
    plain.restore(world.snapshot())
    world.device = "cpu"
    assert after(world, 3) == after(plain, 3)
    assert world.statistics.gpu_bodies == plain.statistics.gpu_bodies == 0
    assert sum(world.statistics.substeps.values()) == 30


@needs_gpu
@pytest.mark.parametrize(("make", "limit"), [(heap, 60_000), (net, 120_000)])
def test_small_buffers_and_short_submissions_change_no_bit(own_gpu, monkeypatch, make, limit):
    expected = after(make("gpu"), 3)
    own_gpu.max_bytes = limit
    monkeypatch.setattr(dispatches, "SUBMISSION_COST", 10 * dispatches.MIN_COST)
    world = make("gpu")
    assert after(world, 3) == expected
    assert max(map(len, world._gpu._passes._pages.values())) > 1


@needs_gpu
@pytest.mark.parametrize("make", [heap, net])
def test_runs_of_small_colors_save_dispatches_and_change_no_bit(own_gpu, make):
    results, dispatched = [], []
    for own_gpu.is_software in (False, True):
        results.append(after(world := make("gpu"), 3))
        dispatched.append(world.statistics.gpu_dispatches)
    assert results[0] == results[1]
    assert dispatched[0] > dispatched[1]


@needs_gpu
def test_what_has_not_changed_is_not_sent_again():
    world = with_floor(device="gpu", sleeping=False)
    world.add_bodies(CUBE, positions=[(2 * (i % 20), 2 * (i // 20), 0.5) for i in range(400)])
    world.step()
    first = world.statistics.gpu_bytes_sent
    after(world, 8)
    assert 0 < world.statistics.gpu_bytes_sent < first / 2


@needs_gpu
@pytest.mark.parametrize("spoil", [lambda gpu: gpu.device.destroy(), lambda gpu: vars(gpu).update(max_bytes=5000)])
def test_a_lost_or_full_device_hands_over_to_the_cpu_and_no_step_is_lost(own_gpu, spoil):
    world = heap("gpu", 10)
    after(world, 2)
    add_pile(world, 60, origin=(20, 0, 0))
    plain = world.snapshot().world()
    plain.device = "cpu"
    spoil(own_gpu)
    with pytest.warns(pc.PhyscoreWarning, match="the GPU .* failed, so the CPU has taken over") as caught:
        result = after(world, 4)
    assert len(caught) == 1
    assert result == after(plain, 4)
    world.threads = 3
    assert after(world, 1) == after(plain, 1)
    assert (world.statistics.gpu_bodies, world.statistics.gpu_steps) == (0, 2)


@needs_gpu
@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_world_goes_on_with_the_cpu():
    said = python("""
import os, signal, physcore as pc
world = pc.World(device="gpu")
ball = world.add_body(pc.Sphere(1))
world.step()
if os.fork():
    os.wait()
else:
    signal.alarm(60)
    world.step()
    print(f"{ball.linear_velocity[2]:.3f}", flush=True)
    os._exit(0)
""")
    assert said.startswith("-0.327")
    assert 'start it with the "spawn" method' in said


@needs_gpu
def test_scene_files_and_the_command_carry_the_device(tmp_path, capsys):
    world = heap("gpu", 5)
    pc.save(world, path := tmp_path / "a.toml")
    assert pc.load(path).device == "gpu"
    for option, expected in ([], world.adapter), (["--device", "cpu"], None):
        assert main(["run", str(path), "--frames", "1", "--json", *option]) == 0
        assert json.loads(capsys.readouterr().out)["adapter"] == expected
    assert main(["sweep", str(path), "--frames", "1", "--json", "--device", "gpu", "--set", "world.device=cpu"]) == 0
    assert '"adapter": null' in capsys.readouterr().out


@needs_gpu
def test_a_card_that_solved_nothing_is_not_credited(tmp_path, capsys):
    world = pc.World(device="gpu")
    world.add_joint(pc.BallJoint(None, world.add_body(CUBE), anchor=(1, 0, 0)))
    pc.save(world, path := tmp_path / "a.toml")
    assert main(["run", str(path), "--frames", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["adapter"] is None
