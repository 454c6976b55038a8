"""Copies of a shape that are placed by matrices, and the hits in a recording."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import physcore as pc

from ..kit import CUBE, G, matrix

ROCK = pc.ConvexHull(np.random.default_rng(1).normal(size=(12, 3)))


@pytest.fixture
def random():
    return np.random.default_rng(1)


def placed(linear):
    matrices = np.tile(np.eye(4), (len(linear), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = linear, np.arange(3 * len(linear)).reshape(-1, 3) / 7
    return matrices


def turned(scales):
    return placed(Rotation.random(len(scales), 1).as_matrix() * np.reshape(scales, (len(scales), 1, -1)))


def test_each_copy_lies_where_its_matrix_puts_it_even_mirrored_and_sheared(random):
    matrices = placed(random.normal(size=(20, 3, 3)))
    copies = ROCK.instances(matrices)
    for shape, position, rotation, wanted in zip(
        copies.shapes, copies.positions, copies.rotations, matrices, strict=True
    ):
        found, corners = (
            shape.vertices @ matrix(rotation).T + position,
            ROCK.vertices @ wanted[:3, :3].T + wanted[:3, 3],
        )
        assert np.sort(found, axis=0) == pytest.approx(np.sort(corners, axis=0), abs=1e-6)
    assert copies.volumes == pytest.approx(ROCK.volume * abs(np.linalg.det(matrices)))
    assert copies.size_error < 1e-9


def test_float32_matrices_leave_a_ball_a_ball_and_a_box_a_box(random):
    balls = pc.Sphere(1).instances(turned(random.uniform(0.5, 2, 5000)).astype(np.float32))
    assert {type(shape) for shape in balls.shapes} == {pc.Sphere}
    assert len(set(balls.shapes)) < 700
    assert balls.size_error < 0.002
    [box] = set(CUBE.instances(turned([(1, -2, 3)] * 100).astype(np.float32)).shapes)
    assert box.size == pytest.approx([1, 2, 3])
    assert set(ROCK.instances(turned([1] * 100).astype(np.float32)).shapes) == {ROCK}


def test_there_are_never_more_shapes_than_allowed_and_the_error_is_told(random):
    scales = random.uniform(0.5, 1.5, (2000, 3))
    copies = CUBE.instances(turned(scales), most_shapes=100)
    assert 30 < len(set(copies.shapes)) <= 100
    assert abs(np.array([shape.size for shape in copies.shapes]) / scales - 1).max() == pytest.approx(copies.size_error)
    assert copies.volumes == pytest.approx(scales.prod(axis=1), rel=1e-4)
    assert CUBE.instances([]).shapes == ()


@pytest.mark.parametrize(
    ("matrices", "message"),
    [
        (np.eye(4), "shape"),
        ([np.diag([1, 0, 1, 1])], "matrix 0 flattens it"),
        ([np.eye(4), placed([np.eye(3)])[0].T], "last row of matrix 1"),
        ([np.full((4, 4), np.nan)], "finite"),
    ],
)
def test_bad_matrices_are_refused(matrices, message):
    with pytest.raises(pc.InvalidValueError, match=message):
        CUBE.instances(matrices)


@pytest.mark.parametrize("bounce", [0, 0.5])
def test_an_impact_has_the_momentum_that_changed_whenever_in_a_step_it_comes(bounce, tmp_path):
    world, heights = pc.World(), np.linspace(1, 2, 12)
    places = np.column_stack([2 * np.arange(12), np.zeros(12), heights + 0.5])
    world.add_bodies(pc.Sphere(0.5), positions=places, mass=3, restitution=bounce)
    world.add_body(CUBE, position=(0, 5, 0.5), mass=1e4)
    floor = world.add_body(pc.Box((60, 60, 1)), position=(0, 0, -0.5), kind="static", restitution=1)
    recording = world.simulate(frames=17, fps=24)
    hits, speeds = recording.impacts(), np.sqrt(2 * G * heights)
    assert hits["body_b"].tolist() == list(range(12))
    assert set(hits["body_a"]) == {floor.index}
    assert hits["frame"] == pytest.approx(24 * speeds / G + 1 / 6, abs=0.25)
    assert hits["impulse"] == pytest.approx(3 * (1 + bounce) * speeds, rel=0.05)
    assert hits["position"] == pytest.approx(places * (1, 1, 0), abs=0.02)
    assert hits["normal"] == pytest.approx(np.tile((0, 0, 1), (12, 1)))
    assert np.array_equal(recording.impacts(hits["impulse"][6]), hits[hits["impulse"] >= hits["impulse"][6]])
    assert len(recording.impacts(min_speed=0)) == 13
    recording.save(tmp_path / "drop.recording")
    assert np.array_equal(pc.Recording.load(tmp_path / "drop.recording").impacts(), hits)
    with pytest.raises(pc.InvalidValueError, match="min_impulse"):
        recording.impacts(-1)
