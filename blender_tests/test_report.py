"""The report that a bake leaves in the file, and the trace that it leaves beside it."""

import os

import bpy
import numpy as np
import pytest
from stage import assign, bake, body, clear, floor, joint, read

import physcore as pc
from physcore_blender.bake.record import summary_of
from physcore_blender.bake.write.report import report_of
from physcore_blender.worker import trace


def mishaps(scene):
    assign(scene.physcore, use_range=True, frame_start=101, frame_end=149)
    post, lamp = body("Post", (30, 0, 4), type="PASSIVE"), body("Lamp", (30, 0, 0), mass=100)
    joint(post, lamp, (30, 0, 2), name="Cord", use_breaking=True, breaking_threshold=1)
    floor(), body("Sunk", (0, 0, 0.5))


def row_about(start):
    rows, _ = report_of(bpy.context.scene)
    return next((index, row) for index, row in enumerate(rows) if row.text.startswith(start))


def test_it_is_the_report_of_the_recording(scene):
    mishaps(scene)
    expected = read().world.simulate(48).report
    bake()
    rows, seconds = report_of(scene)
    assert [row[:3] for row in rows] == [(101 + f.frame, f.text, f.is_problem) for f in expected.findings]
    assert {f.topic for f in expected.problems} >= {"penetration", "broken_joint", "fallen_body"}
    assert list(seconds) == list(expected.seconds)
    clear()
    assert report_of(scene) is None


def test_a_row_jumps_to_its_frame_and_objects_after_renaming_and_reopening(scene, reopen):
    mishaps(scene)
    bake()
    bpy.data.objects["Lamp"].name = "Lantern"
    reopen()
    for start, names in ("Broken", {"Cord", "Post", "Lantern"}), ("Fell", {"Lantern"}), ("Deep", {"Floor", "Sunk"}):
        index, row = row_about(start)
        assert bpy.ops.physcore.show_finding(index=index) == {"FINISHED"}
        assert bpy.context.scene.frame_current == row.frame
        assert {obj.name for obj in bpy.context.selected_objects} == names
    assert row.frame == 101
    with pytest.raises(RuntimeError, match="no row 50"):
        bpy.ops.physcore.show_finding(index=50)


def test_many_findings_share_a_last_row_that_selects_them_all():
    for x in range(9):
        body(f"Cube {x}", (3 * x, 0, 0))
    bake()
    rows, _ = report_of(bpy.context.scene)
    assert len(rows) == 5
    assert rows[-1].text.endswith("'Cube 4'; and 4 more")
    bpy.ops.physcore.show_finding(index=4)
    assert len(bpy.context.selected_objects) == 5


@pytest.fixture
def traces(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSCORE_TRACE_DIR", str(tmp_path / "traces"))
    return tmp_path / "traces"


def test_a_folder_that_cannot_be_written_costs_the_trace_and_not_the_bake(scene, traces):
    traces.write_text("a file is in the way")
    body("Cube")
    bake()
    [warning] = summary_of(scene).warnings
    assert warning.startswith("Overlays cannot show")


def test_the_oldest_traces_make_room(scene, traces, monkeypatch):
    body("Cube")
    paths = []
    for age in (300, 200, 100):
        bake()
        paths.append(trace.path_of(scene["physcore_bake"]["trace"]))
        os.utime(paths[-1], (0, paths[-1].stat().st_mtime - age))
        monkeypatch.setattr(
            trace, "MAX_CACHE_BYTES", 2.5 * paths[0].stat().st_size if age == 300 else trace.MAX_CACHE_BYTES
        )
    assert set(traces.iterdir()) == set(paths[1:])


@pytest.mark.parametrize(("largest", "keeps_every_frame"), [(480_000, True), (150_000, False)])
def test_a_trace_keeps_to_its_size_by_keeping_what_matters(traces, monkeypatch, largest, keeps_every_frame):
    monkeypatch.setattr(trace, "MAX_TRACE_BYTES", largest)
    world, path = pc.World(sleeping=False), trace.path_of("0" * 32)
    world.add_body(pc.Plane(), kind="static")
    world.add_bodies(pc.Box((1, 1, 1)), positions=[(2 * x, 0, 0.5) for x in range(200)], mass=[1] * 199 + [1000])
    writer = trace.TraceWriter(path, 10)
    with pc.Monitor(world) as monitor:
        for _ in range(10):
            world.step()
            writer.add(monitor)
    writer.finish(trace.Names.of(world), 1, 1)
    trace.keep(path)
    opened = trace.Trace(path)
    places = [opened.offset_of(frame) for frame in range(1, 11)]
    assert (None not in places) == keeps_every_frame
    assert path.stat().st_size < largest + 10_000
    seen, left_out = opened.read(max(place or 0 for place in places))
    assert (left_out > 0, len(seen.contacts) + left_out) == (True, 800)
    assert np.count_nonzero(seen.contacts["body_b"] == 200) == 4
