"""A walk that loops, with a ponytail and a skirt. It needs the add-on, so it is baked into output/."""

from math import cos, sin, tau

import bpy
import numpy as np
from bpy.types import Object

from . import figure, studio

CYCLE = 28  # frames
PANELS, ROWS = 10, 3  # of the skirt's bones
WAIST, HEM = (0.175, 0.125, 1.03), (0.32, 0.3, 0.5)  # half its width, half its depth and its height, in m
PONYTAIL = [(0, 0.07, 1.72), (0, 0.16, 1.72), (0, 0.21, 1.63), (0, 0.22, 1.53), (0, 0.215, 1.43), (0, 0.21, 1.34)]


def on_skirt(around: float, down: float) -> studio.Triple:
    """From shares of the way round and down."""
    x, y = (top + (bottom - top) * down**0.7 for top, bottom in zip(WAIST[:2], HEM[:2], strict=True))
    return x * sin(tau * around), y * cos(tau * around), WAIST[2] + (HEM[2] - WAIST[2]) * down


def chain(name: str, parent: str, points: list) -> list[figure.Bone]:
    names = [parent, *(f"{name}.{i + 1}" for i in range(len(points) - 1))]
    return [(names[i + 1], names[i], points[i], points[i + 1]) for i in range(len(points) - 1)]


def wear(obj: Object, rig: Object, bones: list[figure.Bone]) -> None:
    """Each vertex is weighted to the nearest of those bones."""
    heads, tails = (np.array([bone[end] for bone in bones]) for end in (2, 3))
    groups, along = [obj.vertex_groups.new(name=bone[0]) for bone in bones], tails - heads
    for vertex in obj.data.vertices:
        arms = np.array(vertex.co) - heads
        shares = np.clip((arms * along).sum(axis=1) / (along * along).sum(axis=1), 0.1, 0.9)
        weights = 1 / (np.linalg.norm(arms - along * shares[:, None], axis=1) + 0.02) ** 4
        for i in np.argsort(weights)[-4:]:
            groups[i].add([vertex.index], weights[i] / weights.max(), "REPLACE")
    obj.parent, obj.modifiers.new("Armature", "ARMATURE").object = rig, rig


def build() -> Object:
    scene = studio.start(2 * CYCLE, picture_frame=8)
    rig, _ = figure.add_person("Walker")
    hair, skirt = chain("ponytail", "head", PONYTAIL), []
    for panel in range(PANELS):
        skirt += chain(f"skirt{panel}", "hips", [on_skirt(panel / PANELS, row / ROWS) for row in range(ROWS + 1)])
    figure.add_bones(rig, hair + skirt)

    radii = 0.022, 0.036, 0.04, 0.034, 0.024, 0.012
    figure.add_flesh("Ponytail", ((bone[2], bone[3], radii[i], radii[i + 1], 1) for i, bone in enumerate(hair)))
    wear(studio.dress("Ponytail", studio.material("Hair", (0.12, 0.05, 0.02), roughness=0.4)), rig, hair)
    studio.add_surface([[on_skirt(i / 60, j / 15) for j in range(16)] for i in range(60)], closed=True)
    wear(studio.dress("Skirt", studio.material("Cotton", (0.85, 0.62, 0.05))), rig, skirt)

    figure.key_gait(rig, range(1, 2 * CYCLE + 2), CYCLE, vigour=0)
    figure.activate(rig)
    for bone in rig.pose.bones:
        (bone if hasattr(bone, "select") else bone.bone).select = bone.name.startswith(("ponytail", "skirt"))
    bpy.ops.physcore.add_bone_chain()
    scene.physcore.use_loop, scene.physcore.loop_frames, scene.physcore.pre_roll = True, CYCLE // 2, 2 * CYCLE
    studio.aim_camera(position=(4.2, 1.2, 1.4), target=(0, 0, 0.92), lens=42)
    return rig


if __name__ == "__main__":
    studio.bake_and_save("walk", build)
