"""A ball goes through a building of reinforced concrete. It needs the add-on, so it is baked into output/."""

import argparse
from collections.abc import Iterator
from functools import partial

import bpy
from bpy.types import Collection

from . import studio
from .studio import Triple

BAY, STOREY, WALL = 3.0, 3.0, 0.25  # m
PIER, SILL, LINTEL = 0.8, 0.9, 0.7  # round an opening
BALL_RADIUS, BALL_SPEED = 0.6, 20.0  # m, m/s
FRAMES, THROW = 120, 5


def boxes(bays: int, storeys: int) -> Iterator[tuple[Triple, Triple]]:
    """Places and sizes, which overlap as they do in a quick model. The first bay of each side has a door."""
    width = bays * BAY
    for floor in range(storeys):
        level = floor * STOREY
        yield (0, 0, level + STOREY - WALL / 2), (width, width, WALL)
        for bay in range(bays):
            middle = (bay + 0.5) * BAY - width / 2
            parts = [(middle + side * (BAY - PIER) / 2, STOREY / 2, PIER, STOREY) for side in (-1, 1)]
            parts += [(middle, STOREY - LINTEL / 2, BAY, LINTEL), *[(middle, SILL / 2, BAY, SILL)] * bool(floor or bay)]
            for along, height, length, tall in parts:
                for out in ((WALL - width) / 2, (width - WALL) / 2):
                    yield (along, out, level + height), (length, WALL, tall)
                    yield (out, along, level + height), (WALL, length, tall)


def add_building(pieces: int, bays: int, storeys: int) -> Collection:
    parts = []
    for box in boxes(bays, storeys):
        studio.add_box(*box)
        parts.append(bpy.context.object)
    for part in parts:
        part.select_set(True)
    bpy.ops.object.join()
    studio.dress("Building", studio.material("Render", (0.72, 0.5, 0.3)))
    bpy.ops.physcore.fracture(pattern="CONCRETE", pieces=pieces)
    return bpy.data.collections["Building Pieces"]


def add_ball(bays: int) -> None:
    half = bays * BAY / 2
    studio.add_ball((-half - 3, 0.4 - half, 2.4), BALL_RADIUS)
    steel = studio.material("Steel", (0.55, 0.57, 0.6), roughness=0.25, metallic=1)
    own = studio.make_body("Ball", steel, collision_shape="SPHERE").physcore
    own.material, own.rolling_resistance = "STEEL", 0.1
    own.linear_velocity, own.use_release_frame, own.release_frame = (BALL_SPEED, 0, 0), True, THROW


def build(pieces: int = 800, bays: int = 2, storeys: int = 2, frames: int = FRAMES) -> None:
    scene, half = studio.start(frames, picture_frame=min(THROW + 25, frames)), bays * BAY / 2
    collection = add_building(pieces, bays, storeys)
    collection.physcore.glue.preset, scene.physcore.use_breaks = "REINFORCED_CONCRETE", True
    bpy.ops.physcore.add_debris(collection=collection.name)
    add_ball(bays)
    studio.aim_camera(position=(-2.4 * half, -5 * half, 1.6 * half), target=(0, 0, 0.4 * storeys * STOREY), lens=35)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pieces", type=int, nargs="?", default=800)
    studio.bake_and_save("building", partial(build, parser.parse_args().pieces))
