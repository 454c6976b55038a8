"""No result changes by a single bit, unless a commit means it to."""

import json

import pytest

from .. import golden
from ..everything import FOLDER

EXPECTED = json.loads((FOLDER / "golden.json").read_text("utf-8")).get(golden.platform(), {})


@pytest.mark.parametrize("name", golden.SCENES)
def test_one_thread_and_two_give_the_golden_hash(name):
    one, two = (golden.hash_of(name, threads) for threads in (1, 2))
    assert one == two
    if not EXPECTED:
        pytest.skip("the threads agree, but this system's maths differs from that of the golden hash")
    assert one == EXPECTED[name]
