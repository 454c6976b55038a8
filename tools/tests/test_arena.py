import numpy as np
import pytest

from tools.arena.scene import DT, G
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
