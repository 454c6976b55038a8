"""The contacts of every pair of shapes, against plain geometry. `tools/fuzz_collision.py` tries more seeds."""

import numpy as np
import pytest

from .. import flawed, oracle
from ..encounters import PAIRS, jumps, misses
from ..references import CONVEX, Solid, difference, to_hull


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_contacts_agree_with_the_oracle(first, second):
    assert not list(misses(first, second, range(4)))


@pytest.mark.parametrize("other", ["box", "noisy", "slender", "flat"])
def test_so_do_those_of_sticks_in_many_more_poses(other):
    pair = ("slender", other) if ("slender", other) in PAIRS else (other, "slender")
    assert not list(misses(*pair, range(4, 24)))


@pytest.mark.parametrize("ground", flawed.FLOORS)
@pytest.mark.parametrize("name", flawed.FORMS)
def test_rounding_error_in_a_hull_hardly_changes_its_contacts(name, ground):
    assert not list(jumps(name, ground, range(3)))


def test_oracle_agrees_with_the_whole_minkowski_difference():
    rng = np.random.default_rng(0)
    for _ in range(20):
        a, b = (Solid.random(rng, kind, spread=0.6) for kind in ("box", "hull"))
        distance, normal = oracle.signed_distance(a, b, 1e-7)
        assert distance == pytest.approx(to_hull(difference(a.corners, b.corners)), abs=1e-6)
        assert oracle.along(a, b, normal) == pytest.approx(distance)


@pytest.mark.parametrize("kind", CONVEX)
def test_oracle_agrees_with_the_distance_to_a_ball(kind):
    rng = np.random.default_rng(1)
    for _ in range(4):
        solid, ball = Solid.random(rng, kind, spread=0.6), Solid.random(rng, "sphere", spread=0.6)
        expected = solid.distance(ball.position) - ball.skin
        assert oracle.signed_distance(solid, ball, 1e-3)[0] == pytest.approx(expected, abs=1e-3)
