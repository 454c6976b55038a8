"""Bake every example, and render each one's marked frame into docs/images/examples.jpg."""

import os
import tempfile
from pathlib import Path

import bpy
import numpy as np

import physcore_blender  # type: ignore[import-not-found, import-untyped]
from examples_blend import NAMES

ROOT = Path(__file__).resolve().parents[1]
COLUMNS = 4
WIDTH, HEIGHT, BORDER = 480, 320, 2  # pixels, of each picture


def picture(name: str, scratch: Path) -> np.ndarray:
    """RGBA rows, from the bottom up."""
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "examples_blend" / f"{name}.blend"))
    bpy.ops.physcore.bake()
    scene = bpy.context.scene
    scene.frame_set(scene.timeline_markers[0].frame)
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.filepath = str(scratch / f"{name}.png")
    bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels).reshape(HEIGHT, WIDTH, 4)
    return np.pad(pixels, ((BORDER, BORDER), (BORDER, BORDER), (0, 0)), constant_values=1)


def main() -> None:
    physcore_blender.register()
    with tempfile.TemporaryDirectory() as scratch:
        pictures = [picture(name, Path(scratch)) for name in NAMES]
    pictures += [np.ones_like(pictures[0])] * (-len(pictures) % COLUMNS)
    rows = [np.hstack(pictures[first : first + COLUMNS]) for first in range(0, len(pictures), COLUMNS)]
    sheet = np.vstack(rows[::-1])
    image = bpy.data.images.new("Sheet", sheet.shape[1], sheet.shape[0])
    image.pixels.foreach_set(sheet.astype(np.float32).ravel())
    image.file_format = "JPEG"
    image.save(filepath=str(ROOT / "docs" / "images" / "examples.jpg"), quality=88)


if __name__ == "__main__":
    main()
    os._exit(0)  # bpy can hang in a normal exit
