"""Bodies of almost no thickness, on surfaces that are no thicker."""

import pytest

import physcore as pc

from ..kit import G, run

VERTICES, TRIANGLES = pc.sheet(2, 3)
PLATES = {
    "hull": pc.ConvexHull(VERTICES),
    "box": pc.Box((2, 2, 1e-4)),
    "disc": pc.Cylinder(1, 1e-4),
    "notched": pc.TriangleMesh(VERTICES, TRIANGLES[2:]),
}
FLOORS = {
    "mesh": pc.TriangleMesh(*pc.sheet(9, 6)),
    "hull": pc.ConvexHull(pc.sheet(30, 2)[0]),
    "stool": pc.ConvexHull(pc.sheet(1.2, 2)[0]),
}


@pytest.mark.parametrize("plate", PLATES)
@pytest.mark.parametrize("floor", FLOORS)
def test_one_that_starts_in_the_surface_is_on_it_and_one_below_it_is_not(plate, floor):
    def end(start, up):
        world = pc.World(gravity=(0, 0, -G * up))
        world.add_body(FLOORS[floor], kind="static")
        body = world.add_body(PLATES[plate], position=(0.1, 0.05, start * up))
        run(world, 0.5)
        return body.position[2] * up

    for up in 1, -1:
        assert [end(0, up), end(-3e-4, up)] == pytest.approx([0, 0], abs=0.01)
        assert end(-0.02, up) == pytest.approx(-0.02 - G / 8, abs=0.02)


def test_one_that_has_come_to_rest_stays_there_in_a_saved_scene_and_when_settled(tmp_path):
    world = pc.World()
    world.add_body(FLOORS["mesh"], kind="static")
    world.add_body(PLATES["hull"], position=(0, 0, 1), rotation=(1, 0.15, 0.1, 0))
    assert not pc.settle(world).fallen
    pc.save(world, tmp_path / "a.toml")
    world = pc.load(tmp_path / "a.toml")
    run(world, 1)
    assert world.positions[1, 2] == pytest.approx(0, abs=0.001)
