"""Each of Blender's settings, judged by what the baked scene does."""

import numpy as np
import pytest
from mathutils import Matrix
from stage import G, assign, bake, body, empty, floor, key, lowest_point, matrix, playback, read


def fall(cube, frame=25):
    return -matrix(cube, frame)[2, 3]


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("gravity", (0, 0, -2), 1),
        ("use_gravity", False, 0),
        ("rigidbody_world.effector_weights.gravity", 0.5, G / 4),
        ("rigidbody_world.effector_weights.all", 0.5, G / 4),
        ("rigidbody_world.time_scale", 2, G * 2),
        ("render.fps", 12, G * 2),
        ("render.fps_base", 2, G * 2),
        ("rigidbody_world.point_cache.frame_start", 13, G / 8),
        ("rigidbody_world.point_cache.frame_end", 5, G / 2),
    ],
)
def test_a_free_fall_follows_the_scene(scene, path, value, expected):
    owner, _, name = path.rpartition(".")
    setattr(scene.path_resolve(owner) if owner else scene, name, value)
    cube = body("Cube")
    bake()
    assert fall(cube, 1) == 0
    assert fall(cube) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("shape", ["CONVEX_HULL", "MESH", "BOX"])
@pytest.mark.parametrize("scale", [(1, 1, 1), (1, 0.2, 0.05), (-0.5, 0.5, 0.5)])
def test_a_box_comes_to_rest_touching_a_plane(scene, shape, scale):
    scene.frame_end = 48
    floor(collision_shape=shape)
    cube = assign(body("Cube", (0, 0, 1.2)), scale=scale)
    bake()
    assert lowest_point(cube) == pytest.approx(0, abs=2e-3)


def test_a_body_balances_on_its_shape_not_its_origin():
    floor()
    cube = body("Cube", (0, 0, 1))
    cube.data.transform(Matrix.Translation((3, 0, 0)))
    bake()
    assert matrix(cube, 25) == pytest.approx(matrix(cube, 1), abs=2e-3)


@pytest.mark.parametrize("settings", [{"type": "PASSIVE"}, {"enabled": False}, {"kinematic": True}])
def test_a_body_that_is_not_simulated_holds_others_up_and_gets_no_keys(settings):
    support, cube = body("Support", **settings), body("Cube", (0, 0, 2.5))
    bake()
    assert lowest_point(cube) == pytest.approx(1, abs=5e-3)
    assert support.animation_data is None


def test_an_animated_body_pushes_even_when_its_parent_does_the_moving(scene):
    scene.use_gravity = False
    rig = empty("Rig")
    key(rig, "location", {1: (0, 0, 0), 25: (3, 0, 0)})
    body("Pusher", (-2.5, 0, 0), kinematic=True).parent = rig
    cube = body("Cube")
    bake()
    assert matrix(cube, 25)[0, 3] == pytest.approx(2.5, abs=0.01)  # at the pusher's face


def test_damping_means_what_it_does_in_blender():
    cube = body("Cube", linear_damping=0.75)
    bake()
    rate = np.log(4)
    assert fall(cube) == pytest.approx(G / rate * (1 - 0.75 / rate), rel=0.02)


def test_full_damping_holds_a_body():
    cube = body("Cube", linear_damping=1)
    bake()
    assert 0 <= fall(cube) < 0.05


def test_locks_hold_their_axes(scene):
    scene.gravity = (1, 2, -G)
    floor(friction=0)
    cube = assign(body("Cube", (0, 0, 2), friction=0), rotation_euler=(0.3, 0, 0))
    assign(cube, lock_location=(True, False, False), lock_rotation=(True, True, True))
    bake()
    assert matrix(cube, 25)[:3, :3] == pytest.approx(matrix(cube, 1)[:3, :3], abs=1e-5)
    assert matrix(cube, 25)[:2, 3] == pytest.approx((0, 1), abs=0.03)


@pytest.mark.parametrize(("friction", "slide"), [(0.1, (3 - 0.1 * G) / 2), (0.5, 0)])
def test_friction_slows_or_holds_a_slide(scene, friction, slide):
    scene.gravity = (3, 0, -G)
    floor(friction=friction)
    cube = body("Cube", (0, 0, 1), friction=friction)
    bake()
    assert matrix(cube, 25)[0, 3] == pytest.approx(slide, abs=0.03)


def test_a_bouncy_ball_rebounds(scene):
    scene.frame_end = 36
    floor(restitution=1)
    ball = body("Ball", (0, 0, 3), "ico_sphere", collision_shape="SPHERE", restitution=0.7)
    bake()
    assert playback(ball)[18:, 2, 3].max() - 1 == pytest.approx(2 * 0.7**2, rel=0.15)


def test_a_heavy_body_drives_a_light_one():
    light, heavy = body("Light", mass=1, linear_damping=0.9), body("Heavy", (0, 0, 2), mass=1000)
    bake()
    assert fall(light) == pytest.approx(G / 2, rel=0.03)  # its damping alone would hold it to half of that
    assert fall(heavy) == pytest.approx(G / 2 - 2, rel=0.05)


def test_poured_coins_do_not_cut_into_each_other():
    body("Jar", (0, 0, 0.3), "cube", type="PASSIVE", collision_shape="MESH").scale = (0.03, 0.03, 0.3)
    turns = np.random.default_rng(0).uniform(0, 3, (36, 3))
    for i, turn in enumerate(turns):
        place = (0.016 * np.cos(2.094 * i), 0.016 * np.sin(2.094 * i), 0.1 + 0.028 * (i // 3))
        coin = body("Coin", place, "cylinder", collision_shape="CYLINDER")
        assign(coin, scale=(0.012, 0.012, 0.001), rotation_euler=turn)
    world = read().world
    one, other = (world.bodies[indices] for indices in np.triu_indices(36, 1))
    for _ in range(12):
        world.simulate(frames=1)
        assert world.separations(one, other)["distance"].min() > -0.002  # their thickness
