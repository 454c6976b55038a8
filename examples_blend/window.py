"""A stone goes through a window. It needs the add-on, so it is baked into output/."""

import bpy

from . import studio

WIDTH, HEIGHT, GLASS, SILL, BAR = 1.2, 1.0, 0.006, 0.5, 0.07  # m
AIM = (0.12, 0, SILL + 0.55)
FRAMES, THROW, SPEED = 96, 5, 9.0  # m/s


def add_frame() -> None:
    """The pane fits between its bars."""
    paint, middle, top = studio.material("Paint", (0.05, 0.16, 0.3), 0.5), (WIDTH + BAR) / 2, SILL + HEIGHT
    bars = [((x, 0, top / 2), (BAR, BAR, top)) for x in (-middle, middle)]
    bars += [((0, 0, SILL - BAR / 2), (WIDTH, BAR, BAR)), ((0, 0, top + BAR / 2), (WIDTH + 2 * BAR, BAR, BAR))]
    for number, bar in enumerate(bars):
        studio.add_box(*bar)
        studio.make_body(f"Bar {number + 1}", paint, type="PASSIVE", collision_shape="BOX")


def build(pieces: int = 150) -> None:
    scene = studio.start(FRAMES, picture_frame=THROW + 7)
    add_frame()
    studio.add_box((0, 0, SILL + HEIGHT / 2), (WIDTH, GLASS, HEIGHT))
    studio.dress("Pane", glass := studio.material("Glass", (0.8, 0.95, 0.9), roughness=0))
    studio.nodes(glass)["Principled BSDF"].inputs["Transmission Weight"].default_value = 1
    scene.cursor.location = AIM
    bpy.ops.physcore.fracture(pattern="GLASS", pieces=pieces, use_impact=True)

    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=0.08, location=(AIM[0], 1, AIM[2] + 0.06))
    own = studio.make_body("Stone", studio.material("Granite", (0.3, 0.27, 0.25))).physcore
    own.material, own.rolling_resistance = "GRANITE", 0.2
    own.linear_velocity, own.use_release_frame, own.release_frame = (0, -SPEED, 0), True, THROW
    studio.aim_camera(position=(2.1, -3.4, 1.7), target=(0, -0.2, 0.8), lens=40)


if __name__ == "__main__":
    studio.bake_and_save("window", build)
