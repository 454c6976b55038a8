"""A body that lands flat on several colliders at once, as on one; and one that only whirls past."""

import numpy as np
import pytest

import physcore as pc

from ..kit import G, about, matrix, run, space

LEGS = [pc.Part(pc.Box((0.05, 0.05, 0.7)), (x, y, 0.35)) for x in (-0.55, 0.55) for y in (-0.35, 0.35)]
SHAPES = {
    "table": pc.Compound([pc.Part(pc.Box((1.2, 0.8, 0.04)), (0, 0, 0.72)), *LEGS]),
    "crate": pc.Box((0.4, 0.3, 0.2), center=(0, 0, 0.1)),
    "post": pc.Box((0.1, 0.1, 0.5), center=(0, 0, 0.25)),
    "book": pc.Box((0.2, 0.14, 0.01), center=(0, 0, 0.005)),
}


def tiled(restitution):
    world = pc.World()
    places = [(0.3 * i + 0.15, 0.3 * j + 0.15, -0.05) for i in range(-4, 4) for j in range(-4, 4)]
    world.add_bodies(pc.Box((0.3, 0.3, 0.1)), positions=places, kind="static", restitution=restitution)
    return world


@pytest.mark.parametrize("restitution", [0, 0.5])
@pytest.mark.parametrize("name", SHAPES)
def test_a_flat_drop_on_tiles_neither_turns_nor_walks(name, restitution):
    rng = np.random.default_rng(len(name))
    for height in 0.1, 0.5, 1.3:
        world, start, turn = tiled(restitution), rng.uniform(-0.03, 0.03, 2), about((0, 0, 1), rng.uniform(0, 6))
        body = world.add_body(SHAPES[name], position=(*start, height), rotation=turn, restitution=restitution)
        run(world, 2.5)
        assert body.position == pytest.approx((*start, 0), abs=0.002)
        assert matrix(body.rotation) == pytest.approx(matrix(turn), abs=0.01)


def test_each_tile_reports_its_share_of_the_bounce():
    world = tiled(1)
    crate = world.add_body(SHAPES["crate"], position=(0, 0, 0.5), restitution=1)
    hits, speed = world.simulate(10).events.contact_begin, np.sqrt(2 * G * 0.5)
    assert len(hits) == len(set(hits["body_a"])) == 4
    assert hits["speed"] == pytest.approx([speed] * 4, rel=0.02)
    assert hits["impulse"].sum() == pytest.approx(2 * crate.mass * speed, rel=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_a_whirling_box_is_not_touched_by_a_wall_that_it_clears(seed):
    rng, world = np.random.default_rng(seed), space()
    size = rng.uniform(0.05, 0.3, 3)
    world.add_body(pc.Box((20, 1, 1)), position=(0, -0.502 - np.hypot(*size[:2]) / 2, 0), kind="static")
    box = world.add_body(pc.Box(size), rotation=about((0, 0, 1), seed), angular_velocity=(0, 0, 80))
    run(world, 0.5)
    assert not box.linear_velocity.any()
