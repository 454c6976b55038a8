"""Search seeds for a throw in which three dice land on chosen faces, and write it as a page to watch.

python examples/dice.py 6 6 6
"""

import argparse
import math

import numpy as np

import physcore as pc

DIE = pc.Box((0.1, 0.1, 0.1))
FACES = {1: (0, 0, 1), 6: (0, 0, -1), 2: (0, 1, 0), 5: (0, -1, 0), 3: (1, 0, 0), 4: (-1, 0, 0)}  # their normals
FLAT = math.cos(math.radians(5))  # a die that leans more shows no face
MOST_SEEDS = 5000  # one in 216 matches, so all of them miss once in 10 billion searches


def throw(seed: int) -> pc.World:
    """The same seed gives the same throw, to the last bit."""
    random, world = np.random.default_rng(seed), pc.World()
    world.add_body(pc.Plane(), kind="static", friction=0.7, restitution=0.4, name="table")
    world.add_bodies(
        DIE,
        positions=[(-0.6, y, 0.4) for y in (-0.2, 0, 0.2)],
        rotations=random.normal(size=(3, 4)),
        linear_velocities=random.normal((1.5, 0, 0), 0.3, (3, 3)),
        angular_velocities=random.normal(0, 10, (3, 3)),
        restitution=0.4,
        names=["first", "second", "third"],
    )
    return world


def top_face(die: pc.Body) -> int | None:
    w, x, y, z = die.rotation
    up = np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])  # in the die's own axes
    return next((face for face, normal in FACES.items() if up @ normal > FLAT), None)


def roll(seed: int) -> list[int | None]:
    world = throw(seed)
    world.run_until_rest(max_time=20)
    return [top_face(die) for die in world.bodies[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Find a throw in which three dice land on chosen faces.")
    parser.add_argument("faces", type=int, nargs=3, choices=sorted(FACES))
    parser.add_argument("--cluster", metavar="ADDRESS", help="of a Dask scheduler")
    parser.add_argument("-o", "--output", default="dice.html", help="a .html, a .glb or a .recording")
    options = parser.parse_args()

    runs = pc.sweep(roll, range(MOST_SEEDS), executor=options.cluster, until=lambda faces: faces == options.faces)
    if runs[-1].result() != options.faces:
        raise SystemExit(f"None of {MOST_SEEDS} throws landed that way")
    throw(runs[-1].input).simulate(frames=1200, fps=60, until_rest=True).save(options.output)
    print(f"Seed {runs[-1].input} lands on {options.faces}: {options.output}")


if __name__ == "__main__":
    main()
