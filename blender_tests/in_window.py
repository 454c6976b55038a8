"""Clicks and key presses in Blender's real window, with a check after each. `test_window.py` runs it:

    xvfb-run -a -s "-screen 0 1280x800x24" blender --factory-startup --python-use-system-env \\
        --enable-event-simulate --window-geometry 0 0 1280 800 --python blender_tests/in_window.py -- FOLDER

Screenshots go to FOLDER if ImageMagick is installed.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

import addon_utils
import bpy

sys.path.insert(0, str(Path(__file__).parent))

from processes import workers

ADDON = "physcore_blender"
FOLDER = Path(sys.argv[-1])
EXAMPLE = Path(__file__).parents[1] / "examples_blend" / "brick_tower.blend"
BAKE_ROW = 168  # pixels under the top of the sidebar, with no active object
PATIENCE = 600  # s; only so that a fault cannot hang the run


def window():
    return bpy.context.window_manager.windows[0]


def region(kind):
    area = next(area for area in window().screen.areas if area.type == "VIEW_3D")
    return area, next(region for region in area.regions if region.type == kind)


def settle():
    yield from [None] * 8


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        yield
    yield from settle()


def press(key, x=None, y=None, text=None, **modifiers):
    """Over the viewport, unless a place is given."""
    _, view = region("WINDOW")
    place = {"x": x or view.x + view.width // 3, "y": y or view.y + view.height // 2}
    window().event_simulate("MOUSEMOVE", "NOTHING", **place)
    yield from [None] * 2
    window().event_simulate(key, "PRESS", **place, **modifiers, **({"unicode": text} if text else {}))
    yield
    window().event_simulate(key, "RELEASE", **place, **modifiers)
    yield from [None] * 2


def click(button):
    _, sidebar = region("UI")
    bpy.context.view_layer.objects.active = None
    sidebar.tag_redraw()
    yield from settle()
    across = {"Bake": 0.25, "Clear": 0.7}[button]
    yield from press("LEFTMOUSE", sidebar.x + int(across * sidebar.width), sidebar.y + sidebar.height - BAKE_ROW)


def photograph(name):
    yield from settle()
    if shutil.which("import"):  # Blender's own screenshot is black under Xvfb
        subprocess.run(["import", "-window", "root", FOLDER / f"{name}.png"], check=True)


def open_example(frame_end=None):
    bpy.ops.wm.open_mainfile(filepath=str(EXAMPLE), load_ui=False)
    yield from settle()
    bpy.context.scene.frame_end = frame_end or bpy.context.scene.frame_end
    area, sidebar = region("UI")
    area.spaces.active.show_region_ui = True
    yield from settle()
    sidebar.active_panel_category = "Physcore"
    area.tag_redraw()
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push()
    yield from settle()


def running():
    return sys.modules[f"{ADDON}.ui.running"].current


def at_stage(start):
    return lambda: running().progress.stage.startswith(start)


def is_baked():
    return "physcore_bake" in bpy.context.scene


def description():
    from stage import describe_file

    return describe_file()


def bake():
    yield from click("Bake")
    assert running() or is_baked(), "the click missed the button"
    yield from until(lambda: not running())
    assert is_baked()


def clear():
    yield from click("Clear")
    yield from until(lambda: not running())


def start_a_long_bake():
    yield from open_example(frame_end=30_000)
    before = description()
    yield from click("Bake")
    yield from until(at_stage("Simulating"))
    return before


def check_nothing_runs():
    assert not workers(os.getpid())
    assert not running()
    assert not window().modal_operators.values()


def bake_undo_redo_and_clear():
    yield from open_example()
    before = description()
    yield from bake()
    baked = description()
    yield from press("Z", ctrl=True)
    assert description() == before
    yield from press("Z", ctrl=True, shift=True)
    assert description() == baked
    yield from clear()
    assert description() == before
    yield from press("Z", ctrl=True)
    assert description() == baked
    bpy.context.scene.frame_set(bpy.context.scene.timeline_markers[0].frame)
    yield from photograph("baked")


def grab_play_and_bake_again():
    yield from open_example(frame_end=30)
    yield from bake()
    ball = bpy.data.objects["Ball"]
    for obj in bpy.context.scene.objects:
        obj.select_set(obj == ball)
    start = ball.location.copy()
    for last_key, height in (("ESC", start.z), ("RET", start.z + 2)):
        for key in ("G", "Z"):
            yield from press(key)
        yield from press("TWO", text="2")
        yield from press(last_key)
        for frame in (20, 1):
            bpy.context.scene.frame_set(frame)
            yield
        assert abs(ball.location.z - height) < 1e-5
    yield from bake()
    yield from clear()
    assert abs(ball.location.z - start.z - 2) < 1e-5


def escape():
    before = yield from start_a_long_bake()
    yield from until(running().time_left)
    yield from press("A")
    yield from press("DEL")  # must do nothing while the bake runs
    yield from photograph("progress")
    yield from press("ESC")
    yield from photograph("cancelled")
    check_nothing_runs()
    assert description() == before


def kill_the_worker():
    before = yield from start_a_long_bake()
    os.kill(*workers(os.getpid()), signal.SIGKILL)
    yield from until(lambda: not running())
    yield from photograph("killed")
    yield from press("ESC")  # closes the message
    check_nothing_runs()
    assert description() == before


def open_another_file():
    yield from start_a_long_bake()
    yield from open_example()
    check_nothing_runs()


def disable_the_addon():
    yield from start_a_long_bake()
    addon_utils.disable(ADDON)
    yield from settle()
    assert not workers(os.getpid())
    assert not is_baked()
    assert bpy.context.scene.rigidbody_world.enabled
    yield from press("A")
    assert all(obj.select_get() for obj in bpy.context.scene.objects if obj.visible_get()), "keys are still blocked"
    lists = [value for value in bpy.app.handlers if isinstance(value, list)]
    assert not [handler for handlers in lists for handler in handlers if ADDON in handler.__module__]


def invoke(operator, **properties):
    area, view = region("WINDOW")
    with bpy.context.temp_override(window=window(), area=area, region=view):
        getattr(bpy.ops.physcore, operator)("INVOKE_DEFAULT", True, **properties)
    yield from until(lambda: not running())


def preview():
    return sys.modules[f"{ADDON}.features.preview.session"].current


def overlay():
    return sys.modules[f"{ADDON}.overlays"].current


def grab(obj, axis, key, digit):
    for other in bpy.context.scene.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj
    yield from press("G")
    yield from press(axis)
    yield from press(key, text=digit)
    yield from press("RET")


def live_preview():
    yield from open_example()
    ball = bpy.data.objects["Ball"]
    start, before = ball.location.copy(), description()
    bpy.context.window_manager.physcore.show_contacts = True
    yield from invoke("preview_start")
    yield from until(lambda: ball.location.x > 0)
    assert overlay().drawing.points
    yield from invoke("preview_pause")
    yield from until(lambda: preview().is_up_to_date)
    paused = preview().time
    yield from invoke("preview_step")
    yield from until(lambda: preview().time > paused)
    assert abs(preview().time - paused - preview().reading.world.timestep) < 1e-9
    yield from photograph("preview")
    yield from invoke("preview_start")
    yield from until(lambda: preview().is_up_to_date)
    assert ball.location == start
    yield from invoke("preview_stop")
    bpy.context.window_manager.physcore.show_contacts = False
    yield from settle()
    check_nothing_runs()
    assert description() == before


def push_in_a_preview_and_undo():
    yield from open_example()
    ball, brick = bpy.data.objects["Ball"], max(bpy.data.objects, key=lambda o: o.location.z * ("Brick" in o.name))
    ball.animation_data_clear()
    ball.rigid_body.kinematic, ball.location, height = True, (-4, 0, 1.5), brick.location.z
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push()
    yield from invoke("preview_start")
    yield from until(lambda: preview().time > 0.5)
    assert abs(brick.location.z - height) < 0.05
    yield from grab(ball, "X", "EIGHT", "8")
    yield from until(lambda: brick.location.z < height - 1)
    yield from grab(ball, "Z", "TWO", "2")
    name = brick.name
    yield from press("Z", ctrl=True)  # to a step that was recorded while the bricks were lent
    yield from settle()
    check_nothing_runs()
    assert bpy.data.objects["Ball"].location[:] == (4, 0, 1.5)
    assert bpy.data.objects[name].location.z == height
    assert bpy.context.scene.rigidbody_world.enabled
    assert not any("physcore_preview" in obj for obj in bpy.data.objects)


def see_check_and_fix_a_start_overlap():
    yield from open_example()
    ball, view = bpy.data.objects["Ball"], bpy.context.window_manager.physcore
    ball.animation_data_clear()
    ball.rigid_body.kinematic, ball.location.z = False, 0.1
    view.show_penetration = True
    yield from until(lambda: overlay() and overlay().drawing and overlay().drawing.labels)
    yield from invoke("check")
    assert [problem.topic for problem in view.problems] == ["OVERLAP"]
    yield from photograph("check")
    yield from invoke("fix_problem", index=0)
    assert abs(ball.location.z - ball.dimensions.z / 2) < 0.02
    view.show_penetration = False
    yield from settle()
    check_nothing_runs()


def run_to_its_end(operator, *arguments, **options):
    area, view = region("WINDOW")
    with bpy.context.temp_override(window=window(), area=area, region=view):
        operator(*arguments, **options)
    yield from until(lambda: not running())


def fracture_settle_and_undo():
    yield from open_example()
    yield from run_to_its_end(bpy.ops.mesh.primitive_torus_add, "EXEC_DEFAULT", True, location=(0, -6, 2))
    for name in ("fracture", "settle"):
        yield from run_to_its_end(bpy.ops.wm.call_panel, name=f"PHYSCORE_PT_{name}")
        yield from photograph(name)
        yield from press("ESC")
        before = description()
        yield from run_to_its_end(getattr(bpy.ops.physcore, name), "INVOKE_DEFAULT", True)
        ring = bpy.data.objects["Torus"]
        assert ring.hide_viewport if name == "fracture" else ring.location.z < 1
        yield from press("Z", ctrl=True)
        yield from settle()
        assert description() == before
    check_nothing_runs()


def bake_instances_and_impacts_and_undo():
    from scattering import prototype, scatter, shown

    yield from open_example()
    source = scatter(prototype(size=0.5), [(x, -6, 2) for x in range(5)])
    source.physcore.instances.use = bpy.context.scene.physcore.use_impacts = True
    bpy.context.view_layer.objects.active, bpy.context.scene.frame_end = source, 25
    yield from run_to_its_end(bpy.ops.ed.undo_push, message="Scatter")
    for name in ("instances", "impacts"):
        yield from run_to_its_end(bpy.ops.wm.call_panel, name=f"PHYSCORE_PT_{name}")
        yield from photograph(name)
        yield from press("ESC")
    names = bpy.data.objects.keys()
    yield from run_to_its_end(bpy.ops.physcore.bake, "INVOKE_DEFAULT", True)
    assert set(bpy.context.scene.objects.keys()) - set(names) == {"Scatter Physcore", "Physcore Impacts"}
    assert abs(shown(25)[:, 2, 3] - 0.25).max() < 0.02
    yield from press("Z", ctrl=True)
    yield from settle()
    assert bpy.data.objects.keys() == names
    assert shown(25)[:, 2, 3].tolist() == [2] * 5
    check_nothing_runs()


def see_a_change_lock_and_undo():
    yield from open_example(frame_end=30)
    yield from bake()
    watcher, ball = sys.modules[f"{ADDON}.ui.changes"].watcher, bpy.data.objects["Ball"]
    ball.rigid_body.friction, bpy.context.view_layer.objects.active = 0.9, ball
    yield from until(lambda: watcher.lines(bpy.context.scene) == ["Friction: Ball"])
    yield from run_to_its_end(bpy.ops.ed.undo_push, message="Friction")
    before = description()
    yield from invoke("lock")
    yield from photograph("changed")
    assert description() != before
    yield from press("Z", ctrl=True)
    yield from settle()
    assert description() == before


def everything():
    addon_utils.enable(ADDON)
    checks = (bake_undo_redo_and_clear, grab_play_and_bake_again, escape, kill_the_worker)
    checks += (live_preview, push_in_a_preview_and_undo, see_check_and_fix_a_start_overlap, fracture_settle_and_undo)
    checks += (see_a_change_lock_and_undo,)
    for check in (*checks, bake_instances_and_impacts_and_undo, open_another_file, disable_the_addon):
        yield from check()
        print("passed:", check.__name__, flush=True)


def tick(steps=everything()):  # noqa: B008
    try:
        next(steps)
    except StopIteration:
        print("all passed", flush=True)
        os._exit(0)
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        if shutil.which("import"):
            subprocess.run(["import", "-window", "root", FOLDER / "failure.png"], check=False)
        os._exit(1)
    return 0.03


bpy.context.preferences.view.show_splash = False
bpy.context.preferences.system.viewport_aa = "OFF"  # Xvfb draws in software
bpy.app.timers.register(tick, first_interval=1, persistent=True)
