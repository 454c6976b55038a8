"""Life-size coins, 2 mm thick, pour into a glass jar in slow motion."""

from math import cos, sin, tau
from pathlib import Path
from random import Random

from . import studio

LAYERS, COINS_PER_LAYER = 40, 5
RADIUS, THICKNESS = 0.012, 0.002  # m
JAR_RADIUS, JAR_HEIGHT, GLASS = 0.042, 0.1, 0.003  # m, the first on the inside


def add_jar() -> None:
    inner, outer = JAR_RADIUS, JAR_RADIUS + GLASS
    profile = [(0, 0), (outer - GLASS, 0), (outer, GLASS), (outer, JAR_HEIGHT - 0.006), (outer + 0.002, JAR_HEIGHT)]
    profile += [(inner + 0.002, JAR_HEIGHT), (inner, JAR_HEIGHT - 0.006), (inner, 2 * GLASS), (inner - GLASS, GLASS)]
    studio.add_turned((0, 0, 0), [*profile, (0, GLASS)])
    glass = studio.material("Glass", (0.25, 0.5, 0.5), roughness=0.05)
    studio.nodes(glass)["Principled BSDF"].inputs["Alpha"].default_value = 0.15  # refraction would need many samples
    jar = studio.make_body("Jar", glass, type="PASSIVE", collision_shape="MESH")
    jar.display_type = "WIRE"


def add_coins() -> None:
    colors = {"Gold": (0.9, 0.6, 0.15), "Copper": (0.75, 0.3, 0.14), "Silver": (0.7, 0.7, 0.7)}
    metals = [studio.material(name, color, roughness=0.35, metallic=1) for name, color in colors.items()]
    random = Random(1)
    poses: list[tuple[studio.Triple, studio.Triple]] = []
    for layer in range(LAYERS):
        for place in range(COINS_PER_LAYER):
            angle = tau * place / COINS_PER_LAYER + layer
            location = (0.022 * cos(angle), 0.022 * sin(angle), 0.05 + 0.025 * layer)
            poses.append((location, (random.uniform(0, tau), 0, random.uniform(0, tau))))
    studio.add_rod((0, 0, 0), (0, 0, THICKNESS), RADIUS)
    coin = studio.make_body("Coin", metals[0], collision_shape="CYLINDER", mass=0.007, friction=0.3)
    studio.repeat(coin, poses, [random.choice(metals) for _ in poses])


def build() -> None:
    studio.start(frames=96, picture_frame=36).rigidbody_world.time_scale = 0.25
    add_jar()
    add_coins()
    studio.aim_camera(position=(0.17, -0.36, 0.2), target=(0, 0, 0.068), lens=48)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
