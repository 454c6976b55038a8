"""No result changes by a single bit, unless a commit means it to."""

import subprocess
import sys

import pytest

from physcore._engine.runtime import library, platforms

from .. import golden

IN_THE_PLAIN_BUILD = """
from physcore._engine.runtime import library, platforms
from physcore.tests import golden
kernels, _ = library.load()
library.load = lambda: (kernels, platforms.PLAIN)
golden.check()
"""


@pytest.mark.parametrize("name", golden.SCENES)
def test_one_thread_and_two_give_the_golden_hash(name):
    assert [golden.hash_of(name, threads) for threads in (1, 2)] == [golden.expected()[name]] * 2


def test_the_build_without_avx2_gives_it_too():
    if library.load()[1] == platforms.PLAIN:
        pytest.skip("that is the build which all tests use here")
    subprocess.run([sys.executable, "-c", IN_THE_PLAIN_BUILD], cwd=library.ENGINE.parents[1], check=True)
