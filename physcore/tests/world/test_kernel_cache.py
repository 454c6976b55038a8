"""The cache of compiled kernels, and compiling on several cores. Each test starts real processes with empty caches."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import physcore
from physcore._engine.runtime import cache

USE_ONE_KERNEL = """
from physcore._engine.runtime.pool import Pool
Pool(1)
"""
PROBES = """
from physcore._engine.runtime.jit import kernel
from .constants import OFFSET
""" + "".join(f"@kernel\ndef probe{i}(x: int) -> int:\n    return x + {i} + OFFSET\n" for i in range(8))
# Prints the sum of the kernels' results, and how many this process compiled itself.
USE_PROBES = """
import sys, time
from numba.core import event
from physcore._engine.runtime.jit import kernel
from physcore._engine.runtime.warming import compile_missing
from probing import probes
wanted, done = [getattr(probes, f"probe{i}") for i in range(8)], []
def dawdle(count):
    done.append(count)
    print("progress", flush=True, file=sys.stderr)
    time.sleep(float(sys.argv[2]))
compiled, compile = [], kernel._compile
kernel._compile = lambda self: compiled.append(self) or compile(self)
compile_missing(wanted, int(sys.argv[1]), dawdle)
assert done == sorted(done) and done[-1:] in ([], [8])
print(sum(each(1) for each in wanted), len(compiled))
"""


class Installation:
    """A copy of the engine, with a package of eight tiny kernels beside it."""

    def __init__(self, root):
        self.site, self.cache, self.scratch = root / "site", root / "cache", root / "scratch"
        ignored = shutil.ignore_patterns("tests")
        shutil.copytree(Path(physcore.__file__).parent, self.site / "physcore", ignore=ignored)
        (self.site / "probing").mkdir()
        (self.site / "probing/probes.py").write_text(PROBES)
        self.scratch.mkdir()
        self.upgrade(0)

    def upgrade(self, offset):
        (self.site / "probing/constants.py").write_text(f"OFFSET = {offset}")

    def start(self, processes=1, dawdle=0):
        variables = {"PYTHONPATH": self.site, "PHYSCORE_CACHE_DIR": self.cache, "TMPDIR": self.scratch}
        command = [sys.executable, "-B", "-P", "-c", USE_PROBES, str(processes), str(dawdle)]
        return subprocess.Popen(
            command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def run(self, **options):
        return finish(self.start(**options))


def finish(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return tuple(map(int, output.split()))


@pytest.fixture
def installed(tmp_path):
    return Installation(tmp_path)


def test_an_upgrade_compiles_anew_and_going_back_does_not(installed):
    assert installed.run() == (36, 8)
    installed.upgrade(100)
    assert installed.run() == (836, 8)
    installed.upgrade(0)
    assert installed.run() == (36, 0)


def test_two_processes_compile_into_one_cache_at_once(installed):
    both = installed.start(processes=2), installed.start(processes=2)
    assert [finish(process)[0] for process in both] == [36, 36]
    assert installed.run() == (36, 0)
    assert len(list(installed.cache.iterdir())) == 8


def test_nothing_is_written_to_the_installation_and_helpers_deliver_even_with_no_cache(installed):
    before = sorted(installed.site.rglob("*"))
    installed.cache.write_text("a file is in the way")
    total, own = installed.run(processes=2, dawdle=2)
    assert (total, own < 8) == (36, True)
    assert sorted(installed.site.rglob("*")) == before
    assert not list(installed.scratch.iterdir())


def test_a_helper_that_cannot_start_costs_nothing(installed):
    with (installed.site / "probing/probes.py").open("a") as probes:
        probes.write("import sys\nassert sys.argv[0] == '-c'\n")
    assert installed.run(processes=2) == (36, 8)


def test_a_helper_ends_with_a_parent_that_is_killed(installed):
    with (installed.site / "probing/probes.py").open("a") as probes:
        probes.write("import sys, time\ntime.sleep(0 if sys.argv[0] == '-c' else 600)\n")
    with installed.start(processes=2, dawdle=600) as parent:
        assert parent.stderr.readline() == "progress\n"
        assert list(installed.scratch.iterdir())
        parent.kill()
    for _ in range(600):
        time.sleep(0.1 * any(installed.scratch.iterdir()))
    assert not list(installed.scratch.iterdir())


def test_only_the_newest_versions_of_a_kernel_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSCORE_CACHE_DIR", str(tmp_path))
    cache.save("solve_joints-0.kernel", b"another kernel")
    for version in range(cache.VERSIONS_KEPT + 2):
        cache.save(f"solve-{version}.kernel", b"code")
        os.utime(tmp_path / f"solve-{version}.kernel", (version, version))
    assert [cache.load(f"solve-{version}.kernel") for version in range(3)] == [None, None, b"code"]
    assert cache.load("solve_joints-0.kernel")


def test_key_follows_imports_through_other_files(tmp_path):
    def key_with(deep, unrelated):
        root = tmp_path / f"{deep}{unrelated}"
        (root / "stage").mkdir(parents=True)
        (root / "stage/kernel.py").write_text("from ..middle import x")
        (root / "middle.py").write_text("from . import deep")
        (root / "deep.py").write_text(f"x = {deep}")
        (root / "unrelated.py").write_text(f"x = {unrelated}")
        return cache.key(root / "stage/kernel.py")

    assert key_with(1, 1) == key_with(1, 2) != key_with(2, 1)


def test_kernel_is_cached_and_a_damaged_file_is_replaced(tmp_path):
    def use(folder):
        subprocess.run(
            [sys.executable, "-c", USE_ONE_KERNEL], env=os.environ | {"PHYSCORE_CACHE_DIR": str(folder)}, check=True
        )

    use(tmp_path)
    [file] = tmp_path.iterdir()
    written, size = file.stat().st_mtime_ns, file.stat().st_size
    use(tmp_path)
    assert file.stat().st_mtime_ns == written
    file.write_bytes(file.read_bytes()[:100])
    use(tmp_path)
    assert file.stat().st_size > size // 2
    use(file / "cannot be a folder")
