import numpy as np
import pytest
from scipy.spatial import ConvexHull

from tools.arena.engines.adapter import Simulation
from tools.arena.judge import judge
from tools.arena.overlap import Gauge
from tools.arena.scene import DT, Body, Box, G, Hull, cube, ground
from tools.arena.shots import lump, shot
from tools.arena.trial import SUITES, Trial, load


def frozen(scene):
    positions = np.array([[body.position for body in scene.bodies]] * 3, float)
    rotations = np.array([[body.rotation for body in scene.bodies]] * 3, float)
    return positions, rotations


STANDING_STILL_IS_RIGHT = {"tower", "dice", "far_away", "heavy_on_light", "slope_hold", "load_by_pile", "pyramids"}


@pytest.mark.parametrize(("suite", "name"), [(suite, name) for suite in SUITES for name in SUITES[suite]])
def test_an_engine_that_moves_nothing_passes_only_scenes_that_stand_still(suite, name):
    scene = load(suite, name)
    assert (scene.error(*frozen(scene)) <= scene.limit) == (name in STANDING_STILL_IS_RIGHT)


def test_the_exact_slide_has_no_error():
    scene = load("accuracy", "slope_slide")
    positions, rotations = frozen(scene)
    angle = np.radians(35)
    positions[-1, 1, 0] += G * (np.sin(angle) - 0.5 * np.cos(angle)) * (scene.steps * DT) ** 2 / 2
    assert scene.error(positions, rotations) == pytest.approx(0, abs=1e-12)


def test_a_scene_takes_arguments():
    scene = load("accuracy", "tower:5:0.1")
    assert [body.shape.size for body in scene.bodies[1:]] == [(0.1, 0.1, 0.1)] * 5


@pytest.mark.parametrize(("spec", "message"), [("towr", "choose from tower"), ("tower:tall", "do not fit")])
def test_a_bad_scene_is_explained(spec, message):
    with pytest.raises(ValueError, match=message):
        load("accuracy", spec)


@pytest.mark.parametrize("name", SUITES["accuracy"])
def test_physcore_is_within_the_limit(name):
    result = Trial("physcore", "accuracy", name, threads=1, sleep=False).measure()
    assert result.error <= load("accuracy", name).limit, result


def test_a_trial_reports_from_its_own_process():
    result = Trial("physcore", "accuracy", "tower:10", threads=1, sleep=False).run()
    assert result.passed, result


def deepest(*bodies):
    positions, rotations = [body.position for body in bodies], [body.rotation for body in bodies]
    return Gauge(bodies).deepest(np.array(positions, float), np.array(rotations, float))


COS, SIN = np.cos(np.pi / 8), np.sin(np.pi / 8)  # for a turn of 45°
CARD = Box((0.08, 0.06, 0.0003))  # its diagonal is 0.1


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (cube(1, (0, 0, 0)), cube(1, (1.01, 0, 0)), 0),
        (cube(1, (0, 0, 0)), cube(1, (0.97, 0.2, 0.1)), 0.03),
        (cube(1, (0, 0, 0), mass=0), cube(1, (0.5, 0, 0), mass=0), 0),
        (ground(), cube(0.1, (3, 4, 0.046)), 0.04),
        (ground(), Body(CARD, (0, 0, -0.00005)), 0.02),
        (ground(), Body(Hull(np.vstack([np.eye(3), -np.eye(3)])), (0, 0, 0.9)), 0.1 * 3**0.5 / 2),
        (
            Body(Box((1, 1, 1)), (0, 0, 0), (COS, SIN, 0, 0)),
            Body(Box((1, 1, 1)), (0, 0, 2**0.5 - 0.05), (COS, 0, SIN, 0)),
            0.05,
        ),
    ],
    ids=["apart", "faces", "both static", "the smaller counts", "thin", "corner", "crossed edges"],
)
def test_the_judge_measures_a_known_overlap(a, b, expected):
    assert deepest(a, b) == pytest.approx(expected, abs=1e-6)


def test_the_judge_agrees_with_the_minkowski_difference():
    rng = np.random.default_rng(0)
    gauge = Gauge([Body(lump(1, 0.8, 0.5), (0, 0, 0)), Body(Box((2, 0.3, 0.2)), (0, 0, 0))])
    for _ in range(50):
        poses = rng.normal(0, 0.2, (2, 3)), rng.normal(size=(2, 4))
        a, b = gauge.corners(*poses)
        inside = -ConvexHull((a[:, None] - b).reshape(-1, 3)).equations[:, 3].max()
        assert gauge.deepest(*poses) == pytest.approx(max(inside, 0) / gauge.sizes.min(), abs=1e-9)


@pytest.mark.parametrize(
    ("height", "passes"),
    [
        (lambda step: 0.46 if step == 7 else 0.49, True),
        (lambda step: 0.44 if step == 7 else 0.49, False),
        (lambda step: 0.47, False),
        (lambda step: 0.5 + step % 2 * 0.02, False),
        (lambda step: 5, False),
        (lambda step: -9, False),
        (lambda step: np.nan, False),
    ],
    ids=["lands", "cuts in once", "rests too deep", "trembles", "hangs", "falls through", "blows up"],
)
def test_a_shot_is_held_to_each_limit(height, passes):
    heights = [5]
    simulation = Simulation(
        lambda: heights.append(height(len(heights))),
        lambda: (np.array([(0, 0, -1), (0, 0, heights[-1])]), np.eye(4)[[0, 0]]),
    )
    assert judge(shot([ground(), cube(1, (0, 0, 5))], 3), simulation).passed == passes


@pytest.mark.parametrize("name", SUITES["shots"])
def test_a_shot_starts_clear(name):
    assert deepest(*load("shots", name).bodies) < 1e-9


@pytest.mark.parametrize("fixed", [0, 16])
def test_a_small_shot_passes(fixed):
    result = Trial("physcore", "shots", "cube_of_cubes:2:1", threads=1, sleep=True, fixed=fixed).measure()
    assert result.passed, result
