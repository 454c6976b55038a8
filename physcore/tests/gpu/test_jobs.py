"""Each job's shader against its kernel, from the same tables, all through real passes."""

from collections import Counter

import numpy as np
import pytest

from physcore._engine import state
from physcore._engine.gpu import passes
from physcore._engine.gpu.adapter import open_gpu
from physcore._engine.gpu.wgsl.state import OUTCOMES
from physcore._engine.runtime.records import CACHE_LINE, Run, Struct

from .scenes import heap, needs_gpu, net, oddments

pytestmark = needs_gpu

TOLERANCE = 1e-3  # of the greatest value of a field
SHARE_OFF = 0.002  # of a field's values, which may be past that since a comparison has fallen the other way
SCRATCH = {"scratch_impulse", "approach_speed", "delta_impulse"}  # a lane may skip the work that only writes these
RECORDS = {"velocities": state.Velocity, "free_velocities": state.Velocity, "delta_poses": state.DeltaPose}
RECORDS |= {"forces": state.ContactForce, "contact_results": state.ContactResult}
TRIES = 6  # of each job in a pass; bounces are rare, so theirs are tried until one has been seen


def run_shader(tables, job, command):
    """On the world's own tables, whole. Returns them, and the flags that it raised."""
    gpu = open_gpu()
    device, pipeline, header = gpu.device, gpu.pipeline(job.kernel), passes.constants_of(tables.head, job)
    header[:2] = 0, 1
    names = pipeline.shader.inputs.tables
    arrays = [command, np.zeros(1, "u4"), *(tables[name] for name in names)]
    data = [array.tobytes() or bytes(4) for array in arrays]
    buffers = [device.create_buffer_with_data(data=header, usage="UNIFORM")]
    buffers += [device.create_buffer_with_data(data=each, usage="STORAGE|COPY_SRC") for each in data]
    entries = [{"binding": i, "resource": {"buffer": buffer}} for i, buffer in enumerate(buffers)]
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline.compiled)
    work.set_bind_group(0, device.create_bind_group(layout=pipeline.layout, entries=entries), [0])
    work.dispatch_workgroups(2)
    work.end()
    device.queue.submit([encoder.finish()])
    outcome, *results = (np.frombuffer(device.queue.read_buffer(each), np.float32) for each in buffers[2:])
    raised = {name for bit, name in enumerate(OUTCOMES) if outcome.view("u4")[0] >> bit & 1}
    return dict(zip(names, results, strict=True)), raised


def run_kernel(tables, job, command):
    head = tables.head
    for name in list(state.Command.fields)[3:]:
        head[name] = command[name][0]
    for name in OUTCOMES:
        head[name] = (0,) if name == "bounce_count" else False
    job.kernel(tables.address, int(command["begin"][0]), int(command["end"][0]), 0)
    return {name for name in OUTCOMES if (head[name]["value"] if name == "bounce_count" else head[name])}


def names_of(layout, name=""):
    """That of each word of a record."""
    if isinstance(layout, Run):
        return names_of(layout.element, name) * layout.length
    names = [name] * (layout.dtype.itemsize // 4)
    for inner, (field, offset) in layout.record.fields.items() if isinstance(layout, Struct) else ():
        names[offset // 4 : (offset + field.dtype.itemsize) // 4] = names_of(field, inner)
    return names


def labelled(tables, name, command):
    """The words of a table that a command may change, and their fields."""
    if name in RECORDS:
        return np.arange(tables[name].nbytes // 4), np.tile(names_of(Struct(RECORDS[name])), len(tables[name]))
    record, layout = (state.ContactBlock, "contact") if name == "blocks" else (state.JointBlock, "joint")
    own, indices, words, fields = np.repeat(names_of(Struct(record)), 8), tables[f"{layout}_layout.indices"], [], []
    for block in range(command["begin"][0], command["end"][0]):
        start = indices["line"][block] * CACHE_LINE // 4 if name == "blocks" else block * len(own)
        size = len(own) - (name == "blocks") * (4 - indices["form"][block]) * 2 * state.BlockPoint.dtype.itemsize
        is_used = np.resize(indices["constraint"][block] > 0, size)
        words, fields = [*words, start + np.flatnonzero(is_used)], [*fields, own[:size][is_used]]
    return np.concatenate(words), np.concatenate(fields)


class Replay:
    """Takes a pass's commands on the CPU, and some of them on the GPU too."""

    def __init__(self):
        self.rng, self.changed, self.off = np.random.default_rng(0), Counter(), Counter()

    def __call__(self, tables, commands):
        for place in range(len(commands)):
            command, job = commands[place : place + 1], passes.job_at(int(commands["job"][place]))
            is_tried = self.rng.random() * np.count_nonzero(commands["job"] == command["job"]) < TRIES
            is_tried |= job.kernel.name == "apply_restitution" and not self.changed[job.kernel.name]
            if job.is_loading or not is_tried:
                run_kernel(tables, job, command)
            else:
                self.compare(tables, job, command)

    def compare(self, tables, job, command):
        results, raised = run_shader(tables, job, command)
        written = [name for name in results if name in (*RECORDS, "blocks", "joint_blocks")]
        before = {name: tables[name].view(np.float32).ravel().copy() for name in written}
        assert run_kernel(tables, job, command) == raised, job.kernel.name
        for name in written:
            words, fields = labelled(tables, name, command)
            old, cpu, gpu = (each[words] for each in (before[name], tables[name].view("f4").ravel(), results[name]))
            for field in set(fields[(old != cpu) | (old != gpu)]) - SCRATCH:
                own = (fields == field) & ((old != cpu) | (old != gpu))
                scale = abs(cpu[(fields == field) & np.isfinite(cpu)]).max(initial=0)
                is_near = np.isclose(gpu[own], cpu[own], rtol=0, atol=TOLERANCE * scale + 1e-6, equal_nan=True)
                self.changed[job.kernel.name] += len(is_near)
                self.off[job.kernel.name] += np.count_nonzero(~is_near)


BODY_JOBS = {"integrate_velocities", "integrate_positions"}
CONTACT_JOBS = {"prepare_contacts", "warm_start", "solve_biased", "relax", "store_contacts"}
OVERLAP_JOBS = {"begin_depenetration", "depenetrate", "end_depenetration", "allow_start_overlap"}
JOINT_JOBS = {"linearize_joints", "solve_joints_biased", "relax_joints", "break_overloaded"}


@pytest.mark.parametrize(
    ("make", "steps", "jobs"),
    [
        (heap, (0, 1, 4, 8, 14), BODY_JOBS | CONTACT_JOBS | OVERLAP_JOBS | {"apply_restitution"}),
        (oddments, (4, 8, 12, 16), BODY_JOBS | CONTACT_JOBS | {"roll_rims", "turn_slender", "rotate_anchors"}),
        (lambda device: net(device, break_force=60), (0, 8, 16), BODY_JOBS | JOINT_JOBS),
    ],
    ids=["heap", "oddments", "net"],
)
def test_each_shader_does_what_its_kernel_does(make, steps, jobs, monkeypatch):
    world, replay = make("cpu"), Replay()

    def solve(self, tables):
        tables.head["gpu"]["any_overlapped"] = tables.head["gpu"]["any_concave"] = True
        tables.head["gpu"]["restitution_sweeps"] = 2
        replay(tables, passes.record(tables).copy())
        raise StopAsyncIteration

    monkeypatch.setattr(passes.Passes, "solve", solve)
    for step in range(max(steps) + 1):
        if step in steps:
            twin = world.snapshot().world()
            twin.device = "gpu"
            with pytest.raises(StopAsyncIteration):
                twin.step()
        world.step()
    assert jobs <= set(+replay.changed)
    assert [job for job, off in replay.off.items() if off > SHARE_OFF * replay.changed[job]] == []
