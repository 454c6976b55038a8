"""Render one frame of a .blend with the file's own camera and settings, and without the add-on."""

import argparse
import os
from pathlib import Path

import bpy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blend", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--frame", type=int, help="default: the frame of the first timeline marker")
    options = parser.parse_args()

    bpy.ops.wm.open_mainfile(filepath=str(options.blend.absolute()), use_scripts=False)
    scene = bpy.context.scene
    if options.frame is not None:
        scene.frame_set(options.frame)
    elif scene.timeline_markers:
        scene.frame_set(scene.timeline_markers[0].frame)
    scene.render.resolution_percentage = int(
        os.environ.get("PHYSCORE_PICTURE_PERCENT", scene.render.resolution_percentage)
    )
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(options.picture.absolute()))


if __name__ == "__main__":
    main()
