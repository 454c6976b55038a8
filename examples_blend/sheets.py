"""Five sheets pile up on a ball. It needs the add-on, so it is baked into output/."""

from math import radians

from bpy.types import Object

from . import studio

SHEETS, SIZE, BALL = 5, 1.3, 0.3  # m
FRAMES = 60


def build(columns: int = 40) -> list[Object]:
    studio.start(FRAMES, picture_frame=FRAMES)
    studio.add_ball((0, 0, BALL), BALL)
    studio.make_body("Ball", studio.material("Ball", (0.8, 0.8, 0.8), 0.4), type="PASSIVE", collision_shape="SPHERE")
    sheets = []
    for i, dye in enumerate(studio.rainbow(SHEETS, roughness=0.8)):
        size, place, turn = SIZE * (1 - 0.1 * i), (0.01 * (-1) ** i, 0, 0.8 + 0.3 * i), (0, 0, radians(37 * i))
        sheets.append(studio.add_cloth(f"Sheet {i + 1}", dye, (size, size), columns, location=place, rotation=turn))
    studio.aim_camera(position=(1, -2.2, 1.25), target=(0, 0, 0.33), lens=42)
    return sheets


if __name__ == "__main__":
    studio.bake_and_save("sheets", build)
