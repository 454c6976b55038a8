"""Rubble that gathers into a word. It needs the add-on, so it is baked into output/."""

from math import radians

import bpy
from bpy.types import Collection

from . import studio

WORD, SIZE, DEPTH, HEIGHT = "PLAY", 2.0, 0.25, 1.2  # m: of its letters, and of their foot above the floor
PIECES, FRAMES = 120, 120
SPREAD = 2.2  # of the goals, at first: pieces that came straight to a tight fit would jam


def add_pieces() -> Collection:
    bpy.ops.object.text_add(location=(0, 0, HEIGHT), rotation=(radians(90), 0, 0))
    text = bpy.context.object.data
    text.body, text.size, text.extrude, text.align_x, text.offset = WORD, SIZE, DEPTH / 2, "CENTER", 0.03
    text.space_character = 1.2
    bpy.ops.object.convert(target="MESH")
    word = studio.make_body("Word", studio.material("Paint", (0.05, 0.25, 0.7), roughness=0.35), friction=0.2)
    word.physcore.material = "CONCRETE"
    bpy.ops.physcore.fracture(pieces=PIECES, seed=1)
    return bpy.data.collections["Word Pieces"]


def build() -> Collection:
    """The pieces fall during the pre-roll, and their guide then calls them back to where they were made."""
    scene, pieces = studio.start(FRAMES, picture_frame=84), add_pieces()
    scene.physcore.pre_roll = 60
    bpy.ops.object.empty_add(location=(0, 0, HEIGHT))
    guide = bpy.context.object
    for piece in pieces.objects:
        piece.physcore.guide, piece.physcore.follow = guide, 1
    studio.key(guide, "physcore.guide_strength", {6: 0, 60: 1})
    studio.key(guide, "scale", {1: (1, 1, 1), 6: (SPREAD,) * 3, 56: (SPREAD,) * 3, 100: (1, 1, 1)})
    studio.aim_camera(position=(1.5, -10, 3), target=(0, 0, 2), lens=34)
    return pieces


if __name__ == "__main__":
    studio.bake_and_save("logo", build)
