"""The maths that has the same bits everywhere, against the system's own; and that nothing else decides a result."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

import physcore as pc
from physcore._engine.runtime import elementary
from physcore.common import linalg
from physcore.geometry import groups
from physcore.geometry.sampling import Random

ROUNDING = 2.0**-52


def spread(rng, low, high, count=20_000):
    return rng.choice([-1, 1], count) * 10 ** rng.uniform(low, high, count)


@pytest.mark.parametrize(("name", "most"), [("sin", 5), ("cos", 5), ("exp", 2.8), ("expm1", 2.8), ("log", 300)])
def test_elementary_functions_are_good_to_a_few_roundings(name, most):
    rng = np.random.default_rng(0)
    x = np.concatenate([spread(rng, -most, most), spread(rng, -1, 1), 1 + spread(rng, -12, -1)])
    x = np.abs(x) if name == "log" else x
    assert np.allclose(getattr(elementary, name)(x), getattr(np, name)(x), rtol=4 * ROUNDING, atol=0)


def test_atan2_and_power_are_too_and_hold_at_their_ends():
    rng = np.random.default_rng(1)
    x, y = (np.append(spread(rng, -3, 3), ends) for ends in ([0, 0, 0, 1, -1, 1], [0, 1, -1, 0, 0, 1]))
    assert np.allclose(elementary.atan2(y, x), np.arctan2(y, x), rtol=4 * ROUNDING, atol=0)
    powers = rng.uniform(0.01, 4, len(x))
    assert np.allclose(elementary.power(np.abs(x), powers), np.abs(x) ** powers, rtol=64 * ROUNDING, atol=0)
    assert (elementary.exp(-np.inf), elementary.expm1(-np.inf), elementary.exp(0.0)) == (0, -1, 1)


@pytest.mark.parametrize(
    "shapes", [[(3,), (3,)], [(9, 3), (3,)], [(300,), (300, 3)], [(3, 50), (50, 3)], [(5, 3, 3), (3, 3), (5, 3, 2)]]
)
def test_matmul_is_the_operator(shapes):
    first, *others = (np.random.default_rng(len(shape)).normal(size=shape) for shape in shapes)
    expected = first @ others[0] if len(others) == 1 else first @ others[0] @ others[1]
    assert np.shape(linalg.matmul(first, *others)) == np.shape(expected)
    assert np.allclose(linalg.matmul(first, *others), expected, rtol=1e-12, atol=1e-12)


def awkward_matrices(rng, count=300):
    """With singular values that are far apart, equal or zero."""
    left, right = np.linalg.qr(rng.normal(size=(2, count, 3, 3)))[0]
    left[::7] = right[::7] = np.eye(3)
    return left * rng.choice([0, 1e-9, 1e-3, 1, 1, 7], (count, 1, 3)) @ right * spread(rng, -12, 12, (count, 1, 1))


def test_decompositions_agree_with_lapack_and_do_not_depend_on_the_rest_of_the_stack():
    matrices = awkward_matrices(np.random.default_rng(2))
    symmetric, tolerance = matrices + matrices.swapaxes(1, 2), 1e-14 * np.abs(matrices).max(axis=(1, 2))

    def is_near(found, expected):
        return (np.abs(found - expected).reshape(len(found), -1).max(axis=1) <= tolerance).all()

    values, axes = linalg.eigh(symmetric)
    assert is_near(values, np.linalg.eigvalsh(symmetric))
    assert is_near(axes * values[:, None] @ axes.swapaxes(1, 2), symmetric)
    left, factors, right = linalg.svd(matrices)
    assert is_near(factors, np.linalg.svd(matrices, compute_uv=False))
    assert is_near(left * factors[:, None] @ right, matrices)
    for basis in axes, right:
        assert np.allclose(basis @ basis.swapaxes(1, 2), np.eye(3), atol=1e-14)
    for i in range(40):
        assert np.array_equal(linalg.eigh(symmetric[i])[1], axes[i])
        assert np.array_equal(linalg.svd(matrices[i])[2], right[i])


def test_det_inv_and_the_svd_of_many_rows():
    rng = np.random.default_rng(3)
    matrices, rows = rng.normal(size=(50, 3, 3)), rng.normal(size=(70, 3)) * (1, 1e-4, 1e-8)
    assert np.allclose(linalg.det(matrices), np.linalg.det(matrices), rtol=1e-10)
    assert np.allclose(linalg.inv(matrices), np.linalg.inv(matrices), rtol=1e-9)
    assert np.allclose(np.abs(linalg.svd(rows)[2]), np.abs(np.linalg.svd(rows)[2]), atol=1e-12)


def test_random_numbers_are_those_of_numpys_lasting_stream():
    own, theirs = Random(5), np.random.RandomState(5)
    assert np.allclose(own.normal(2, 40, 3), theirs.normal(size=(2, 40, 3)), rtol=1e-14, atol=0)
    assert np.allclose(own.uniform(-1, 3, 9), theirs.uniform(-1, 3, 9), rtol=1e-14, atol=0)
    weights = own.barycentric(20_000)
    assert np.allclose(weights.sum(axis=1), 1)
    assert np.allclose((weights > 0.5).mean(axis=0), 1 / 4, atol=0.01)


def test_equal_columns_are_found_among_32_bit_integers_as_windows_makes():
    assert groups.first_equal(np.array([[4, 1, 4], [2, 2, 2]], np.int32)).tolist() == [0, 1, 0]


SYSTEM_MATHS = re.compile(
    r"(np|math)\.(a(rc)?)?(sin|cos|tan)[ch2]?|(np|math)\.(exp(m1|2)?|log(2|10|1p)?|pow(er)?|cbrt|hypot|dist|geomspace)"
    r"|np\.(linalg|einsum|dot|vdot|inner|matmul|tensordot|cov|interp|argpartition|poly\w+)"
    r"|(rng|state)\.(uniform|normal|dirichlet|choice)"
)
EXACT_POWER = re.compile(r"2(\.0)? \*\* \(?-?\d+\)?|\d+ \*\* \d+")
NO_PART_IN_A_SIMULATION = ("tests/", "debug/", "formats/export/", "results/", "world/monitor.py", "_engine/")


def test_nothing_that_decides_a_result_uses_the_systems_maths():
    """The compiler holds kernels to the same rule."""
    root, found = Path(pc.__file__).parent, []
    for path in root.rglob("*.py"):
        if path.relative_to(root).as_posix().startswith(NO_PART_IN_A_SIMULATION):
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            operator = getattr(node, "op", None)
            is_power = isinstance(operator, ast.Pow) and not EXACT_POWER.fullmatch(ast.unparse(node))
            is_named = isinstance(node, ast.Attribute) and SYSTEM_MATHS.fullmatch(ast.unparse(node))
            if is_power or is_named or isinstance(operator, ast.MatMult):
                found.append(f"{path.relative_to(root)}:{node.lineno} {ast.unparse(node)}")
    assert not found
