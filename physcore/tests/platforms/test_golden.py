"""No result changes by a single bit, unless a commit means it to."""

import subprocess
import sys

import pytest

from physcore._engine.runtime import library, platforms

from .. import golden

IN_ANOTHER_BUILD = """
import sys
from physcore._engine.runtime import library
from physcore.tests import golden
kernels, _ = library.load()
library.load = lambda: (kernels, sys.argv[1])
golden.check()
"""


@pytest.mark.parametrize("name", golden.SCENES)
def test_one_thread_and_two_give_the_golden_hash(name):
    assert [golden.hash_of(name, threads) for threads in (1, 2)] == [golden.expected()[name]] * 2


@pytest.mark.parametrize("build", platforms.BUILDS[:-1])
def test_the_builds_for_older_processors_give_it_too(build):
    if platforms.BUILDS.index(build) >= platforms.BUILDS.index(library.load()[1]):
        pytest.skip("all tests use that build here, or an older one")
    subprocess.run([sys.executable, "-c", IN_ANOTHER_BUILD, build], cwd=library.ENGINE.parents[1], check=True)
