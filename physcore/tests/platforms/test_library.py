"""Building and finding the kernels' library. Most tests build a small engine of their own, in real processes."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from physcore._engine.compiler import cache
from physcore._engine.runtime import elementary, library

PROBES = {
    "__init__": "",
    "near": "from ..runtime.decorators import kernel\nfrom .middle import shifted\n"
    "@kernel\ndef near(x: int) -> int:\n    return shifted(x)\n",
    "middle": "from ..runtime.decorators import inline\nfrom .offset import OFFSET\n"
    "@inline\ndef shifted(x):\n    return x + OFFSET\n",
    "far": "from ..runtime.decorators import kernel\n@kernel\ndef far(x: float) -> float:\n    return x / 4\n",
    "offset": "OFFSET = 10",
}
USE = "from physcore._engine.probes import far, near; print(near.near(1), far.far(1))"


class Checkout:
    """The runtime and the compiler, with two tiny kernels."""

    def __init__(self, root):
        self.root, self.engine = root, root / "physcore/_engine"
        skipped = shutil.ignore_patterns("jobs.py", "pool.py", "__pycache__")
        for folder in "common", "_engine/runtime", "_engine/compiler":
            shutil.copytree(library.ENGINE.parent / folder, root / "physcore" / folder, ignore=skipped)
        for name, text in PROBES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.engine / "probes").mkdir(exist_ok=True)
        (self.engine / f"probes/{name}.py").write_text(text)
        for package in self.engine, self.engine.parent:
            (package / "__init__.py").touch()

    def start(self, code=USE):
        variables = {"PHYSCORE_CACHE_DIR": str(self.root / "cache"), "PYTHONPATH": str(self.root)}
        variables["PYTHONDONTWRITEBYTECODE"] = "1"  # an edit within the second would go unseen
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [sys.executable, "-c", code], cwd=self.root, env=os.environ | variables, text=True, **pipes
        )

    def run(self, code=USE):
        return tuple(text.strip() for text in self.start(code).communicate())


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "Bücher und 箱")


def test_an_edit_compiles_only_the_kernels_that_it_reaches_and_going_back_none(checkout):
    assert checkout.run() == ("11 0.25", "Compiling 2 of Physcore's 2 kernels")
    checkout.write("offset", "OFFSET = 20")
    assert checkout.run() == ("21 0.25", "Compiling 1 of Physcore's 2 kernels")
    checkout.write("offset", "OFFSET = 10")
    assert checkout.run() == ("11 0.25", "")


def test_of_two_processes_one_builds_and_both_run(checkout):
    outputs, errors = zip(*(each.communicate() for each in [checkout.start(), checkout.start()]), strict=True)
    assert outputs == ("11 0.25\n",) * 2
    assert "".join(errors).count("Compiling") == 1


def test_an_installed_package_needs_no_compiler_and_never_loads_stale_kernels(checkout):
    built, _ = checkout.run("from physcore._engine.runtime import library; print(library.ready().name)")
    shutil.move(checkout.root / "cache/kernels" / built, checkout.engine)
    shutil.rmtree(checkout.root / "cache")
    (checkout.root / "sitecustomize.py").write_text("import sys; sys.modules['numba'] = None")
    assert checkout.run() == ("11 0.25", "")
    assert not (checkout.root / "cache").exists()

    checkout.write("offset", "OFFSET = 20")
    output, errors = checkout.run()
    assert not output
    assert 'pip install --editable ".[compiler]"' in errors


def test_kernels_edited_after_the_import_are_not_loaded(checkout):
    edit = "open('physcore/_engine/probes/offset.py', 'w').write('OFFSET = 20')"
    output, errors = checkout.run(f"import physcore._engine.probes.near; {edit}; {USE}")
    assert not output
    assert "has changed since Physcore was imported" in errors


def test_a_kernel_that_calls_the_systems_maths_is_refused(checkout):
    checkout.write("far", "import math\n" + PROBES["far"].replace("x / 4", "math.sin(x)"))
    output, errors = checkout.run()
    assert not output
    assert "far calls llvm.sin.f64" in errors


def test_elementary_functions_have_the_same_bits_in_a_kernel_as_in_numpy(checkout):
    calls = "sin(x), cos(x), atan2(x, 0.7 - x), exp(x), expm1(x), log(abs(x)), power(abs(x), 1.7)"
    head = "from ..runtime.decorators import kernel\nfrom ..runtime.elementary import *\n"
    checkout.write("far", f"{head}@kernel\ndef far(x: float, i: int) -> float:\n    return ({calls})[i]\n")
    x = np.random.default_rng(0).normal(size=60) * np.geomspace(1e-3, 1e3, 60)
    output, errors = checkout.run(
        f"from physcore._engine.probes.far import far; print(*(far(x, i) for i in range(7) for x in {x.tolist()}))"
    )
    assert list(map(float, output.split())) == np.ravel(eval(calls, vars(elementary) | {"x": x})).tolist(), errors


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSCORE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_BYTES", 25)
    library.build_folder().mkdir()
    for age in range(4):
        os.utime(cache.made(f"solve-{age}.o", lambda: bytes(10)), (100 - age, 100 - age))
    cache.made("solve-3.o", pytest.fail)
    cache.trim()
    assert sorted(path.name for path in library.build_folder().iterdir()) == ["solve-0.o", "solve-3.o"]
