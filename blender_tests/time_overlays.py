"""Time the overlays on a baked pile of cubes.

python tools/blender_launcher.py --python blender_tests/time_overlays.py -- [BODIES]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import gpu
import numpy as np

import physcore_blender
from physcore_blender import overlays
from physcore_blender.overlays.overlay import Overlay
from physcore_blender.ui.view import OVERLAYS
from physcore_blender.worker import trace

sys.path.insert(0, str(Path(__file__).parent))

from piles import build_pile

FRAMES = 150


def start_gpu() -> None:
    if hasattr(gpu, "init"):
        gpu.init()
    else:  # before Blender 5.2, only a render starts it
        render = bpy.context.scene.render
        render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", 8, 8
        bpy.ops.render.render()


def measure(title: str, layers: tuple[str, ...], frames: range) -> None:
    """From the change of frame to batches that are ready to draw."""
    view, overlay, seconds = bpy.context.window_manager.physcore, Overlay(), []
    for layer in OVERLAYS:
        setattr(view, f"show_{layer}", layer in layers)
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        start = time.perf_counter()
        overlay.build(bpy.context) if layers else overlays.draw()
        seconds.append(time.perf_counter() - start)
    later = 1000 * np.array(seconds[1:])
    print(f"{title}: first {1000 * seconds[0]:.0f} ms, then median {np.median(later):.3f}, worst {later.max():.3f}")
    if "contacts" in layers and overlay.drawing:
        print(*overlay.drawing.caption[:2], sep="; ")


def main(count: int) -> None:
    physcore_blender.register()
    start_gpu()
    build_pile(count, FRAMES)
    bpy.ops.physcore.bake()
    measure("Every overlay", tuple(OVERLAYS), range(2, FRAMES))
    measure("Colliders", ("colliders",), range(2, FRAMES))
    measure("None", (), range(2, FRAMES))
    path = trace.path_of(bpy.context.scene["physcore_bake"]["trace"])
    with TemporaryDirectory() as folder:
        bpy.ops.wm.save_as_mainfile(filepath=str(blend := Path(folder, "pile.blend")))
        print(f"The .blend has {blend.stat().st_size / 1e6:.0f} MB, and the trace {path.stat().st_size / 1e6:.0f} MB")
    path.unlink()
    measure("Colliders, without the trace", ("colliders",), range(2, FRAMES))


if __name__ == "__main__":
    main(int(sys.argv[-1]) if sys.argv[-1].isdigit() else 2000)
