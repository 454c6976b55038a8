"""Run inside a Blender: install a built zip as a user would, bake an example with it, and exit with the verdict.

    blender [--background] --factory-startup --python tools/try_zip.py -- ZIP [--screenshot PICTURE]

Set BLENDER_USER_RESOURCES to an empty folder. In a window the bake starts as it does from the button.
"""

import argparse
import importlib
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.physcore"
EXAMPLE = Path(__file__).resolve().parents[1] / "examples_blend" / "brick_tower.blend"
BUNDLED = ("physcore", "manifold3d", "tqdm", "cffi", "wgpu")
POLL = 0.5  # s


def is_installed(path: str | None) -> bool:
    return Path(bpy.utils.user_resource("EXTENSIONS")).resolve() in Path(path or "").resolve().parents


def install(archive: Path) -> None:
    bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)
    assert MODULE in bpy.context.preferences.addons, "installing did not enable the extension"
    assert "physcore" not in sys.modules, "enabling loaded the engine, which would slow every start of Blender"
    # Until its next start Blender searches the wheels last, so a development environment's packages would win.
    sys.path.sort(key=lambda entry: not is_installed(entry))


def check_bundle() -> None:
    """A package that happens to be on this machine must not stand in for one that the zip lacks."""
    for name in BUNDLED:
        assert is_installed(__import__(name).__file__), f"{name} is not the zip's"
    from physcore._engine.runtime import library

    assert is_installed(str(library.ready())), "the kernels are not the zip's"
    assert not is_installed(__import__("numpy").__file__), "the zip brought a numpy"


def bake() -> Iterator[None]:
    scene = bpy.context.scene
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.physcore.bake("EXEC_DEFAULT" if bpy.app.background else "INVOKE_DEFAULT")
    while any(window.modal_operators for window in bpy.context.window_manager.windows):
        yield
    assert not scene.rigidbody_world.enabled, "nothing was baked"
    scene.frame_set(scene.timeline_markers[0].frame)
    assert bpy.data.objects["Ball"].matrix_world.translation.x > 0, "the ball did not reach the tower"


def use_the_worker() -> None:
    """As a window does. Fracture needs every library of the zip."""
    breaking = importlib.import_module(f"{MODULE}.features.fracture.breaking")
    in_worker = importlib.import_module(f"{MODULE}.worker.process").in_worker
    bpy.ops.mesh.primitive_cube_add()
    crate, settings = bpy.context.object, breaking.FractureSettings(5, 0, None, None, "")
    crate.name = "Crate"
    for progress in breaking.fracture(bpy.context, [crate], settings, in_worker):
        time.sleep(0.05 * progress.waiting)
    assert len(bpy.data.collections["Crate Pieces"].objects) == 5, "the worker cut no pieces"


def photograph(picture: Path) -> Iterator[None]:
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    area.spaces.active.show_region_ui = True
    yield from [None] * 4  # the tab exists only once the sidebar has been drawn
    next(region for region in area.regions if region.type == "UI").active_panel_category = "Physcore"
    area.tag_redraw()
    yield from [None] * 4
    subprocess.run(["import", "-window", "root", picture], check=True)  # Blender's own is black under Xvfb


def try_zip() -> Iterator[None]:
    """Yields whenever Blender needs time to draw or to bake."""
    parser = argparse.ArgumentParser()
    parser.add_argument("zip", type=Path)
    parser.add_argument("--screenshot", type=Path)
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])

    install(options.zip.absolute())
    bpy.ops.wm.open_mainfile(filepath=str(EXAMPLE))
    yield
    start = time.perf_counter()
    yield from bake()
    print(f"Blender {bpy.app.version_string} installed the zip, and baked in {time.perf_counter() - start:.1f} s")
    check_bundle()
    if bpy.app.background:
        use_the_worker()
    if options.screenshot:
        yield from photograph(options.screenshot)


def advance(steps: Iterator[None]) -> float:
    try:
        next(steps)
        return POLL
    except StopIteration:
        status = 0
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # quitting a window cannot give a status


if __name__ == "__main__":
    steps = try_zip()
    while bpy.app.background:
        advance(steps)
    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(lambda: advance(steps), first_interval=POLL, persistent=True)
